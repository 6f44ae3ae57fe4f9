//! Cuts a file into runs of lines that are searched as one, between definitions where possible.

use cx_facts::{Flags, Outline};
use cx_record::Kind;
use cx_store::Chunk;
use cx_text::Source;

/// A chunk ends at the first definition after this size, at an empty line after twice, anywhere after three times.
const TARGET_BYTES: u32 = 900;
/// Generated code and tables are large, and seldom sought.
const COARSE_TARGET_BYTES: u32 = 4000;

pub fn cut(source: &Source, outline: Option<&Outline>, is_coarse: bool) -> Vec<Chunk> {
    let target = if is_coarse { COARSE_TARGET_BYTES } else { TARGET_BYTES };
    let defs = outline.iter().flat_map(|outline| &outline.defs);
    let defs = defs.filter(|def| {
        matches!(def.kind, Kind::Section | Kind::Key)
            || !def.flags.has(Flags::LOCAL | Flags::IMPLIED) && !matches!(def.kind, Kind::Field | Kind::Variant)
    });
    let mut starts: Vec<_> = defs.map(|def| source.line_of(def.start)).collect();
    starts.sort_unstable();

    // A licence notice is the same in every file, and says nothing of any.
    let mut start_line = outline
        .filter(|outline| outline.preamble_end > 0)
        .map_or(1, |outline| source.line_of(outline.preamble_end) + 1);
    let mut chunks = Vec::new();
    for line in start_line + 1..=source.line_count() + 1 {
        let size = source.line_start(line) - source.line_start(start_line);
        let follows_gap = || source.line(line - 1).trim().is_empty();
        let starts_unit = || match outline {
            Some(_) => starts.binary_search(&line).is_ok(),
            None => follows_gap() && source.first_word(line) - source.line_start(line) <= 4,
        };
        if line > source.line_count()
            || size >= target && (starts_unit() || size >= 2 * target && follows_gap() || size >= 3 * target)
        {
            chunks.push(Chunk { start: source.line_start(start_line), end: source.line_start(line), terms: 0 });
            start_line = line;
        }
    }
    chunks
}
