//! The tools that the server offers. A new tool is one entry in [`ALL`], with a function that makes its question.

use anyhow::{Result, bail, ensure};
use cx_gather::TaskKind;
use cx_navigate::ReferenceOptions;
use cx_note::{Flag, Tool};
use cx_query::questions::{self as ask, Follow, Sought, Wanted};
use cx_query::{Operands, Question, Targets, word_of};
use cx_record::{Area, Word};
use cx_search::grep::{Case, PatternOptions};
use cx_search::sem::Mode;

use super::arguments::Type::{self, Number, Switch, Text, Texts};
use super::arguments::{Arguments, Parameter, optional, required};

pub struct McpTool {
    pub name: &'static str,
    pub description: &'static str,
    /// A note that advises this command-line tool names the MCP tool in its place.
    pub counterpart: Tool,
    /// Besides `tokens` and `offset`, which all take. `area`, `scope` and `limit` become the request's filters.
    pub parameters: &'static [Parameter],
    pub default_tokens: u32,
    /// It is given the tokens that its results may fill.
    pub question: fn(&Arguments, u32) -> Result<Question>,
    /// Whether the reply is a pack of the records, in place of the records.
    pub is_packed: bool,
}

const MAX_DEPTH: u32 = 100;

const PATHS: Parameter = optional("paths", Texts, "Files or folders, from the workspace's folder");
const AREA: Parameter = optional(
    "area",
    Type::Words(words::<Area>),
    "source, test, config, doc, generated or vendored; a comma list, ! negates",
);
const LIMIT: Parameter = optional("limit", Number(0, u32::MAX), "The most results; 0 for all");
const TARGET: Parameter = required("target", Text, "Name, Type.method, PATH:LINE, PATH:LINE:COL or VERB /url");

pub static ALL: &[McpTool] = &[
    McpTool {
        name: "keyword_search",
        description: "Lines that match a regex, definitions first. For exact text; for the uses of a name, use references.",
        counterpart: Tool::Grep,
        parameters: &[
            required("pattern", Text, "A regex in ripgrep's syntax"),
            PATHS,
            optional("ignore_case", Switch, "Ignore case"),
            optional("fixed_strings", Switch, "Take the pattern literally"),
            optional("word_regexp", Switch, "Whole words only"),
            AREA,
            LIMIT,
        ],
        default_tokens: 3000,
        question: keyword_search,
        is_packed: false,
    },
    McpTool {
        name: "semantic_search",
        description: "The definitions that a question, error message or stack trace is about, one a file. For when you do not know the name.",
        counterpart: Tool::Sem,
        parameters: &[required("query", Text, "What the code does, in plain words"), PATHS, AREA, LIMIT],
        default_tokens: 3000,
        question: semantic_search,
        is_packed: false,
    },
    McpTool {
        name: "definition",
        description: "Where a name is defined, what the name at a place refers to, also in a dependency, or what handles a URL.",
        counterpart: Tool::Def,
        parameters: &[TARGET, optional("callees", Switch, "Also what it calls")],
        default_tokens: 2000,
        question: definition,
        is_packed: false,
    },
    McpTool {
        name: "references",
        description: "A definition and every use of it, resolved as a compiler would, without namesakes.",
        counterpart: Tool::Refs,
        parameters: &[
            TARGET,
            optional("family", Switch, "Also the methods that must keep the same signature; for a refactoring"),
            optional("implementations", Switch, "Instead, what implements or overrides it. Not with another switch"),
            optional(
                "depth",
                Number(1, MAX_DEPTH),
                "Instead, the tree of callers to this depth, from 1. Not with any switch",
            ),
            optional("all", Switch, "Also comments, strings and unresolved words"),
            optional("scope", Texts, "Only uses in these files or folders"),
            AREA,
        ],
        default_tokens: 4000,
        question: references,
        is_packed: false,
    },
    McpTool {
        name: "interfaces",
        description: "Signatures without bodies, or for a large folder a map of its parts. With no paths, the whole codebase.",
        counterpart: Tool::Iface,
        parameters: &[PATHS, optional("focus", Text, "A topic or path to give more room to")],
        default_tokens: 6000,
        question: interfaces,
        is_packed: false,
    },
    McpTool {
        name: "related",
        description: "Files to read or change along with these: tests, importers, migrations, files that changed with them. Give either paths or pattern.",
        counterpart: Tool::Related,
        parameters: &[
            PATHS,
            optional("pattern", Text, "Instead of paths, this path's siblings and the best example to copy"),
            LIMIT,
        ],
        default_tokens: 2000,
        question: related,
        is_packed: false,
    },
    McpTool {
        name: "gather",
        description: "The code that a whole task needs, with callers, tests and patterns. Call it once, before starting work.",
        counterpart: Tool::Gather,
        parameters: &[
            required("text", Text, "The task, with any names, paths, errors or stack trace"),
            optional(
                "task",
                Type::Word(words::<TaskKind>),
                "understand, fix, refactor, feature or review; guessed if left out",
            ),
        ],
        default_tokens: 9000,
        question: gather,
        is_packed: true,
    },
    McpTool {
        name: "read",
        description: "Code with line numbers: files, folders, PATH:FROM-TO, or the definition around PATH:LINE.",
        counterpart: Tool::Pack,
        parameters: &[required("paths", Texts, "PATH, PATH:LINE or PATH:FROM-TO")],
        default_tokens: 6000,
        question: read,
        is_packed: false,
    },
];

