use std::collections::BTreeSet;
use std::io::{IsTerminal, Write};

use anyhow::{Context, Result};
use cx_cli::args::EvalArgs;
use cx_cli::{Exit, write_stdout};
use cx_eval::{chart, replay, verdict};
use cx_note::Notes;
use cx_record::tell;

pub fn run(args: EvalArgs) -> Result<Exit> {
    let budgets = Vec::from_iter(BTreeSet::from_iter(args.tokens.iter().copied()));
    let folder = std::env::current_dir().context("the current folder is gone or unreadable; change to another")?;
    let mut notes = Notes::default();
    let scores = replay(&folder, args.commits, &budgets, show_progress, &mut notes)?;
    notes.remarks.iter().for_each(|remark| tell("cx-eval", &remark.to_string()));
    if scores.is_empty() {
        return Ok(Exit::NothingFound);
    }
    write_stdout(|mut stdout| {
        if args.wants_chart() {
            writeln!(stdout, "{}{}", chart(&scores), verdict(&scores))?;
        } else {
            scores.iter().try_for_each(|score| writeln!(stdout, "{}", score.as_json()))?;
            tell("cx-eval", &verdict(&scores));
        }
        stdout.flush()
    })?;
    Ok(Exit::Found)
}

fn show_progress(done: usize, total: usize) {
    if std::io::stderr().is_terminal() {
        let line = if done < total { format!("cx-eval: commit {} of {total}", done + 1) } else { String::new() };
        write!(std::io::stderr(), "\r{line:40}\r").ok();
    }
}
