//! What sort of work a task is, which decides what it needs.

use cx_search::sem::{Form, form_of};
use cx_text::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    Understand,
    Fix,
    Refactor,
    Feature,
    Review,
}

/// The words that tell each kind, as stems.
const SIGNS: [(TaskKind, &str); 5] = [
    (TaskKind::Understand, "how what where which when who explain understand describ overview walk"),
    (TaskKind::Review, "review audit"),
    (TaskKind::Refactor, "refactor renam move extract inlin split remov delet replac migrat deprec simplifi cleanup"),
    (
        TaskKind::Fix,
        "fix bug bugfix crash panic fail failur error except traceback broken wrong incorrect correct \
        regress leak race hang deadlock segfault whi debug",
    ),
    (TaskKind::Feature, "add feat featur implement support introduc creat allow enabl new extend enhanc expos"),
];
/// Further verbs that open a request for some change.
const ORDERS: &str =
    "chang updat make use put pass set let have stop prevent ensur switch convert optim speed upgrad bump";
const OPENINGS: [&str; 8] = ["please", "explain", "describe", "understand", "walk", "tell", "me", "through"];
const ENDINGS: [&str; 4] = ["work", "works", "implemented", "done"];
/// A task says in its first words what to do.
const LEADING_WORDS: usize = 4;

impl TaskKind {
    pub fn guess(task: &str) -> Self {
        let stems: Vec<_> = words::identifiers(task).take(60).map(|word| words::stem(&word.to_lowercase())).collect();
        let has = |stem: &str| stems.iter().any(|own| own == stem);
        let leading =
            stems.iter().take(LEADING_WORDS).enumerate().filter_map(|(nth, stem)| Some((nth, kind_of(stem)?)));
        // "When" or "how" in mid-sentence asks nothing.
        let stated = leading.filter(|&(nth, kind)| nth == 0 || kind != Self::Understand).map(|(_, kind)| kind).next();
        let is_failure = stems.iter().any(|stem| kind_of(stem) == Some(Self::Fix)) || reads_like_an_error(task);
        let alters_signature = has("signatur") || has("paramet") || has("argument");
        let is_order = stems.first().is_some_and(|first| ORDERS.split(' ').any(|order| order == first));
        match stated {
            Some(Self::Understand) if stems[0] == "when" && is_failure => Self::Fix,
            Some(Self::Feature) | None
                if alters_signature && !is_failure && stems.len() < 16 && (has("add") || has("chang")) =>
            {
                Self::Refactor
            }
            Some(kind) => kind,
            None if is_failure => Self::Fix,
            None if task.trim_end().ends_with('?') => Self::Understand,
            None if is_order || form_of(task) == Form::Task => Self::Feature,
            None => Self::Understand,
        }
    }

    /// The task without the words that only ask for an explanation, and would otherwise be searched for.
    pub fn subject(self, task: &str) -> &str {
        let is_asking = |word: &str, list: &[&str]| list.iter().any(|listed| listed.eq_ignore_ascii_case(word));
        let mut subject = task.trim();
        if self == Self::Understand {
            while let Some((_, rest)) = subject.split_once(' ').filter(|(first, _)| is_asking(first, &OPENINGS)) {
                subject = rest;
            }
            let parts = subject.trim_end_matches(['?', '.']).rsplit_once(' ');
            subject = parts.filter(|(_, last)| is_asking(last, &ENDINGS)).map_or(subject, |(start, _)| start);
        }
        subject
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Understand => "understand",
            Self::Fix => "fix",
            Self::Refactor => "refactor",
            Self::Feature => "feature",
            Self::Review => "review",
        }
    }
}

/// The kind that a word is a sign of.
fn kind_of(stem: &str) -> Option<TaskKind> {
    SIGNS.iter().find(|(_, signs)| signs.split(' ').any(|sign| sign == stem)).map(|(kind, _)| *kind)
}

/// Whether it asks, as opposed to naming a topic.
pub fn is_question(task: &str) -> bool {
    let asks = |word: &str| kind_of(&words::stem(&word.to_lowercase())) == Some(TaskKind::Understand);
    task.trim_end().ends_with('?') || words::identifiers(task).take(LEADING_WORDS).any(asks)
}

/// Whether it has the name of an exception before a colon, or a phrase that messages are made of.
fn reads_like_an_error(task: &str) -> bool {
    const PHRASES: [&str; 8] =
        ["Exception: ", "Error: ", "not found", "cannot ", "unable to ", "could not ", "timed out", "no such "];
    PHRASES.iter().any(|phrase| task.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kind_is_guessed_from_the_wording() {
        for (task, kind) in [
            ("How are errors retried?", TaskKind::Understand),
            ("leader election", TaskKind::Understand),
            ("rename Foo.bar", TaskKind::Refactor),
            ("add a context parameter to Store.Get", TaskKind::Refactor),
            ("add a retry when the upload fails", TaskKind::Feature),
            ("tsdb: fix the leak", TaskKind::Fix),
            ("the cart shows a total that is wrong", TaskKind::Fix),
            ("When I log in twice it crashes", TaskKind::Fix),
            ("Traceback (most recent call last):", TaskKind::Fix),
            ("java.io.EOFException: limit=5", TaskKind::Fix),
            ("please review my change", TaskKind::Review),
        ] {
            assert_eq!(TaskKind::guess(task), kind, "{task}");
        }
    }

    #[test]
    fn asking_for_an_explanation_is_not_searched_for() {
        assert_eq!(TaskKind::Understand.subject("Please explain how work stealing works."), "how work stealing");
        assert_eq!(TaskKind::Fix.subject("describe does not work"), "describe does not work");
    }
}
