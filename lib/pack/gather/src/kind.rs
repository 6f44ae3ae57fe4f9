//! What sort of work a task is, which decides what it needs.

use cx_rank::WORDS;
use cx_search::sem::{Form, Section, form_of, lines_of};
use cx_text::words;

cx_record::words! {
    TaskKind { Understand = "understand", Fix = "fix", Refactor = "refactor", Feature = "feature", Review = "review" }
}

/// A task says in its first words what to do.
const LEADING_WORDS: usize = 4;

impl TaskKind {
    pub fn guess(task: &str) -> Self {
        // The verb of `DELETE /orders/1` is no order to delete anything.
        if cx_routes::Request::parse(task).is_some() {
            return Self::Understand;
        }
        let stems: Vec<_> = words::identifiers(task).take(60).map(|word| words::stem(&word.to_lowercase())).collect();
        // "Audit log drops entries" has a topic where a review has its verb.
        let is_about_change = stems.len() <= 2 || stems.iter().take(12).any(|stem| WORDS.task.change_nouns.has(stem));
        let is_credible = |nth: usize, kind: Self| match kind {
            // "When" or "how" in mid-sentence asks nothing.
            Self::Understand => nth == 0 || nth == 1 && stems[0] == "pleas",
            Self::Review => is_about_change,
            _ => true,
        };
        let leading = stems.iter().take(LEADING_WORDS).enumerate();
        let stated = leading.filter_map(|(nth, stem)| kind_of(stem).filter(|kind| is_credible(nth, *kind))).next();
        let is_failure = stems.iter().any(|stem| kind_of(stem) == Some(Self::Fix)) || reads_like_an_error(task);
        let changes_signature = stems.len() < 16
            && stems.iter().any(|stem| stem == "add" || stem == "chang")
            && stems.iter().any(|stem| WORDS.task.signature_parts.has(stem));
        let is_command = stems.first().is_some_and(|first| WORDS.task.commands.has(first));
        match stated {
            Some(Self::Understand) if stems[0] == "when" && is_failure => Self::Fix,
            Some(Self::Feature) | None if changes_signature && !is_failure => Self::Refactor,
            Some(kind) => kind,
            None if !is_failure && asks_later(task) => Self::Understand,
            None if is_failure => Self::Fix,
            None if is_command || form_of(task) == Form::Task => Self::Feature,
            None => Self::Understand,
        }
    }

    /// The task without the words that only ask for an explanation, and would otherwise be searched for.
    pub fn subject(self, task: &str) -> &str {
        let mut subject = task.trim();
        if self != Self::Understand {
            return subject;
        }
        while let Some((first, rest)) = subject.split_once(' ')
            && WORDS.task.question_openings.has_ignoring_case(first)
        {
            subject = rest;
        }
        match subject.trim_end_matches(['?', '.']).rsplit_once(' ') {
            Some((start, last)) if WORDS.task.question_endings.has_ignoring_case(last) => start,
            _ => subject,
        }
    }
}

/// The kind that a word is a sign of.
fn kind_of(stem: &str) -> Option<TaskKind> {
    let signs = [
        (TaskKind::Understand, &WORDS.kinds.understand),
        (TaskKind::Review, &WORDS.kinds.review),
        (TaskKind::Refactor, &WORDS.kinds.refactor),
        (TaskKind::Fix, &WORDS.kinds.fix),
        (TaskKind::Feature, &WORDS.kinds.feature),
    ];
    signs.into_iter().find(|(_, stems)| stems.has(stem)).map(|(kind, _)| kind)
}

/// Whether it asks, as opposed to naming a topic.
pub fn is_question(task: &str) -> bool {
    let asks = |word: &str| kind_of(&words::stem(&word.to_lowercase())) == Some(TaskKind::Understand);
    task.trim_end().ends_with('?') || words::identifiers(task).take(LEADING_WORDS).any(asks)
}

/// Whether a sentence is a question, or an order to find something, after others that set the scene.
fn asks_later(task: &str) -> bool {
    let orders = |sentence: &str| {
        words::identifiers(sentence).next().is_some_and(|first| WORDS.task.finding.has_ignoring_case(first))
    };
    task.lines().flat_map(sentences_of).take(20).any(|sentence| sentence.ends_with('?') || orders(sentence))
}

pub fn sentences_of(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.trim();
    std::iter::from_fn(move || {
        let starts_sentence =
            |at: usize| rest[at..].starts_with(' ') && !rest[at + 1..].starts_with(char::is_lowercase);
        let end = rest.match_indices(['.', '?']).map(|(at, _)| at + 1).find(|&end| starts_sentence(end));
        let (sentence, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after.trim_start();
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// Whether it has a logged error or a stack trace, or a phrase that messages are made of.
fn reads_like_an_error(task: &str) -> bool {
    const PHRASES: [&str; 8] =
        ["Exception: ", "Error: ", "not found", "cannot ", "unable to ", "could not ", "timed out", "no such "];
    PHRASES.iter().any(|phrase| task.contains(phrase))
        || lines_of(task).iter().any(|line| line.section == Section::Error)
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
            ("audit log drops entries", TaskKind::Understand),
            ("review form crashes on submit", TaskKind::Fix),
            ("Please rename vat to duty", TaskKind::Refactor),
            ("Orders arrive twice. Locate each place that sends one.", TaskKind::Understand),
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
