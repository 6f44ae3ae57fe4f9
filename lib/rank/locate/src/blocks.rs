//! Cuts a file into blocks: its functions, its types without functions, and the text between them.

use cx_facts::{Def, DefId, Flags, Outline};
use cx_record::Kind;
use cx_store::{FileId, Index};
use cx_text::words;

/// A function that is longer, and holds this many others, is a module in all but name.
const MODULE_BYTES: u32 = 6000;
const MODULE_FUNCTIONS: usize = 3;
/// A shorter variable or constant is part of the text around it.
const MIN_DATA_LINES: u32 = 4;

/// Whole lines of a file. The blocks of a file leave out nothing but its licence notice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// The definition that it is, or the type that it is the head of.
    pub def: Option<DefId>,
    pub start: u32,
    pub end: u32,
}

pub fn of(index: &Index, file: FileId) -> Vec<Block> {
    let (outline, source) = (index.outline(file), index.source(file));
    let chunk_ends: Vec<_> = index.chunks(file).iter().map(|chunk| chunk.end).collect();
    let mut blocks: Vec<Block> = Vec::new();
    let add_text = |blocks: &mut Vec<Block>, start: u32, end: u32| {
        let inner = &chunk_ends[chunk_ends.partition_point(|&at| at <= start)..];
        let mut start = start;
        for end in inner.iter().copied().take_while(|&at| at < end).chain([end]) {
            // Blank lines and closing brackets belong to what they follow.
            let says_nothing = words::identifiers(source.slice(start, end)).all(|word| word == "end");
            match blocks.last_mut() {
                Some(last) if says_nothing => last.end = end,
                _ if start < end => blocks.push(Block { def: head_in(outline, start, end), start, end }),
                _ => {}
            }
            start = end;
        }
    };
    let mut done = index.chunks(file).first().map_or(0, |chunk| chunk.start);
    for (id, def) in units(outline) {
        let (first, last) = source.lines_of(def.start, def.end);
        let (start, end) = (source.line_start(first).max(done), source.line_start(last + 1));
        let is_small_data = !def.kind.is_callable() && !def.kind.is_type() && last + 1 - first < MIN_DATA_LINES;
        if def.at >= done && start < end && !is_small_data {
            add_text(&mut blocks, done, start);
            blocks.push(Block { def: Some(id), start, end });
            done = end;
        }
    }
    add_text(&mut blocks, done, source.text().len() as u32);
    blocks
}

/// The definitions that may be a block, in the order of the text. One may lie inside an earlier one.
fn units(outline: &Outline) -> Vec<(DefId, &Def)> {
    let has_body = |def: &Def| def.kind.is_callable() && !def.flags.has(Flags::DECLARATION);
    let mut functions: Vec<_> =
        outline.defs.iter().filter(|def| has_body(def) && def.is_symbol()).map(|def| def.at).collect();
    functions.sort_unstable();
    let is_unit = |(_, def): &(DefId, &Def)| {
        let inside =
            functions.partition_point(|&at| at < def.end).saturating_sub(functions.partition_point(|&at| at <= def.at));
        match def.kind {
            _ if has_body(def) => def.end - def.start <= MODULE_BYTES || inside < MODULE_FUNCTIONS,
            Kind::Module | Kind::Section | Kind::Key | Kind::Field | Kind::Variant => false,
            _ => {
                inside == 0 && def.end - def.start <= MODULE_BYTES && !def.flags.has(Flags::DECLARATION | Flags::LOCAL)
            }
        }
    };
    let mut units: Vec<_> = outline.defs().filter(|(_, def)| def.is_symbol()).filter(is_unit).collect();
    units.sort_by_key(|(_, def)| (def.start, std::cmp::Reverse(def.end)));
    units
}

/// The first type, section or large function that is named in a stretch of text.
fn head_in(outline: &Outline, start: u32, end: u32) -> Option<DefId> {
    outline.named_within(start..end).find(|&id| {
        let def = outline.def(id);
        (def.kind.is_type() || def.kind.is_callable() || def.kind == Kind::Section)
            && !def.flags.has(Flags::DECLARATION)
    })
}
