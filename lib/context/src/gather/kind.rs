//! What sort of work a task is, which decides what it needs.

use cx_facts::words;
use cx_search::sem::{Form, form_of};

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
/// A task says in its first words what to do.
const LEADING_WORDS: usize = 4;

impl TaskKind {
    pub fn guess(task: &str) -> Self {
        let stems: Vec<_> = words::identifiers(task).take(60).map(|word| words::stem(&word.to_lowercase())).collect();
        let has = |stem: &str| stems.iter().any(|own| own == stem);
        let kind_of =
            |stem: &String| SIGNS.iter().find(|(_, signs)| signs.split(' ').any(|it| it == stem)).map(|it| it.0);
        let leading =
            stems.iter().take(LEADING_WORDS).enumerate().filter_map(|(nth, stem)| Some((nth, kind_of(stem)?)));
        // "When" or "how" in mid-sentence asks nothing.
        let stated = leading.filter(|&(nth, kind)| nth == 0 || kind != Self::Understand).map(|(_, kind)| kind).next();
        let is_failure = stems.iter().any(|stem| kind_of(stem) == Some(Self::Fix));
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
            ("please review my change", TaskKind::Review),
        ] {
            assert_eq!(TaskKind::guess(task), kind, "{task}");
        }
    }
}
