//! The numbers of `cx-gather` that are set by judgement. `data/gather.toml` explains each.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::data::{parse, table};
use crate::decay::CommitWeight;

pub static GATHER: LazyLock<GatherModel> = LazyLock::new(|| parse(include_str!("../data/gather.toml")));

table!(Claims of f32: named, named_in_report, in_folder, other_root, namesake, folder, user, message, part_of_question, part_of_change, whole_in_part, part_temperature);
table!(Answers of f32: preferred, other, function_exponent, learned, other_area, other_language);
table!(Callers of f32: question, fix, review, change);
table!(Context of f32: interface, example, least_related, least_related_to_long_task, doubtful_use);
table!(Cutoff of f32: listed_file, file_to_read, listed_function, file_exponent, file_to_edit, relative_match, function_odds);
table!(Passages of f32: completeness, aside_in_report, file_exponent, share_of_budget, tokens_per_block);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GatherModel {
    pub commits: CommitWeight,
    pub claims: Claims,
    pub answers: Answers,
    pub callers: Callers,
    pub context: Context,
    pub cutoff: Cutoff,
    pub passages: Passages,
}