fn words<W: Word>() -> Vec<&'static str> {
    W::ALL.iter().map(|word| word.as_str()).collect()
}

fn keyword_search(arguments: &Arguments, _tokens: u32) -> Result<Question> {
    let options = PatternOptions {
        case: if arguments.switch("ignore_case") { Case::Insensitive } else { Case::Sensitive },
        whole_word: arguments.switch("word_regexp"),
        literal: arguments.switch("fixed_strings"),
    };
    let within = Operands::named(arguments.texts("paths"));
    Ok(Question::Grep(ask::Grep { patterns: arguments.texts("pattern"), options, within, ..Default::default() }))
}

fn semantic_search(arguments: &Arguments, _tokens: u32) -> Result<Question> {
    let sought = Sought::Words(arguments.text("query").unwrap_or_default());
    let within = Operands::named(arguments.texts("paths"));
    Ok(Question::Search(ask::Search { sought, within, mode: Mode::Hybrid, per_file: 1, explain: false }))
}

fn definition(arguments: &Arguments, _tokens: u32) -> Result<Question> {
    let follow = arguments.switch("callees").then_some(Follow::Callees { depth: 1 });
    Ok(Question::Definitions(ask::Definitions { targets: target(arguments), follow, context: Default::default() }))
}

fn references(arguments: &Arguments, _tokens: u32) -> Result<Question> {
    let all = arguments.switch("all");
    let family = arguments.switch("family");
    let wanted = match (arguments.switch("implementations"), arguments.number("depth"), all || family) {
        (false, None, _) => Wanted::Uses(ReferenceOptions { all, family, ..Default::default() }),
        (true, None, false) => Wanted::Implementations,
        (false, Some(depth), false) => Wanted::Callers { depth },
        _ => {
            bail!("`implementations` and `depth` cannot be used with each other, `family` or `all`; call once for each")
        }
    };
    let targets = target(arguments);
    Ok(Question::References(ask::References { targets, wanted, tally: None, context: Default::default() }))
}

fn interfaces(arguments: &Arguments, tokens: u32) -> Result<Question> {
    let mut paths = arguments.texts("paths");
    if paths.is_empty() {
        paths.push(".".to_owned());
    }
    let focus = arguments.texts("focus");
    Ok(Question::Map(ask::Map { files: Operands::named(paths), tokens: tokens as usize, focus }))
}

fn related(arguments: &Arguments, _tokens: u32) -> Result<Question> {
    let Some(path) = arguments.text("pattern") else {
        return Ok(Question::Related(ask::Related { files: some_paths(arguments)?, relations: Vec::new() }));
    };
    ensure!(arguments.texts("paths").is_empty(), "`pattern` cannot be used with `paths`; call once for each");
    Ok(Question::Pattern(ask::Pattern { path, relations: Vec::new() }))
}

fn gather(arguments: &Arguments, tokens: u32) -> Result<Question> {
    let kind = arguments.text("task").map(|kind| word_of(Flag::Task, &kind)).transpose()?;
    let task = arguments.text("text").unwrap_or_default();
    Ok(Question::Gather(ask::Gather { task, kind, tokens: Some(tokens), ask: None }))
}

fn read(arguments: &Arguments, tokens: u32) -> Result<Question> {
    Ok(Question::Pack(ask::Pack { contents: some_paths(arguments)?, tokens: Some(tokens), ..Default::default() }))
}

fn target(arguments: &Arguments) -> Targets {
    Targets::new(Operands::named(arguments.texts("target")), Vec::new())
}

fn some_paths(arguments: &Arguments) -> Result<Operands> {
    let paths = arguments.texts("paths");
    ensure!(!paths.is_empty(), "paths is missing; name a file or folder");
    Ok(Operands::named(paths))
}
