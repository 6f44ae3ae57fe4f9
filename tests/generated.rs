//! `man/` and `completions/` are made from the clap definitions. `make generate` writes them.

use std::path::Path;

use clap::Command;

fn examples(command: &Command) -> String {
    command.get_after_long_help().unwrap().to_string()
}

#[test]
fn manuals_and_completions_are_current() {
    for cx_cli::manuals::File { stored: path, text, .. } in cx_cli::manuals::files().unwrap() {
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
