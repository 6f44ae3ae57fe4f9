//! From a tool's entry to its schema, and from a call's arguments to a request.

use anyhow::Result;
use cx_note::{Flag, Note, Terms, Tool};
use cx_query::{Filters, Request};
use cx_record::Format;
use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::json;

use super::arguments::{Arguments, Parameter, Type, optional};
use super::budget::{self, TOKENS};
use super::tools::{self, McpTool};

const PAGING: [Parameter; 2] = [
    optional("tokens", Type::Number(*TOKENS.start(), *TOKENS.end()), "The most tokens to reply with; at least 300"),
    optional("offset", Type::Number(0, u32::MAX), "Skip this many lines of the reply"),
];

/// Only a server of checkouts takes it.
pub const FOLDER: Parameter = optional(
    "folder",
    Type::Text,
    "The full path of the worktree or project, if it is not the one that the session began in",
);

/// A request, and which part of its response to reply with.
pub struct Call {
    pub tool: &'static McpTool,
    pub request: Request,
    pub tokens: u32,
    /// A client may ask for more tokens than it is known to pass on, and then there is no limit.
    pub bytes: usize,
    pub offset: usize,
    pub folder: Option<String>,
    /// What the server itself has to say on every page.
    pub remark: Option<Note>,
}

impl Call {
    /// `added` are the server's own parameters, and `cut` is the most bytes that the client passes on to its model.
    pub fn of(tool: &'static McpTool, given: JsonObject, added: &[Parameter], cut: usize) -> Result<Self> {
        let arguments = Arguments::check(given, &all_parameters(tool, added))?;
        let (tokens, bytes) = match arguments.number("tokens") {
            Some(tokens) => (tokens, usize::MAX),
            None => (tool.default_tokens.min((cut / budget::BYTES_PER_TOKEN) as u32), cut),
        };
        let question = (tool.question)(&arguments, budget::for_results(tokens))?;
        let limit = arguments.number("limit").map(|limit| limit as usize);
        let filters =
            Filters { area: arguments.texts("area"), scope: arguments.texts("scope"), limit, ..Filters::default() };
        let offset = arguments.number("offset").unwrap_or(0) as usize;
        let request = Request { question, filters, format: Format::Text };
        Ok(Self { tool, request, tokens, bytes, offset, folder: arguments.text(FOLDER.name), remark: None })
    }
}

fn all_parameters(tool: &McpTool, added: &[Parameter]) -> Vec<Parameter> {
    [tool.parameters, &PAGING, added].concat()
}

/// The tool as a client is told of it.
pub fn describe(tool: &McpTool, added: &[Parameter]) -> rmcp::model::Tool {
    let parameters = all_parameters(tool, added);
    let properties: JsonObject = parameters.iter().map(|one| (one.name.to_owned(), one.schema())).collect();
    let required: Vec<_> = parameters.iter().filter(|one| one.is_required).map(|one| one.name).collect();
    let schema =
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
    rmcp::model::Tool::new(tool.name, tool.description, rmcp::model::object(schema))
        .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
}

/// A client has arguments and MCP tools, so advice names those where they exist.
impl Terms for McpTool {
    fn tool(&self, tool: Tool) -> String {
        let offered = tools::ALL.iter().find(|offered| offered.counterpart == tool);
        offered.map_or_else(|| tool.to_string(), |offered| offered.name.to_owned())
    }

    fn flag(&self, flag: Flag) -> String {
        let argument = match flag {
            Flag::FixedStrings => "fixed_strings".to_owned(),
            Flag::IgnoreCase => "ignore_case".to_owned(),
            Flag::WordRegexp => "word_regexp".to_owned(),
            long => long.to_string().trim_start_matches('-').replace('-', "_"),
        };
        let is_taken = all_parameters(self, &[]).iter().any(|parameter| parameter.name == argument);
        if is_taken { format!("`{argument}`") } else { flag.to_string() }
    }

    fn pack_command(&self, tokens: usize, _is_remote: bool) -> String {
        format!("{}, with tokens {} and the paths", self.tool(Tool::Pack), budget::of_reply(tokens))
    }
}
