//! Recall against budget, as rows, as a chart and as a verdict.

use cx_record::count_of;
use serde::Serialize;

const BAR_WIDTH: f64 = 40.0;
/// A gain of fewer standard errors may be chance.
const CLEAR_ERRORS: f64 = 2.0;
/// With fewer commits, the standard error is itself a guess.
const MIN_COMMITS_FOR_VERDICT: usize = 5;

/// The share of one commit's files that each side shows.
#[derive(Clone, Copy)]
pub struct Recall {
    pub cx: f64,
    pub keyword: f64,
}

/// The means over all commits at one budget.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    pub tokens: usize,
    pub commits: usize,
    pub cx_recall: f64,
    pub keyword_recall: f64,
    pub gain: f64,
    /// Of the gain, from the differences commit by commit; 0 for one commit.
    pub standard_error: f64,
}

impl Score {
    pub(crate) fn of(tokens: usize, recalls: &[Recall]) -> Self {
        let count = recalls.len() as f64;
        let mean = |of: &dyn Fn(&Recall) -> f64| recalls.iter().map(of).sum::<f64>() / count;
        let gain = mean(&|recall| recall.cx - recall.keyword);
        let spread = mean(&|recall| (recall.cx - recall.keyword - gain).powi(2));
        // Adding 0 turns -0 into 0.
        let round = |value: f64| (value * 1000.0).round() / 1000.0 + 0.0;
        Self {
            tokens,
            commits: recalls.len(),
            cx_recall: round(mean(&|recall| recall.cx)),
            keyword_recall: round(mean(&|recall| recall.keyword)),
            gain: round(gain),
            standard_error: round((spread / (count - 1.0).max(1.0)).sqrt()),
        }
    }

    pub fn as_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    fn is_clear(&self) -> bool {
        self.gain.abs() > CLEAR_ERRORS * self.standard_error
    }
}

pub fn chart(scores: &[Score]) -> String {
    let bar = |recall: f64, mark: &str| {
        format!("{:width$} {recall:.2}", mark.repeat((recall * BAR_WIDTH).round() as usize), width = BAR_WIDTH as usize)
    };
    let mut chart = "  tokens  share of modified files with all their changed lines shown\n".to_owned();
    for Score { tokens, cx_recall, keyword_recall, gain, standard_error, .. } in scores {
        chart.push_str(&format!("{tokens:>8}  cx      {}  {gain:+.2} ± {standard_error:.2}\n", bar(*cx_recall, "█")));
        chart.push_str(&format!("{:>8}  keyword {}\n", "", bar(*keyword_recall, "░")));
    }
    chart
}

pub fn verdict(scores: &[Score]) -> String {
    let by_gain = |a: &&Score, b: &&Score| a.gain.total_cmp(&b.gain).then(b.tokens.cmp(&a.tokens));
    let clear = || scores.iter().filter(|score| score.is_clear());
    let Some(best) = scores.iter().max_by(by_gain) else { return String::new() };
    let (finding, score) = match (clear().max_by(by_gain), clear().min_by(by_gain)) {
        _ if best.commits < MIN_COMMITS_FOR_VERDICT => ("too few commits to tell; cx does best", best),
        (Some(win), _) if win.gain > 0.0 => ("cx pays here, most", win),
        (_, Some(loss)) => ("cx does not pay here: keyword search leads, most", loss),
        _ => ("no clear difference (more --commits may show one); cx does best", best),
    };
    let Score { tokens, commits, cx_recall, keyword_recall, gain, standard_error } = score;
    format!(
        "{finding} at {tokens} tokens: recall {cx_recall:.2} against {keyword_recall:.2} ({gain:+.2}, standard error \
         {standard_error:.2}, {})",
        count_of(*commits, "commit")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_needs_two_standard_errors() {
        let score = |tokens, pairs: [_; 5]| Score::of(tokens, &pairs.map(|(cx, keyword)| Recall { cx, keyword }));
        let noisy = score(100, [(1.0, 0.0), (0.0, 1.0), (1.0, 0.0), (0.5, 0.5), (1.0, 1.0)]);
        assert_eq!((noisy.cx_recall, noisy.gain, noisy.standard_error), (0.7, 0.2, 0.374));
        assert!(verdict(std::slice::from_ref(&noisy)).starts_with("no clear difference"));
        assert!(verdict(&[noisy.clone(), score(200, [(0.6, 0.5); 5])]).starts_with("cx pays here, most at 200 tokens"));
        assert!(verdict(&[noisy, score(300, [(0.0, 0.5); 5])]).starts_with("cx does not pay here"));
    }
}
