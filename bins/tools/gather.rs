use std::time::Duration;

use anyhow::{Result, ensure};
use cx_cli::args::{GatherArgs, TaskName};
use cx_cli::{Exit, confined, text_operand};
use cx_gather::TaskKind;
use cx_query::questions::{Ask, Gather};

pub fn run(args: GatherArgs) -> Result<Exit> {
    if args.ask.is_some() {
        ensure!(!args.remote.is_set(), "--ask searches a checkout; leave out either it or --remote");
        confined::refuse("--ask")?;
    }
    let time_limit = Duration::from_secs(args.ask_timeout.into());
    let question = Gather {
        task: text_operand(&args.text)?,
        kind: args.task.map(kind_of),
        tokens: args.tokens,
        ask: args.ask.map(|command| Ask { command, rounds: args.ask_rounds, time_limit }),
    };
    args.output.answer_from(args.remote, question, args.filters)
}

fn kind_of(name: TaskName) -> TaskKind {
    match name {
        TaskName::Understand => TaskKind::Understand,
        TaskName::Fix => TaskKind::Fix,
        TaskName::Refactor => TaskKind::Refactor,
        TaskName::Feature => TaskKind::Feature,
        TaskName::Review => TaskKind::Review,
    }
}
