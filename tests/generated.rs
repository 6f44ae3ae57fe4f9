//! `man/` and `completions/` are made from the clap definitions. `make generate` writes them.

use std::collections::BTreeMap;
use std::path::Path;

use clap::Command;
use clap_complete::{Generator, Shell};
use clap_mangen::Man;

fn completion(generator: impl Generator, command: &Command) -> String {
    let mut script = Vec::new();
    clap_complete::generate(generator, &mut command.clone(), command.get_name(), &mut script);
    String::from_utf8(script).unwrap()
}

fn examples(command: &Command) -> String {
    command.get_after_long_help().unwrap().to_string()
}

fn manual(command: &Command, all: &[Command]) -> String {
    let man = Man::new(command.clone()).title(command.get_name().to_uppercase()).source("cx").manual("cx manual");
    let mut page = Vec::new();
    for render in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ] {
        render(&man, &mut page).unwrap();
    }
    let mut page = String::from_utf8(page).unwrap() + ".SH EXAMPLES\n";
    for line in examples(command).lines().skip(1) {
        page += &match line.strip_prefix("    ") {
            Some(code) => {
                format!(".IP\n.nf\n{}\n.fi\n", code.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq"))
            }
            None => format!(".PP\n{}\n", line.trim()),
        };
    }
    let others = all.iter().map(Command::get_name).filter(|name| *name != command.get_name());
    let others: Vec<_> = others.map(|name| format!(r"\fB{}\fR(1)", name.replace('-', r"\-"))).collect();
    format!(
        "{page}.SH \"EXIT STATUS\"\n0 if something was found, 1 if nothing was, 2 on an error.\n.SH \"SEE ALSO\"\n{}\n",
        others.join(",\n")
    )
}

#[test]
fn manuals_and_completions_are_current() {
    let commands = cx_cli::args::commands();
    let mut wanted = BTreeMap::new();
    for command in &commands {
        let name = command.get_name();
        wanted.insert(format!("man/{name}.1"), manual(command, &commands));
        wanted.insert(format!("completions/bash/{name}"), completion(Shell::Bash, command));
        wanted.insert(format!("completions/zsh/_{name}"), completion(Shell::Zsh, command));
        wanted.insert(format!("completions/fish/{name}.fish"), completion(Shell::Fish, command));
        wanted.insert(format!("completions/nushell/{name}.nu"), completion(clap_complete_nushell::Nushell, command));
    }
    for (path, text) in wanted {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(&path);
        if std::env::var_os("CX_GENERATE").is_some() {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(&file, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(file).is_ok_and(|stored| stored == text),
            "{path} is stale; run `make generate`"
        );
    }
}

#[test]
fn every_example_is_a_valid_command_line() {
    let commands = cx_cli::args::commands();
    let word = regex::Regex::new(r"'[^']*'|\S+").unwrap();
    for examples in commands.iter().map(examples) {
        let lines: Vec<_> = examples.lines().filter_map(|line| line.strip_prefix("    ")).collect();
        assert!(lines.len() >= 3);
        for stage in lines.iter().flat_map(|line| line.split(" | ")) {
            let words: Vec<_> = word.find_iter(stage).map(|word| word.as_str().trim_matches('\'')).collect();
            let command = commands.iter().find(|command| command.get_name() == words[0]).unwrap();
            command.clone().try_get_matches_from(&words).unwrap();
        }
    }
}
