//! The tools that the server offers, and the command lines behind them.

use anyhow::{Context, Result, bail, ensure};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use crate::stage::words;

const TOKENS: std::ops::RangeInclusive<u64> = 300..=200_000;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    /// A required string.
    Operand,
    /// Strings after that.
    Operands,
    /// At least one string.
    Paths,
    Switch,
    Text,
    Number,
}
use Sort::*;

/// Its name, which with dashes for underscores is also the flag; its sort; its description.
type Parameter = (&'static str, Sort, &'static str);

pub struct Spec {
    pub name: &'static str,
    description: &'static str,
    pub program: &'static str,
    parameters: &'static [Parameter],
    default_tokens: u64,
}

const PATHS: Parameter = ("paths", Operands, "Files or folders, from the workspace's folder");
const AREA: Parameter = ("area", Text, "source, test, config, doc, generated or vendored; a comma list, ! negates");
const LIMIT: Parameter = ("limit", Number, "The most results; 0 for all");
const TARGET: Parameter = ("target", Operand, "Name, Type.method, package.Name, PATH:LINE or PATH:LINE:COL");

pub const ALL: [Spec; 8] = [
    Spec {
        name: "keyword_search",
        description: "Lines that match a regex, definitions first. For exact text; for the uses of a name, use references.",
        program: "cx-grep",
        parameters: &[
            ("pattern", Operand, "A regex in ripgrep's syntax"),
            PATHS,
            ("ignore_case", Switch, "Ignore case"),
            ("fixed_strings", Switch, "Take the pattern literally"),
            ("word_regexp", Switch, "Whole words only"),
            AREA,
            LIMIT,
        ],
        default_tokens: 3000,
    },
    Spec {
        name: "semantic_search",
        description: "The definitions that a question, error message or stack trace is about, one a file. For when you do not know the name.",
        program: "cx-sem",
        parameters: &[("query", Operand, "What the code does, in plain words"), PATHS, AREA, LIMIT],
        default_tokens: 3000,
    },
    Spec {
        name: "definition",
        description: "Where a name is defined, or what the name at a place refers to.",
        program: "cx-def",
        parameters: &[TARGET, ("callees", Switch, "Also what it calls")],
        default_tokens: 2000,
    },
    Spec {
        name: "references",
        description: "A definition and every use of it, resolved as a compiler would, without namesakes.",
        program: "cx-refs",
        parameters: &[
            TARGET,
            ("family", Switch, "Also the methods that must keep the same signature; for a refactoring"),
            ("implementations", Switch, "What implements or overrides it instead"),
            ("depth", Number, "The tree of callers to this depth instead"),
            ("all", Switch, "Also comments, strings and unresolved words"),
            AREA,
        ],
        default_tokens: 4000,
    },
    Spec {
        name: "interfaces",
        description: "Signatures without bodies, or for a large folder a map of its parts. With no paths, the whole codebase.",
        program: "cx-iface",
        parameters: &[PATHS, ("focus", Text, "A topic or path to give more room to")],
        default_tokens: 6000,
    },
    Spec {
        name: "related",
        description: "Files to read or change along with these: tests, importers, migrations, files that changed with them.",
        program: "cx-related",
        parameters: &[PATHS, ("pattern", Text, "Instead, this path's siblings and the best example to copy"), LIMIT],
        default_tokens: 2000,
    },
    Spec {
        name: "gather",
        description: "The code that a whole task needs, with callers, tests and patterns. Call it once, before starting work.",
        program: "cx-gather",
        parameters: &[
            ("text", Operand, "The task, with any names, paths, errors or stack trace"),
            ("task", Text, "understand, fix, refactor, feature or review; guessed if left out"),
        ],
        default_tokens: 12_000,
    },
    Spec {
        name: "read",
        description: "Code with line numbers: files, folders, PATH:FROM-TO, or the definition around PATH:LINE.",
        program: "cx-pack",
        parameters: &[("paths", Paths, "PATH, PATH:LINE or PATH:FROM-TO")],
        default_tokens: 6000,
    },
];

/// A pipeline, and which part of its output to reply with.
pub struct Call {
    pub stages: Vec<Vec<String>>,
    pub tokens: usize,
    pub offset: usize,
}

