//! Completes a file's facts: attaches doc comments, and splits the outline from the body.

use std::ops::Range;

use cx_facts::routing::Routing;
use cx_facts::{Body, Flags, NameId, Outline, Span};
use cx_language::conventions::keywords::DEPRECATION_MARKS;
use cx_record::{Kind, Role};

use super::Builder;
use super::renumbering::Renumbering;

/// A licence notice is sought among this many of a file's first comments.
const MAX_OPENING_COMMENTS: usize = 64;

impl Builder<'_> {
    pub fn finish(mut self) -> (Outline, Body) {
        self.finish_flow();
        self.conditions.flag(&mut self.defs, &mut self.imports);
        self.comments.sort_by_key(|comment| comment.start);
        let blocks = comment_blocks(self.source, &self.comments);
        self.attach_docs(&blocks);
        let mut ids = Renumbering::new(std::mem::take(&mut self.names), std::mem::take(&mut self.exprs));
        let outline = self.take_outline(&mut ids);

        let Self { mut refs, mut locals, mut spans, mut respellings, mut routing, .. } = self;
        refs.sort_by_key(|used| used.at);
        refs.iter_mut().for_each(|used| ids.keep_name(&mut used.name));
        locals.iter_mut().for_each(|local| ids.keep_name(&mut local.name));
        respellings.iter_mut().flat_map(|one| [&mut one.meant, &mut one.written]).for_each(|name| ids.keep_name(name));
        respellings.sort_unstable();
        respellings.dedup();
        let exprs = ids.keep_exprs(refs.iter_mut().map(|used| &mut used.expr).chain(routing.exprs_mut()).collect());
        let routing = (routing != Routing::default()).then(|| Box::new(routing));
        spans.extend(blocks.iter().map(|it| Span { at: it.start, length: it.end - it.start, role: Role::Comment }));
        spans.sort_by_key(|span| span.at);
        (outline, Body { names: ids.kept_names, exprs, refs, locals, spans, respellings, routing, ..Body::default() })
    }

    /// The outline's names and expressions are numbered first, so that it can be loaded without the body.
    fn take_outline(&mut self, ids: &mut Renumbering<'_>) -> Outline {
        let mut outline = Outline {
            preamble_end: self.licence_end(),
            defs: std::mem::take(&mut self.defs),
            labels: std::mem::take(&mut self.labels),
            imports: std::mem::take(&mut self.imports),
            package: self.package,
            registrations: std::mem::take(&mut self.registrations),
            build: self.build.take(),
            ..Outline::default()
        };
        let Outline { defs, labels, imports, package, registrations, .. } = &mut outline;
        labels.sort_by_key(|label| label.function);
        ids.keep_name(package);
        defs.iter_mut().flat_map(|def| [&mut def.name, &mut def.owner]).for_each(|name| ids.keep_name(name));
        imports.iter_mut().for_each(|import| ids.keep_name(&mut import.alias));
        labels.iter_mut().for_each(|label| ids.keep_name(&mut label.name));
        registrations.iter_mut().for_each(|registration| ids.keep_name(&mut registration.name));
        let registered = registrations.iter_mut().map(|registration| &mut registration.value);
        let of_defs =
            defs.iter_mut().flat_map(|def| def.supers.iter_mut().chain([&mut def.value, &mut def.owner_expr]));
        outline.exprs = ids
            .keep_exprs(of_defs.chain(imports.iter_mut().map(|import| &mut import.value)).chain(registered).collect());
        outline.names = std::mem::take(&mut ids.kept_names);
        outline
    }

    /// Extends each definition over the block of comments right before it.
    fn attach_docs(&mut self, blocks: &[Range<u32>]) {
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

    /// The end of the opening comments that are a licence notice, or 0 if there are none.
    fn licence_end(&self) -> u32 {
        let mut end = 0;
        let mut previous = 0;
        for block in comment_blocks(self.source, &self.comments[..self.comments.len().min(MAX_OPENING_COMMENTS)]) {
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
