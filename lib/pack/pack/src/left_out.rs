//! The end of a pack: what it lacks, and the command that fetches that.

use cx_note::{Flag, Terms};
use cx_record::{count_of, shell_word};
use cx_store::Index;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::options::{Options, View};
use crate::shown::{Lines, PlannedFile};
use crate::tokens;

/// More gaps in a file than this are fetched as one range.
const MAX_GAPS: usize = 2;
/// What the section takes besides its operands.
const SENTENCE_TOKENS: usize = 35;

/// What was asked for of one file, and is not shown.
pub struct Missing {
    /// The file's position in the plan.
    pub file: usize,
    /// Whether some of the file is shown.
    pub is_partial: bool,
    /// The operands that fetch it.
    operands: String,
    tokens: usize,
}

impl Missing {
    pub fn of(index: &Index, position: usize, file: &PlannedFile<'_>, ranges: &[Lines]) -> Option<Self> {
        let PlannedFile { wanted, shown, .. } = file;
        let mut asked_for = Vec::from_iter(wanted.is_wanted_whole().then(|| shown.whole_file()));
        asked_for.extend(wanted.ranges.iter().copied().map(Lines::excerpt));
        asked_for.extend(wanted.hits.iter().map(|hit| Lines::excerpt(hit.extent(index, wanted.file))));
        let mut lines = shown.missing(&asked_for);
        lines.retain(|line| !ranges.iter().any(|it| it.view == View::File || (it.first..=it.last).contains(line)));

        let span = Lines::excerpt((*lines.first()?, *lines.last()?));
        let runs = lines.chunk_by(|a, b| a + 1 == *b);
        let mut gaps: Vec<_> = runs.map(|run| Lines::excerpt((run[0], run[run.len() - 1]))).collect();
        let mut shown_again = 0;
        if gaps.len() > MAX_GAPS {
            gaps = vec![span];
            shown_again = shown.spent;
        }
        let path = shell_word(&shown.path);
        let operand = |&Lines { first, last, .. }: &Lines| {
            if first == 1 && last == shown.source.line_count() {
                path.clone()
            } else {
                format!("{path}:{first}-{last}")
            }
        };
        let operands = gaps.iter().map(operand).join(" ");
        let tokens = shown.estimate(&gaps) + shown_again;
        Some(Self { file: position, is_partial: !ranges.is_empty(), operands, tokens })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Omissions {
    /// How many files are absent or incomplete, and how many of those are only incomplete.
    pub files: usize,
    partial: usize,
    /// For each of the first files, as many as the section has room for, the operands that fetch it.
    pub(crate) operands: Vec<String>,
    /// A budget that those fit.
    tokens: usize,
    is_remote: bool,
}

impl Omissions {
    pub(crate) fn of(index: &Index, missing: &[Missing], unopened: usize, options: Options) -> Option<Self> {
        let costs = missing.iter().map(|it| tokens::count(&it.operands));
        let named = &missing[..tokens::how_many_fit(costs, options.ending_tokens().saturating_sub(SENTENCE_TOKENS))];
        (missing.len() + unopened > 0).then(|| Self {
            files: missing.len() + unopened,
            partial: missing.iter().filter(|it| it.is_partial).count(),
            operands: named.iter().map(|it| it.operands.clone()).collect(),
            // The tokens are estimates, so the budget has a margin.
            tokens: named.iter().map(|it| it.tokens + it.tokens / 3 + 100).sum::<usize>().next_multiple_of(1000),
            is_remote: index.is_published(),
        })
    }

    pub(crate) fn section(&self, terms: &dyn Terms) -> String {
        let what = match self.files - self.partial {
            absent if self.partial == 0 => count_of(absent, "file"),
            0 => format!("Parts of {}", count_of(self.partial, "file")),
            absent => format!("{}, and parts of {} more", count_of(absent, "file"), self.partial),
        };
        let command =
            format!("\n\n    {} {}", terms.pack_command(self.tokens, self.is_remote), self.operands.join(" "));
        let advice = match self.operands.len() {
            0 => format!("Raise {}.", terms.flag(Flag::Tokens)),
            named if named < self.files => format!("To get the first {named}:{command}"),
            _ => format!("To get them:{command}"),
        };
        format!("\n## Left out\n{what}. {advice}\n")
    }
}
