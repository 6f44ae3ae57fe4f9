//! Runs a call, and fits what it printed into the budget.

use anyhow::{Result, bail};
use cx_context::pack::count_tokens;

use super::tools::Call;
use crate::stage::{self, Outcome};

/// For the line that says how to get the rest.
const ENDING_TOKENS: usize = 40;

pub async fn to(call: &Call) -> Result<String> {
    let (mut output, mut remarks) = (String::new(), String::new());
    for words in &call.stages {
        let Outcome { is_error, stdout, stderr } = stage::run(words, &output).await?;
        if is_error {
            bail!("{}", stderr.trim());
        }
        output = stdout;
        remarks += &stderr;
        if output.is_empty() {
            break;
        }
    }
    // Text output has its cuts in its last line already.
    let remarks =
        remarks.lines().map(|line| line.split_once(": ").filter(|it| it.0.starts_with("cx")).map_or(line, |it| it.1));
    let remarks = remarks.filter(|remark| !output.contains(remark)).map(|remark| format!("# {remark}\n"));
    let (remarks, used) = fitting(remarks, call.tokens / 10 + 30);
    let lines: Vec<_> = output.lines().collect();
    let rest = lines.iter().skip(call.offset).map(|line| format!("{line}\n"));
    let (shown, _) = fitting(rest, call.tokens.saturating_sub(used + ENDING_TOKENS));
    let end = call.offset + shown.len().max(1);
    let ending = match lines.len().saturating_sub(end) {
        0 => String::new(),
        left => format!("# {left} more lines; call again with offset {end}, or raise tokens\n"),
    };
    let text = [shown.concat(), remarks.concat(), ending].concat().replace("--limit 0", "limit 0");
    Ok(if text.is_empty() { "# nothing found\n".to_owned() } else { text })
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
