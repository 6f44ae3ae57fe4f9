//! Runs a call, and fits what it printed into the budget.

use anyhow::{Result, bail};
use cx_pack::count_tokens;

use super::tools::{Call, Spec};
use super::wording::for_client;
use crate::stage::{self, Outcome};

/// For the line that says how to get the rest.
const ENDING_TOKENS: usize = 40;

pub async fn to(call: &Call, tool: &Spec) -> Result<String> {
    let (mut output, mut remarks, mut notice) = (String::new(), String::new(), String::new());
    for words in &call.stages {
        let outcome = stage::run(words, &output).await?;
        notice = outcome.encoding_notice().map(|line| format!("# {}\n", without_origin(line))).unwrap_or_default();
        let Outcome { is_error, stdout, stderr } = outcome;
        if is_error {
            bail!(for_client(without_origin(stderr.trim()), tool));
        }
        output = stdout;
        remarks += &stderr;
        if output.is_empty() {
            break;
        }
    }
    // Text output has its cuts in its last line already.
    let remarks = remarks.lines().map(without_origin).filter(|remark| !output.contains(remark));
    let remarks = remarks.filter(|remark| !remark.contains(cx_store::misread::MARK));
    let remarks = remarks.map(|remark| format!("# {}\n", for_client(remark, tool)));
    let (remarks, used) = fitting(remarks, call.tokens / 10 + 30);
    let (code, advice) = output.split_at(advice_start(&output));
    let output = [code, &for_client(advice, tool)].concat();
    let lines: Vec<_> = output.lines().collect();
    let rest = lines.iter().skip(call.offset).map(|line| format!("{line}\n"));
    let (shown, _) = fitting(rest, call.tokens.saturating_sub(used + count_tokens(&notice) + ENDING_TOKENS));
    let end = call.offset + shown.len().max(1);
    let ending = match lines.len().saturating_sub(end) {
        0 => String::new(),
        left => format!("# {left} more lines; call again with offset {end}, or raise tokens\n"),
    };
    let text = [shown.concat(), notice, remarks.concat(), ending].concat();
    Ok(if text.is_empty() { "# nothing found\n".to_owned() } else { text })
}

fn without_origin(remark: &str) -> &str {
    remark.split_once(": ").filter(|(origin, _)| origin.starts_with("cx")).map_or(remark, |(_, rest)| rest)
}

/// Where the tool's own advice begins, after the code: the last section of a pack, or else a last `#` line.
fn advice_start(output: &str) -> usize {
    let last_line = output.trim_end().rfind('\n').map_or(0, |end| end + 1);
    let comment = output[last_line..].starts_with("# ").then_some(last_line);
    output.rfind("\n## Left out\n").or(comment).unwrap_or(output.len())
}

/// The first lines that take at most `room` tokens, and what they take.
fn fitting(lines: impl Iterator<Item = String>, room: usize) -> (Vec<String>, usize) {
    let (mut kept, mut used) = (Vec::new(), 0);
    for (cost, line) in lines.map(|line| (count_tokens(&line), line)) {
        if used + cost > room {
            break;
        }
        used += cost;
        kept.push(line);
    }
    (kept, used)
}
