//! How an agent's settings name cx's programs: by full paths, since an agent may be started without the user's `PATH`.

use std::path::{Path, PathBuf};

fn own(name: &str) -> PathBuf {
    cx_store::tool(name).get_program().into()
}

pub fn first_on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// The first program of that name on the `PATH`, if it is this installation's.
fn on_path(name: &str) -> Option<PathBuf> {
    let first = first_on_path(name)?;
    (first.is_absolute() && first.canonicalize().ok()? == own(name)).then_some(first)
}

/// A link on the `PATH` is preferred, because it outlasts an upgrade.
pub fn location(name: &str) -> String {
    on_path(name).unwrap_or_else(|| own(name)).to_string_lossy().into_owned()
}

/// The remedy, if a shell would not find these tools.
pub fn path_fault() -> Option<String> {
    let folder = own("cx").parent()?.display().to_string();
    on_path("cx").is_none().then(|| format!("the PATH does not lead to these tools; put {folder} first on it"))
}

/// Whether `program` is cx's tool of that name, here or in an earlier place.
pub fn is_tool(program: &str, name: &str) -> bool {
    Path::new(program).file_name().is_some_and(|own| own == name)
}

pub fn is_gone(program: &str) -> bool {
    Path::new(program).is_absolute() && !Path::new(program).exists()
}

/// The shell command of the hook, with `flags` after it.
pub fn hook_command(program: &str, flags: &str) -> String {
    format!("{} hook{flags}", cx_record::shell_word(program))
}

/// The program and the flags, if `command` runs the hook.
pub fn split_hook(command: &str) -> Option<(String, &str)> {
    let (program, flags) =
        command.rsplit_once(" hook").filter(|(_, flags)| flags.is_empty() || flags.starts_with(' '))?;
    let [program] = shlex::split(program)?.try_into().ok()?;
    is_tool(&program, "cx").then_some((program, flags))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_hook_of_cx_is_recognised() {
        for (command, parts) in [
            ("cx hook", Some(("cx", ""))),
            ("'/my tools/cx' hook --tokens 500", Some(("/my tools/cx", " --tokens 500"))),
            ("/bin/mycx hook", None),
            ("cx hooks", None),
            ("lint && cx hook", None),
        ] {
            assert_eq!(split_hook(command), parts.map(|(program, flags)| (program.to_owned(), flags)), "{command}");
        }
    }
}