/// The share of a reply's tokens that a tool may fill. The rest is for remarks.
fn budget_of(tokens: u64) -> u64 {
    tokens * 17 / 20 - 80
}

/// The reverse.
pub fn tokens_for(budget: u64) -> u64 {
    budget.saturating_add(80).saturating_mul(20).div_ceil(17).clamp(*TOKENS.start(), *TOKENS.end())
}

impl Spec {
    pub fn takes(&self, argument: &str) -> bool {
        self.all_parameters().any(|parameter| parameter.0 == argument)
    }

    fn all_parameters(&self) -> impl Iterator<Item = &Parameter> {
        const PAGING: [Parameter; 2] = [
            ("tokens", Number, "The most tokens to reply with"),
            ("offset", Number, "Skip this many lines of the reply"),
        ];
        self.parameters.iter().chain(&PAGING)
    }

    pub fn described(&self) -> Tool {
        let property = |&(name, sort, description): &Parameter| {
            let mut schema = match sort {
                Operand | Text => json!({"type": "string"}),
                Operands | Paths => json!({"type": "array", "items": {"type": "string"}}),
                Switch => json!({"type": "boolean"}),
                Number => json!({"type": "integer", "minimum": 0}),
            };
            schema["description"] = description.into();
            (name.to_owned(), schema)
        };
        let required: Vec<_> =
            self.parameters.iter().filter(|it| matches!(it.1, Operand | Paths)).map(|it| it.0).collect();
        let properties = JsonObject::from_iter(self.all_parameters().map(property));
        let schema = [("type", json!("object")), ("properties", properties.into()), ("required", required.into())];
        let schema = JsonObject::from_iter(schema.map(|(key, value)| (key.to_owned(), value)));
        Tool::new(self.name, self.description, schema)
            .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
    }

    /// A value is never a word of its own before `--`, so none can be taken for a flag.
    pub fn call(&self, arguments: &JsonObject) -> Result<Call> {
        if let Some(unknown) = arguments.keys().find(|key| !self.takes(key)) {
            bail!(
                "there is no argument {unknown}; there are: {}",
                Vec::from_iter(self.all_parameters().map(|it| it.0)).join(", ")
            );
        }
        let (mut flags, mut operands) = (words([self.program]), Vec::new());
        for &(name, sort, description) in self.parameters {
            let flag = format!("--{}", name.replace('_', "-"));
            match (sort, arguments.get(name).unwrap_or(&Value::Null)) {
                (Operand | Operands | Paths, Value::String(text)) => operands.push(text.clone()),
                (Operands | Paths, Value::Array(items)) if items.iter().all(Value::is_string) => {
                    operands.extend(items.iter().filter_map(Value::as_str).map(str::to_owned));
                }
                (Switch, Value::Bool(is_set)) => flags.extend(is_set.then_some(flag)),
                (Text, Value::String(text)) => flags.push(format!("{flag}={text}")),
                (Number, Value::Number(number)) => flags.push(format!("{flag}={number}")),
                (Operands | Switch | Text | Number, Value::Null) => {}
                _ => bail!("{name} is missing or of the wrong type. {description}"),
            }
        }
        let number = |name: &str, default: u64| {
            let given = arguments.get(name).filter(|value| !value.is_null());
            given.map_or(Some(default), Value::as_u64).with_context(|| format!("{name} must be a whole number"))
        };
        let tokens = number("tokens", self.default_tokens)?;
        ensure!(TOKENS.contains(&tokens), "tokens must be from {} to {}", TOKENS.start(), TOKENS.end());
        let budget = format!("--tokens={}", budget_of(tokens));
        if matches!(self.program, "cx-iface" | "cx-gather" | "cx-pack") {
            flags.push(budget.clone());
        }
        operands.extend((self.program == "cx-iface" && operands.is_empty()).then(|| ".".to_owned()));
        let has_pattern = flags.iter().any(|flag| flag.starts_with("--pattern="));
        ensure!(has_pattern || !operands.is_empty(), "paths is missing; name a file or folder");
        let mut stages = vec![[flags, words(["--"]), operands].concat()];
        stages.extend((self.program == "cx-gather").then(|| words(["cx-pack", &budget])));
        Ok(Call { stages, tokens: tokens as usize, offset: number("offset", 0)?.min(u64::from(u32::MAX)) as usize })
    }
}
