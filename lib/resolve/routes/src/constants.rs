//! The text of a path that is put together of constants.

use cx_facts::ExprId;
use cx_facts::routing::Piece;
use cx_resolver::{DefRef, Resolver};
use cx_store::FileId;

/// Constants may be made of constants so deep.
const MAX_DEPTH: usize = 4;
const MAX_SUMMANDS: usize = 8;

/// A constant whose value is not written out stands in the text as `${NAME}`. Where a loop goes through a list of
/// literals, `item` says which of them is meant.
pub fn text_of(r: &Resolver<'_>, file: FileId, path: &[Piece], item: usize) -> String {
    let text = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Constant(expr, name) => value_of(r, file, *expr, item, 0).unwrap_or_else(|| format!("${{{name}}}")),
    };
    path.iter().map(text).collect()
}

fn value_of(r: &Resolver<'_>, file: FileId, expr: ExprId, item: usize, depth: usize) -> Option<String> {
    let (file, at, end) = match r.expr(file, expr) {
        _ if depth > MAX_DEPTH => return None,
        cx_facts::Expr::Local(id, _) => {
            let (at, source) = (r.index.body(file).locals.get(id.index())?.at, r.index.source(file));
            (file, at, source.line_start(source.line_of(at) + 1))
        }
        _ => {
            let meaning = r.meaning(file, expr);
            let def: DefRef = meaning.hits().get(item).or(meaning.hits().first())?.def;
            (def.file, r.def(def).at, r.def(def).end)
        }
    };
    let declaration = r.index.source(file).slice(at, end);
    let head = &declaration[..declaration.find(['"', '\'', '`']).unwrap_or(declaration.len())];
    let mut start = head.find('=').or(head.find(':'))? + 1;
    let mut value = String::new();
    let summands = Vec::from_iter(declaration[start..].split('+'));
    for summand in summands.iter().filter(|_| summands.len() <= MAX_SUMMANDS) {
        let offset = at + start as u32;
        start += summand.len() + 1;
        let written = summand.trim_start();
        if let Some(quote) = written.chars().next().filter(|c| matches!(c, '"' | '\'' | '`')) {
            value += written[1..].split(quote).next().filter(|text| !text.contains("${"))?;
        } else if !written.contains('(') {
            let used = r.index.body(file).refs_within(offset..offset + summand.len() as u32).last()?;
            value += &value_of(r, file, used.expr, 0, depth + 1)?;
        } else {
            return None;
        }
    }
    Some(value)
}
