//! The lines that make up each view of a place in a file.

use cx_facts::{DefId, Facts, Flags, NameId, Outline};
use cx_record::Kind;
use cx_text::Source;

use super::sheet::{Lines, View};
use cx_outline::{signature_end, visible_definitions};

/// A longer block is cut down to the lines around the hit.
const MAX_BLOCK_LINES: u32 = 24;
/// How many lines of its doc comment an excerpt of a definition has.
const DOC_LINES: u32 = 6;

#[derive(Clone, Copy)]
pub struct Views<'a> {
    pub facts: Facts<'a>,
    pub source: &'a Source,
}

impl Views<'_> {
    fn outline(&self) -> &Outline {
        self.facts.outline
    }

    /// Without its licence notice, if `trim`.
    pub fn file(&self, trim: bool) -> Vec<Lines> {
        let after_licence = Some(self.outline().preamble_end)
            .filter(|&end| trim && end > 0)
            .map_or(1, |end| self.source.line_of(end) + 1);
        let first = (after_licence..self.source.line_count())
            .find(|&line| after_licence == 1 || !self.source.line(line).is_empty());
        vec![Lines::new((first.unwrap_or(1), self.source.line_count()), View::File)]
    }

    /// The definition that a hit on `line` is about. A field stands for its type.
    pub fn definition_at(&self, line: u32, col: u32) -> Option<DefId> {
        let outline = self.outline();
        let inner = outline.enclosing(self.source.offset(line, col).max(self.source.first_word(line)))?;
        let is_small = |id: DefId| outline.def(id).end - outline.def(id).start < 4000;
        let is_member = matches!(outline.def(inner).kind, Kind::Field | Kind::Variant)
            || outline.def(inner).flags.has(Flags::DECLARATION);
        Some(outline.def(inner).parent.filter(|&parent| is_member && is_small(parent)).unwrap_or(inner))
    }

    pub fn extent(&self, id: DefId) -> (u32, u32) {
        self.source.lines_of(self.outline().def(id).start, self.outline().def(id).end)
    }

    fn head(&self, id: DefId) -> (u32, u32) {
        let def = self.outline().def(id);
        self.source.lines_of(def.head, signature_end(self.source, def).max(def.at + 1))
    }

    /// The signatures of a definition and of those around it.
    pub fn signature(&self, id: DefId, view: View) -> Vec<Lines> {
        self.outline().lineage(id).map(|id| Lines::new(self.head(id), view)).collect()
    }

    /// A type's signature with those of its members; for the file, every signature in it.
    pub fn interface(&self, of: Option<DefId>) -> Vec<Lines> {
        let is_inside = |&(id, def): &(DefId, &cx_facts::Def)| match of {
            Some(of) => def.parent == Some(of),
            None => def.kind != Kind::Field && def.kind != Kind::Variant && !self.outline().inherits(id, Flags::TEST),
        };
        let members = visible_definitions(self.outline())
            .filter(is_inside)
            .map(|(id, _)| Lines::new(self.head(id), View::Signature));
        members.chain(of.into_iter().flat_map(|id| self.signature(id, View::Signature))).collect()
    }

    /// A whole definition, under the heads of those around it, with the imports that it needs.
    pub fn symbol(&self, id: DefId) -> Vec<Lines> {
        let def = self.outline().def(id);
        let mut lines = self.signature(id, View::Excerpt);
        lines.push(Lines::new(self.extent(id), View::Symbol));
        let used = self.names_used(def.start, def.end);
        for (start, end) in self.outline().import_statements() {
            let needed =
                self.outline().imports.iter().filter(|import| import.start == start && used.contains(&import.alias));
            let (first, last) = self.source.lines_of(start, end);
            let mut own: Vec<u32> = Vec::new();
            for alias in needed.map(|import| self.outline().name(import.alias)) {
                let binds = |line: &u32| {
                    self.source.line(*line).split(|c| !cx_text::words::is_identifier_char(c)).any(|word| word == alias)
                };
                let ends_with_it = |line: &u32| {
                    self.source.line(*line).trim_start().starts_with(&format!("{alias} "))
                        || self.source.line(*line).ends_with(&format!("{alias}\""))
                };
                own.extend((first..=last).filter(binds).min_by_key(|line| !ends_with_it(line)));
            }
            if !own.is_empty() {
                lines.extend(own.into_iter().chain([first, last]).map(|line| Lines::new((line, line), View::Excerpt)));
            }
        }
        lines
    }

    /// Some lines, under the heads of the definitions that they start in.
    pub fn passage(&self, (first, last): (u32, u32)) -> Vec<Lines> {
        let around = self.outline().enclosing(self.source.first_word(first));
        let mut lines = around.map(|id| self.signature(id, View::Excerpt)).unwrap_or_default();
        lines.push(Lines::new((first, last), View::Excerpt));
        lines
    }

    /// In order.
    fn names_used(&self, start: u32, end: u32) -> Vec<NameId> {
        let refs = &self.facts.body.refs[self.facts.body.refs.partition_point(|used| used.at < start)..];
        let mut names: Vec<_> = refs.iter().take_while(|used| used.at < end).map(|used| used.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn indent(&self, line: u32) -> Option<u32> {
        let is_blank = self.source.line(line).trim().is_empty();
        (!is_blank).then(|| self.source.first_word(line) - self.source.line_start(line))
    }

    /// The signature, the branches that lead to `line`, and the block that it is in. Indentation tells the blocks.
    pub fn excerpt(&self, line: u32, def: Option<DefId>) -> Vec<Lines> {
        let (top, bottom) = def.map_or((1, self.source.line_count()), |id| self.extent(id));
        let mut lines = def.map(|id| self.signature(id, View::Excerpt)).unwrap_or_default();
        if let Some((first, last)) = def.map(|id| self.head(id)).filter(|(_, last)| line <= *last) {
            lines.push(Lines::new((top, first.min(top + DOC_LINES - 1)), View::Excerpt));
            lines.push(Lines::new((last, bottom.min(last + MAX_BLOCK_LINES / 2)), View::Excerpt));
            return lines;
        }
        let depth = self.indent(line).unwrap_or(0);
        let is_inside = |line: &u32| self.indent(*line).is_none_or(|indent| indent >= depth);
        let first = (top..line).rev().take(MAX_BLOCK_LINES as usize / 2).take_while(is_inside).last().unwrap_or(line);
        let last = (line..=bottom).take(MAX_BLOCK_LINES as usize / 2).take_while(is_inside).last().unwrap_or(line);
        let closes = |line: &u32| self.source.line(*line).trim().chars().all(|c| ")]};,".contains(c));
        lines.push(Lines::new((first, Some(last + 1).filter(closes).unwrap_or(last).min(bottom)), View::Excerpt));
        let mut depth = depth;
        for above in (top..first).rev() {
            if let Some(indent) = self.indent(above).filter(|indent| *indent < depth) {
                depth = indent;
                lines.push(Lines::new((above, above), View::Excerpt));
            }
        }
        lines
    }
}
