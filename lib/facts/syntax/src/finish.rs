//! Completes a file's facts: attaches doc comments, drops unused expressions, and splits outline from body.

use std::ops::Range;

use cx_facts::{Body, Expr, ExprId, Flags, NameId, Outline, Span, Strings};
use cx_record::{Kind, Role};

use crate::builder::Builder;

const DEPRECATION_MARKS: [&str; 5] = ["Deprecated:", "DEPRECATED", "@deprecated", "@Deprecated", "#[deprecated"];

/// New ids for the names and expressions that are kept, the outline's first.
struct Renumbering<'s> {
    old_names: Vec<&'s str>,
    old_exprs: Vec<Expr>,
    names: Vec<Option<NameId>>,
    exprs: Vec<Option<ExprId>>,
    name_count: u32,
    expr_count: u32,
    kept_names: Strings,
}

impl Renumbering<'_> {
    fn keep_name(&mut self, name: &mut NameId) {
        *name = *self.names[name.index()].get_or_insert_with(|| {
            self.kept_names.push(self.old_names[name.index()]);
            self.name_count += 1;
            NameId(self.name_count - 1)
        });
    }

    /// Keeps `roots` and all their parts, and gives those that were not kept before.
    fn keep_exprs(&mut self, mut roots: Vec<&mut ExprId>) -> Vec<Expr> {
        let mut is_new = vec![false; self.old_exprs.len()];
        let mut open: Vec<_> = roots.iter().map(|root| **root).chain([ExprId::UNKNOWN]).collect();
        while let Some(id) = open.pop() {
            if self.exprs[id.index()].is_none() && !std::mem::replace(&mut is_new[id.index()], true) {
                self.old_exprs[id.index()].for_each_part(|part| open.push(*part));
            }
        }
        // A part may come later than its whole, so all are numbered first.
        let new: Vec<_> = (0..is_new.len()).filter(|&index| is_new[index]).collect();
        for &index in &new {
            self.exprs[index] = Some(ExprId(self.expr_count));
            self.expr_count += 1;
        }
        let mut kept = Vec::with_capacity(new.len());
        for index in new {
            let mut expr = std::mem::replace(&mut self.old_exprs[index], Expr::Unknown);
            expr.for_each_part(|part| *part = self.exprs[part.index()].unwrap_or_default());
            expr.name_mut().into_iter().for_each(|name| self.keep_name(name));
            kept.push(expr);
        }
        roots.iter_mut().for_each(|root| **root = self.exprs[root.index()].unwrap_or_default());
        kept
    }
}

impl Builder<'_> {
    pub fn finish(mut self) -> (Outline, Body) {
        self.finish_flow();
        self.conditions.flag(&mut self.defs, &mut self.imports);
        self.attach_docs();
        let preamble_end = self.licence_end();
        let Self {
            names,
            exprs,
            mut defs,
            mut imports,
            mut refs,
            mut locals,
            mut spans,
            mut package,
            mut labels,
            build,
            ..
        } = self;
        let mut ids = Renumbering {
            names: vec![None; names.len()],
            exprs: vec![None; exprs.len()],
            old_names: names,
            old_exprs: exprs,
            name_count: 0,
            expr_count: 0,
            kept_names: Strings::default(),
        };

        let mut empty_name = NameId::NONE;
        let def_names = defs.iter_mut().flat_map(|def| [&mut def.name, &mut def.owner]);
        let aliases = imports.iter_mut().map(|import| &mut import.alias);
        [&mut empty_name, &mut package]
            .into_iter()
            .chain(def_names)
            .chain(aliases)
            .for_each(|name| ids.keep_name(name));
        labels.sort_by_key(|label| label.function);
        labels.iter_mut().for_each(|label| ids.keep_name(&mut label.name));
        let def_exprs =
            defs.iter_mut().flat_map(|def| def.supers.iter_mut().chain([&mut def.value, &mut def.owner_expr]));
        let exprs = ids.keep_exprs(def_exprs.chain(imports.iter_mut().map(|import| &mut import.value)).collect());
        let names = std::mem::take(&mut ids.kept_names);
        let outline =
            Outline { names, exprs, defs, labels, imports, package, build, preamble_end, ..Outline::default() };

        refs.sort_by_key(|item| item.at);
        refs.iter_mut().for_each(|item| ids.keep_name(&mut item.name));
        locals.iter_mut().for_each(|local| ids.keep_name(&mut local.name));
        let exprs = ids.keep_exprs(refs.iter_mut().map(|item| &mut item.expr).collect());
        let comment =
            |range: Range<u32>| Span { at: range.start, length: range.end - range.start, role: Role::Comment };
        spans.extend(comment_blocks(self.source, &self.comments).into_iter().map(comment));
        spans.sort_by_key(|span| span.at);
        (outline, Body { names: ids.kept_names, exprs, refs, locals, spans, ..Body::default() })
    }

    fn attach_docs(&mut self) {
        let blocks = comment_blocks(self.source, &self.comments);
        for index in 0..self.defs.len() {
            let def = &self.defs[index];
            if def.name == NameId::NONE || def.kind == Kind::TypeParameter {
                continue;
            }
            let before = blocks[..blocks.partition_point(|block| block.end <= def.head)].last();
            let is_doc = |block: &&Range<u32>| {
                is_adjacent(self.source, block.end, def.head) && starts_line(self.source, block.start)
            };
            let start = before.filter(is_doc).map_or(def.head, |block| block.start);
            let lead = self.slice(start, def.at);
            let is_deprecated = lead.len() > 10 && DEPRECATION_MARKS.iter().any(|mark| lead.contains(mark));
            self.defs[index].start = start;
            self.defs[index].flags |= Flags::DEPRECATED.when(is_deprecated);
        }
    }

    /// The end of the opening comments that are a licence notice; 0 if there are none.
    fn licence_end(&self) -> u32 {
        let (mut end, mut previous) = (0, 0);
        for block in comment_blocks(self.source, &self.comments[..self.comments.len().min(64)]) {
            let is_doc = self.defs.iter().take(4).any(|def| def.start == block.start);
            if !self.slice(previous, block.start).trim().is_empty() || is_doc {
                break;
            }
            let text = self.slice(block.start, block.end).to_ascii_lowercase();
            if text.contains("copyright") || text.contains("license") {
                end = block.end;
            }
            previous = block.end;
        }
        end
    }
}

/// Joins comments on consecutive lines, unless the first trails code.
fn comment_blocks(source: &str, comments: &[Range<u32>]) -> Vec<Range<u32>> {
    let mut blocks: Vec<Range<u32>> = Vec::new();
    for comment in comments {
        // Some grammars count the line's end as part of the comment.
        let end = comment.end
            - u32::from(source.as_bytes().get(..comment.end as usize).is_some_and(|text| text.ends_with(b"\n")));
        match blocks.last_mut() {
            Some(block) if is_adjacent(source, block.end, comment.start) && starts_line(source, block.start) => {
                block.end = end
            }
            _ => blocks.push(comment.start..end),
        }
    }
    blocks
}

/// Whether only white space, without an empty line, lies between two offsets.
fn is_adjacent(source: &str, end: u32, start: u32) -> bool {
    let gap = source.as_bytes().get(end as usize..start as usize).unwrap_or(b"?");
    gap.iter().all(u8::is_ascii_whitespace) && gap.iter().filter(|&&byte| byte == b'\n').count() <= 1
}

fn starts_line(source: &str, at: u32) -> bool {
    let mut before = source.as_bytes().get(..at as usize).unwrap_or_default().iter().rev();
    before.find(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|&byte| byte == b'\n')
}
