//! The names by which a note refers to tools and their options. Each front has its own.

use cx_record::words;

words! {
    /// A tool, with the name that it has on the command line.
    Tool {
        Def = "cx-def", Diff = "cx-diff", Gather = "cx-gather", Grep = "cx-grep", Iface = "cx-iface",
        Pack = "cx-pack", Refs = "cx-refs", Related = "cx-related", Sem = "cx-sem",
    }
}

words! {
    /// An option of a tool, as it is spelled on the command line.
    Flag {
        All = "--all", Area = "--area", Callees = "--callees", Change = "--change", Check = "--check", Depth = "--depth",
        Exclude = "--exclude", Family = "--family", FixedStrings = "-F", Focus = "--focus", Glob = "--glob",
        IgnoreCase = "-i", Implementations = "--implementations", Kind = "--kind", Lang = "--lang", Limit = "--limit",
        Pattern = "--pattern", Relation = "--relation", Role = "--role", Scope = "--scope", Staged = "--staged", Task = "--task",
        Tokens = "--tokens", Type = "--type", WordRegexp = "-w",
        Ask = "--ask", AskRounds = "--ask-rounds", AskTimeout = "--ask-timeout", Like = "--like", Mode = "--mode",
        Seen = "--seen",
    }
}

/// How a front names things. The defaults are the command line's names.
pub trait Terms {
    fn tool(&self, tool: Tool) -> String {
        tool.to_string()
    }

    fn flag(&self, flag: Flag) -> String {
        flag.to_string()
    }

    /// How to ask for a pack of so many tokens. The paths follow after a space.
    fn pack_command(&self, tokens: usize, is_remote: bool) -> String {
        format!("{}{} {} {tokens}", Tool::Pack, if is_remote { " --remote" } else { "" }, Flag::Tokens)
    }
}

/// The terms of the command line.
#[derive(Clone, Copy, Debug)]
pub struct CommandLine;

impl Terms for CommandLine {}
