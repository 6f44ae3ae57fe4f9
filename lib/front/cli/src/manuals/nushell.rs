//! The Nushell module: each tool as a command that takes and returns tables, with its flags as typed parameters.

use clap::{Arg, Command};

const RUNNER: &str = r#"# The cx tools with tables in and out. `^cx-refs` still runs the program itself.

def run-tool [tool: string, flags: record, operands: list, rows: any, as_table: bool] {
    let options = $flags | transpose name value | each {|flag|
        match $flag.value {
            null | false => []
            true => [$"--($flag.name)"]
            $value => ([$value] | flatten | each {|item| $"--($flag.name)=($item)" })
        }
    } | flatten
    let input = if $rows == null { "" } else if ($rows | describe) in [string "byte stream"] { $rows } else { $rows | to json --raw }
    let words = $operands | each {|it| $it | into string }
    let run = with-env {CX_FORMAT: json} { $input | run-external $tool ...$options "--" ...$words | complete }
    if $run.exit_code not-in [0 1] { error make --unspanned {msg: ($run.stderr | str trim)} }
    print --stderr --no-newline $run.stderr
    if $as_table { $run.stdout | lines | each {|line| $line | from json } } else { $run.stdout }
}
"#;

/// Tables have no use for these.
const FORMAT_FLAGS: [&str; 5] = ["format", "plain", "null", "help", "version"];

/// The other tools only get completions.
pub fn has_table(command: &Command) -> bool {
    !matches!(command.get_name(), "cx" | "cx-mcp" | "cx-index" | "cx-publish" | "cx-serve")
}

pub fn module(commands: &[Command]) -> String {
    commands
        .iter()
        .filter(|command| has_table(command))
        .map(definition)
        .fold(RUNNER.to_owned(), |module, it| module + &it)
}

fn definition(command: &Command) -> String {
    let name = command.get_name();
    let flags = command.get_arguments().filter_map(|flag| Some((flag.get_long()?, flag)));
    let flags: Vec<_> = flags.filter(|(long, flag)| !FORMAT_FLAGS.contains(long) && !flag.is_hide_set()).collect();
    let parameter = |&(long, flag): &(&str, &Arg)| {
        let short = flag.get_short().map(|short| format!("(-{short})")).unwrap_or_default();
        let sort = if flag.get_action().takes_values() { ": any" } else { "" };
        format!("    --{long}{short}{sort} # {}\n", flag.get_help().map(ToString::to_string).unwrap_or_default())
    };
    let values = flags.iter().map(|(long, _)| format!("\"{long}\": ${}", long.replace('-', "_")));
    format!(
        "\n# {}\nexport def {name} [\n    ...operands: any\n{}] {{\n    let rows = $in\n    run-tool {name} {{{}}} $operands $rows {}\n}}\n",
        command.get_about().map(ToString::to_string).unwrap_or_default(),
        String::from_iter(flags.iter().map(parameter)),
        Vec::from_iter(values).join(", "),
        if name == "cx-pack" { "$json" } else { "true" },
    )
}
