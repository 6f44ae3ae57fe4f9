//! The lines that make up each view of a place in a file.

use cx_facts::{Body, Def, DefId, Flags, NameId, Outline};
use cx_outline::{signature_end, visible_definitions};
use cx_record::Kind;
use cx_store::{FileId, Index};
use cx_text::Source;
use cx_text::words::is_identifier_char;

use crate::candidate::Hit;
use crate::options::View;
use crate::shown::Lines;

/// A member of a larger type stands for itself alone.
const MAX_OWNER_BYTES: u32 = 4000;
/// A longer block is cut down to the lines around the hit.
const MAX_BLOCK_LINES: u32 = 24;
/// How many lines of its doc comment an excerpt of a definition has.
const DOC_LINES: u32 = 6;

pub struct Views<'a> {
    pub outline: &'a Outline,
    body: &'a Body,
    pub source: &'a Source,
}

impl<'a> Views<'a> {
    pub fn of(index: &'a Index, file: FileId) -> Self {
        let facts = index.facts(file);
        Self { outline: facts.outline, body: facts.body, source: index.source(file) }
    }

    /// The whole file, from the first text after any licence notice.
    pub fn without_licence(&self) -> Lines {
        let last = self.source.line_count();
        let first = match self.outline.preamble_end {
            0 => None,
            end => (self.source.line_of(end) + 1..last).find(|&line| !self.source.line(line).is_empty()),
        };
        Lines::new((first.unwrap_or(1), last), View::File)
    }

    /// The definition that a hit is about. A field stands for its type.
    pub fn definition_at(&self, &Hit { line, col, .. }: &Hit) -> Option<DefId> {
        let inner = self.outline.enclosing(self.source.offset(line, col).max(self.source.first_word(line)))?;
        let def = self.outline.def(inner);
        let is_member = matches!(def.kind, Kind::Field | Kind::Variant) || def.flags.has(Flags::DECLARATION);
        let is_small = |id: DefId| self.outline.def(id).end - self.outline.def(id).start < MAX_OWNER_BYTES;
        Some(def.parent.filter(|&parent| is_member && is_small(parent)).unwrap_or(inner))
    }

    pub fn extent(&self, id: DefId) -> (u32, u32) {
        self.source.lines_of(self.outline.def(id).start, self.outline.def(id).end)
    }

    fn head(&self, id: DefId) -> (u32, u32) {
        let def = self.outline.def(id);
        self.source.lines_of(def.head, signature_end(self.source, def).max(def.at + 1))
    }

    /// The signatures of a definition and of those around it.
    pub fn signature(&self, id: DefId, view: View) -> Vec<Lines> {
        self.outline.lineage(id).map(|id| Lines::new(self.head(id), view)).collect()
    }

    /// A type's signature with those of its members; for the file, every signature in it.
    pub fn interface(&self, of: Option<DefId>) -> Vec<Lines> {
        let is_inside = |&(id, def): &(DefId, &Def)| match of {
            Some(of) => def.parent == Some(of),
            None => def.kind != Kind::Field && def.kind != Kind::Variant && !self.outline.inherits(id, Flags::TEST),
        };
        let members = visible_definitions(self.outline)
            .filter(is_inside)
            .map(|(id, _)| Lines::new(self.head(id), View::Signature));
        members.chain(of.into_iter().flat_map(|id| self.signature(id, View::Signature))).collect()
    }

    /// A whole definition, under the heads of those around it, with the imports that it needs.
    pub fn symbol(&self, id: DefId) -> Vec<Lines> {
        let def = self.outline.def(id);
        let mut lines = self.signature(id, View::Excerpt);
        lines.push(Lines::new(self.extent(id), View::Symbol));
        let used = self.names_used(def.start, def.end);
        for (start, end) in self.outline.import_statements() {
            let needed = self.outline.imports.iter().filter(|it| it.start == start && used.contains(&it.alias));
            let (first, last) = self.source.lines_of(start, end);
            for line in needed.filter_map(|import| self.line_that_imports(import.alias, first, last)) {
                lines.extend([line, first, last].map(Lines::single));
            }
        }
        lines
    }

    /// The line of an import statement that binds `name`. One that starts or ends with it is the likeliest.
    fn line_that_imports(&self, name: NameId, first: u32, last: u32) -> Option<u32> {
        let name = self.outline.name(name);
        let has_name = |line: &u32| self.source.line(*line).split(|c| !is_identifier_char(c)).any(|word| word == name);
        (first..=last).filter(has_name).min_by_key(|&line| {
            let text = self.source.line(line);
            !text.trim_start().starts_with(&format!("{name} ")) && !text.ends_with(&format!("{name}\""))
        })
    }

    /// Some lines, under the heads of the definitions that they start in.
    pub fn passage(&self, (first, last): (u32, u32)) -> Vec<Lines> {
        let around = self.outline.enclosing(self.source.first_word(first));
        let mut lines = around.map(|id| self.signature(id, View::Excerpt)).unwrap_or_default();
        lines.push(Lines::excerpt((first, last)));
        lines
    }

    fn names_used(&self, start: u32, end: u32) -> Vec<NameId> {
        let refs = &self.body.refs[self.body.refs.partition_point(|used| used.at < start)..];
        let mut names: Vec<_> = refs.iter().take_while(|used| used.at < end).map(|used| used.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn indent(&self, line: u32) -> Option<u32> {
        let is_blank = self.source.line(line).trim().is_empty();
        (!is_blank).then(|| self.source.first_word(line) - self.source.line_start(line))
    }

    /// The signature, the branches that lead to a hit, and the block that it is in. Indentation tells the blocks.
    pub fn excerpt(&self, hit: &Hit) -> Vec<Lines> {
        let line = hit.line;
        let def = self.definition_at(hit);
        let (top, bottom) = def.map_or((1, self.source.line_count()), |id| self.extent(id));
        let mut lines = def.map(|id| self.signature(id, View::Excerpt)).unwrap_or_default();
        if let Some((first, last)) = def.map(|id| self.head(id)).filter(|(_, last)| line <= *last) {
            lines.push(Lines::excerpt((top, first.min(top + DOC_LINES - 1))));
            lines.push(Lines::excerpt((last, bottom.min(last + MAX_BLOCK_LINES / 2))));
            return lines;
        }
        let mut depth = self.indent(line).unwrap_or(0);
        let is_inside = |line: &u32| self.indent(*line).is_none_or(|indent| indent >= depth);
        let first = (top..line).rev().take(MAX_BLOCK_LINES as usize / 2).take_while(is_inside).last().unwrap_or(line);
        let last = (line..=bottom).take(MAX_BLOCK_LINES as usize / 2).take_while(is_inside).last().unwrap_or(line);
        let is_closed_next = self.source.line(last + 1).trim().chars().all(|c| ")]};,".contains(c));
        lines.push(Lines::excerpt((first, bottom.min(last + u32::from(is_closed_next)))));
        for above in (top..first).rev() {
            if let Some(indent) = self.indent(above).filter(|indent| *indent < depth) {
                depth = indent;
                lines.push(Lines::single(above));
            }
        }
        lines
    }
}
