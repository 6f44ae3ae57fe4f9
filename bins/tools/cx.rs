use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::time::Duration;

use anyhow::{Result, bail};
use cx_agents::setup::{self, Scope, Wanted};
use cx_agents::{GUIDE, doctor, hook};
use cx_cli::Exit;
use cx_cli::args::{CxArgs, CxCommand, SetupArgs, SetupTarget};
use cx_record::{Paint, tell};

/// A longer edit is described by its size.
const MAX_SHOWN_LINES: usize = 30;

fn print(text: &str) -> Result<Exit> {
    cx_cli::print_bytes(text.as_bytes()).map(|()| Exit::Found)
}

pub fn run(args: CxArgs) -> Result<Exit> {
    match args.command {
        None => print(GUIDE),
        Some(CxCommand::Setup(args)) => set_up(&args),
        Some(CxCommand::Doctor) => examine(),
        Some(CxCommand::Hook { tokens, timeout }) => {
            let event = cx_cli::text_operand("-".as_ref()).unwrap_or_default();
            print(&hook::context(&event, tokens, Duration::from_secs(timeout.into())).unwrap_or_default())
        }
        Some(CxCommand::Tool(words)) => become_tool(&words),
    }
}

fn examine() -> Result<Exit> {
    let checks = doctor::checks();
    let paint = Paint::detect();
    let mut report = String::new();
    for (name, result) in &checks {
        report += &match result {
            Ok(finding) => format!("{}     {name}: {finding}\n", paint.verdict(true, "ok")),
            Err(fault) => format!("{}  {name}: {fault:#}\n", paint.verdict(false, "FAULT")),
        };
    }
    print(&report)?;
    Ok(Exit::passed_if(checks.iter().all(|(_, result)| result.is_ok())))
}

/// `cx refs ...` runs `cx-refs ...`. This returns only if that cannot be started.
fn become_tool(words: &[OsString]) -> Result<Exit> {
    let name = format!("cx-{}", words[0].to_string_lossy());
    if cx_cli::args::commands().iter().all(|command| command.get_name() != name) {
        bail!("there is no {name}; `cx` lists the tools");
    }
    let fault = cx_store::tool(&name).args(&words[1..]).exec();
    bail!("cannot run {name} ({fault}); install it beside cx")
}

fn set_up(args: &SetupArgs) -> Result<Exit> {
    args.check()?;
    let scope = if args.project { Scope::project()? } else { Scope::User };
    let wanted =
        Wanted { is_installed: !args.remove, hook: args.hook, mcp: args.mcp, allow: args.allow, ..Wanted::default() };
    let lines_for_agent = if args.dry_run { usize::MAX } else { MAX_SHOWN_LINES };
    let (edits, most_lines) = match args.target {
        None => return print(&setup::survey(&scope)),
        Some(SetupTarget::Agent(agent)) => (setup::edits(agent, &scope, wanted)?, lines_for_agent),
        Some(SetupTarget::Shell) => (setup::shell(wanted)?, 0),
        Some(SetupTarget::Mcp) => return print(&format!("{:#}\n", setup::mcp_entry())),
    };
    // A reader that stops early must not stop the set-up.
    let plan = String::from_iter(edits.iter().map(|edit| edit.describe(most_lines)));
    let shown = print(if plan.is_empty() { "nothing to change\n" } else { &plan });
    if args.dry_run {
        return shown;
    }
    edits.iter().try_for_each(setup::Edit::apply)?;
    let next = match args.agent() {
        Some(agent) => setup::next_step(agent, &scope),
        None => Some(setup::shell_hint()?),
    };
    if !args.remove {
        for step in setup::path_fault().into_iter().chain(next) {
            tell("cx", &step);
        }
    }
    shown
}
