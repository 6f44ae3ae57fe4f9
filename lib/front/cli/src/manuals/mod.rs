//! Manuals and completions, made from the command lines. `make generate` stores them, and `cx setup shell` installs them.

mod nushell;

use anyhow::Result;
use clap::Command;
use clap_complete::{Generator, Shell};
use clap_mangen::Man;

/// mandoc wants one. Raise it with the version.
const DATE: &str = "2026-12-25";

pub struct File {
    /// In the repository.
    pub stored: String,
    /// Below a `share` folder.
    pub installed: String,
    pub text: String,
}

pub fn files() -> Result<Vec<File>> {
    let commands = crate::args::commands();
    let file = |stored: &str, installed: &str, name: String, text: String| File {
        stored: format!("{stored}/{name}"),
        installed: format!("{installed}/{name}"),
        text,
    };
    let for_nushell = |name, text| file("completions/nushell", "nushell/vendor/autoload", name, text);
    let mut files = vec![
        file("man", "man/man7", "cx.7".to_owned(), tidied(include_str!("cx.7"))),
        for_nushell("cx-tables.nu".to_owned(), nushell::module(&commands)),
    ];
    for command in &commands {
        let name = command.get_name();
        files.extend([
            file("man", "man/man1", format!("{name}.1"), manual(command, &commands)?),
            file("completions/bash", "bash-completion/completions", name.to_owned(), completion(Shell::Bash, command)),
            file("completions/zsh", "zsh/site-functions", format!("_{name}"), completion(Shell::Zsh, command)),
            file(
                "completions/fish",
                "fish/vendor_completions.d",
                format!("{name}.fish"),
                completion(Shell::Fish, command),
            ),
        ]);
        if !nushell::has_table(command) {
            files.push(for_nushell(format!("{name}.nu"), completion(clap_complete_nushell::Nushell, command)));
        }
    }
    Ok(files)
}

fn completion(generator: impl Generator, command: &Command) -> String {
    let mut script = Vec::new();
    clap_complete::generate(generator, &mut command.clone(), command.get_name(), &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn manual(command: &Command, all: &[Command]) -> Result<String> {
    let man =
        Man::new(command.clone()).title(command.get_name().to_uppercase()).date(DATE).source("cx").manual("cx manual");
    let mut page = Vec::new();
    for render in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ] {
        render(&man, &mut page)?;
    }
    let mut page = String::from_utf8(page)?;
    let escaped = |text: &str| text.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq");
    for (nth, inner) in command.get_subcommands().enumerate() {
        let about = inner.get_about().map(ToString::to_string).unwrap_or_default();
        let heading = if nth == 0 { ".SH COMMANDS\n" } else { "" };
        page +=
            &format!("{heading}.TP\n\\fB{}\\fR\n{}.\nSee its \\fB\\-\\-help\\fR.\n", inner.get_name(), escaped(&about));
    }
    page += ".SH EXAMPLES\n";
    for line in command.get_after_long_help().map(ToString::to_string).unwrap_or_default().lines().skip(1) {
        page += &match line.strip_prefix("    ") {
            Some(code) => format!(".IP\n.nf\n{}\n.fi\n", escaped(code)),
            None => format!(".PP\n{}\n", escaped(line.trim())),
        };
    }
    let others = all.iter().map(Command::get_name).filter(|name| *name != command.get_name());
    let others = String::from_iter(others.map(|name| format!("\\fB{}\\fR(1),\n", escaped(name))));
    page += ".SH \"EXIT STATUS\"\n0 if something was found, 1 if nothing was, 2 on an error.\n";
    if page.contains("\\fB\\-\\-check\\fR") {
        page += "With \\fB\\-\\-check\\fR, 0 if nothing is left, and 1 if something is.\n";
    }
    Ok(tidied(&format!("{page}.SH \"SEE ALSO\"\n{others}\\fBcx\\fR(7)\n")))
}

/// Without what mandoc objects to: breaks that have no effect, and long lines or trailing space in filled text.
fn tidied(page: &str) -> String {
    const WIDTH: usize = 78;
    let (mut lines, mut is_literal) = (Vec::<String>::new(), false);
    for line in page.lines().map(str::trim_end) {
        let is_break = |line: &str| line.is_empty() || line == ".br";
        let starts_block = [".SH", ".TP", ".PP", ".IP", ".RS", ".RE"].iter().any(|request| line.starts_with(request));
        while starts_block && lines.pop_if(|last| is_break(last) || last == ".sp").is_some() {}
        let follows_break = lines.last().is_some_and(|last| last.starts_with(".SH") || last == ".sp");
        is_literal = line == ".nf" || is_literal && line != ".fi";
        if is_break(line) || line == ".PP" && follows_break {
            lines.extend((!follows_break && line != ".br").then(|| ".sp".to_owned()));
        } else if is_literal || line.starts_with('.') || lines.last().is_some_and(|last| last == ".TP") {
            lines.push(line.to_owned());
        } else {
            let first = lines.len();
            for word in line.split(' ').filter(|word| !word.is_empty()) {
                match lines[first..].last_mut().filter(|last| last.len() + word.len() < WIDTH) {
                    Some(last) => last.extend([" ", word]),
                    None => lines.push(format!("{}{word}", if word.starts_with(['.', '\'']) { "\\&" } else { "" })),
                }
            }
        }
    }
    lines.join("\n") + "\n"
}
