//! From a tool's entry to its schema, and from a call's arguments to a request.

use anyhow::{Result, ensure};
use cx_note::{Flag, Terms, Tool};
use cx_query::{Filters, Request};
use cx_record::Format;
use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::json;

use super::arguments::{Arguments, Parameter, Type, optional};
use super::budget::{self, TOKENS};
use super::tools::{self, McpTool};

const PAGING: [Parameter; 2] = [
    optional("tokens", Type::Number, "The most tokens to reply with"),
    optional("offset", Type::Number, "Skip this many lines of the reply"),
];

/// A request, and which part of its response to reply with.
pub struct Call {
    pub tool: &'static McpTool,
    pub request: Request,
    pub tokens: u32,
    pub offset: usize,
}

impl Call {
    pub fn of(tool: &'static McpTool, given: JsonObject) -> Result<Self> {
        let arguments = Arguments::check(given, &all_parameters(tool))?;
        let tokens = arguments.number("tokens").unwrap_or(tool.default_tokens);
        ensure!(TOKENS.contains(&tokens), "tokens must be from {} to {}", TOKENS.start(), TOKENS.end());
        let question = (tool.question)(&arguments, budget::for_results(tokens))?;
        let limit = arguments.number("limit").map(|limit| limit as usize);
        let filters =
            Filters { area: arguments.texts("area"), scope: arguments.texts("scope"), limit, ..Filters::default() };
        let offset = arguments.number("offset").unwrap_or(0) as usize;
        Ok(Self { tool, request: Request { question, filters, format: Format::Text }, tokens, offset })
    }
}

fn all_parameters(tool: &McpTool) -> Vec<Parameter> {
    [tool.parameters, &PAGING].concat()
}

/// The tool as a client is told of it.
pub fn describe(tool: &McpTool) -> rmcp::model::Tool {
    let parameters = all_parameters(tool);
    let properties: JsonObject = parameters.iter().map(|one| (one.name.to_owned(), one.schema())).collect();
    let required: Vec<_> = parameters.iter().filter(|one| one.is_required).map(|one| one.name).collect();
    let schema = json!({"type": "object", "properties": properties, "required": required});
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
        let is_taken = all_parameters(self).iter().any(|parameter| parameter.name == argument);
        if is_taken { format!("`{argument}`") } else { flag.to_string() }
    }

    fn pack_command(&self, tokens: usize, _is_remote: bool) -> String {
        format!("{}, with tokens {} and the paths", self.tool(Tool::Pack), budget::of_reply(tokens))
    }
}
