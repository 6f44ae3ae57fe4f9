//! The templates of Django and Jinja. Their variables come from code that they do not name, so most types are unknown.

use crate::markup::paths::{self, Position};
use crate::markup::{islands, split_outside, split_word};
use crate::prelude::*;

const DELIMITERS: &[(&str, &str)] = &[("{{", "}}"), ("{%", "%}"), ("{#", "#}")];
const EXTENSIONS: [&str; 4] = [".jinja", ".jinja2", ".j2", ".djhtml"];
/// The words of the template language itself.
const KEYWORDS: &str = "if elif else empty not and or in is with as only include extends url load block set call filter \
    trans translate blocktrans blocktranslate static csrf_token autoescape from import";

pub fn claims(path: &str, text: &str) -> bool {
    let is_template =
        path.contains("templates/") && (path.ends_with(".html") || path.ends_with(".txt") && text.contains("{%"));
    // Go's templates start their paths with a dot.
    let has_code = text.contains("{%") || text.contains("{{") && !text.contains("{{.") && !text.contains("{{ .");
    (is_template || EXTENSIONS.iter().any(|ending| path.ends_with(ending))) && has_code
}

pub fn read_file(b: &mut Builder<'_>, _: Node<'_>) {
    let mut is_in_comment = false;
    for island in islands(b.source, DELIMITERS) {
        let code = island.code.trim_matches(['-', '+']).trim();
        match (island.opener, split_word(code)) {
            ("{%", (keyword @ ("comment" | "verbatim" | "raw" | "endcomment" | "endverbatim" | "endraw"), _)) => {
                is_in_comment = !keyword.starts_with("end");
            }
            _ if is_in_comment => {}
            ("{%", (keyword, rest)) => tag(b, keyword, rest),
            ("{{", _) => {
                expression(b, code);
            }
            _ => {}
        }
    }
}

fn tag<'s>(b: &mut Builder<'s>, keyword: &'s str, rest: &'s str) {
    match keyword {
        "endfor" | "endmacro" => b.close_scope(),
        "load" | "block" => {}
        "for" if let Some((variables, items)) = split_outside(rest, " in ") => {
            let items = expression(b, items);
            let element = b.derive(items, Expr::Element);
            b.open_scope();
            let is_single = !variables.contains(',');
            for variable in variables.split(',').map(|variable| variable.trim_matches([' ', '(', ')'])) {
                b.local_text(variable, if is_single { element } else { ExprId::UNKNOWN });
            }
        }
        "macro" => {
            let (name, parameters) = split_word(rest.trim_start());
            let id = b.define_at(Kind::Macro, None, b.range_of(rest), b.range_of(name));
            b.register_def(Registry::Helper, name, id);
            b.open_scope();
            for parameter in
                parameters.split(['(', ',']).map(|it| split_word(it.trim_start()).0).filter(|it| !it.is_empty())
            {
                b.local_text(parameter, ExprId::UNKNOWN);
            }
        }
        "set" | "with" if let Some((variable, given)) = split_outside(rest, "=") => {
            let value = expression(b, given);
            b.local_text(split_word(variable.trim_start()).0, value);
        }
        _ if keyword.starts_with("end") => {}
        _ => {
            if !is_listed(KEYWORDS, keyword) {
                helper(b, keyword);
            }
            let (code, variable) = split_outside(rest, " as ").unwrap_or((rest, ""));
            let value = expression(b, code);
            if !variable.is_empty() {
                b.local_text(
                    split_word(variable.trim_start()).0,
                    if keyword == "with" { value } else { ExprId::UNKNOWN },
                );
            }
        }
    }
}

fn helper<'s>(b: &mut Builder<'s>, name: &'s str) -> ExprId {
    let function = b.registered(Registry::Helper, name);
    b.refer_text(name, Role::Call, function);
    ExprId::UNKNOWN
}

fn expression<'s>(b: &mut Builder<'s>, code: &'s str) -> ExprId {
    paths::read(b, code, &|b, name, position, is_called| match position {
        Position::Member(of) => {
            b.use_member_text(of, name, Space::Value, if is_called { Role::Call } else { Role::Reference })
        }
        Position::First if is_listed(KEYWORDS, name) => ExprId::UNKNOWN,
        _ if is_called => helper(b, name),
        _ => paths::supplied(b, name),
    })
}
