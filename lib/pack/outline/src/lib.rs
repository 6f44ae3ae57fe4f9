//! A file's imports and signatures.

use cx_facts::{Def, DefId, Flags, NameId, Outline};
use cx_language::Lang;
use cx_navigate::{definition_record, place_record};
use cx_note::Notes;
use cx_record::{Kind, Record, Role, count_of};
use cx_resolver::DefRef;
use cx_store::{FileId, Found, Index};
use cx_text::Source;
use rayon::prelude::*;

const MAX_SIGNATURE_BYTES: usize = 600;

/// For each file in turn, its imports and then its definitions.
pub fn records(index: &Index, files: &[FileId], notes: &mut Notes) -> Vec<Found> {
    let results: Vec<_> = files.par_iter().flat_map_iter(|&file| of_file(index, file)).collect();
    let plain = files.iter().filter(|&&file| !index.info(file).parsed).count();
    if results.is_empty() {
        notes.remark(format!(
            "no imports or definitions in {}; cx-pack shows text of any kind",
            count_of(files.len(), "file")
        ));
    } else if plain > 0 {
        notes.remark(format!("{} of plain text left out", count_of(plain, "file")));
    }
    results
}

fn of_file(index: &Index, file: FileId) -> Vec<Found> {
    let outline = index.outline(file);
    if outline.defs.is_empty() && outline.imports.is_empty() {
        return Vec::new();
    }
    let source = index.source(file);
    let import = |(start, end): (u32, u32)| {
        let (start_line, end_line) = source.lines_of(start, end);
        Record {
            start_line,
            end_line,
            text: one_line(source.slice(start, end)),
            ..place_record(index, file, start, Role::Import)
        }
    };
    let signature = |(id, def): (DefId, &Def)| {
        let record = definition_record(index, DefRef { file, id });
        let (role, symbol) = if def.kind == Kind::Impl {
            (Some(Role::Implementation), String::new())
        } else {
            (record.role, record.symbol)
        };
        Record { text: one_line(source.slice(def.head, signature_end(source, def))), role, symbol, ..record }
    };
    let mut defs: Vec<_> = visible_definitions(outline).collect();
    defs.sort_by_key(|(_, def)| def.at);
    let records = import_ranges(index, file).into_iter().map(import).chain(defs.into_iter().map(signature));
    records.map(|record| Found { file, record: Record { score: 1.0, ..record } }).collect()
}

/// The definitions that are not inside a body or a value.
pub fn visible_definitions(outline: &Outline) -> impl Iterator<Item = (DefId, &Def)> {
    outline.defs().filter(|&(id, def)| {
        let is_held = outline
            .lineage(id)
            .skip(1)
            .map(|outer| outline.def(outer))
            .all(|outer| outer.kind.is_container() && outer.name != NameId::NONE);
        // The methods of `export default { ... }` and of `const api = { ... }` are what such a module offers.
        let is_offered = def.kind == Kind::Method && def.flags.has(Flags::IMPLIED) && outline.lineage(id).count() <= 3;
        def.name != NameId::NONE
            && def.kind != Kind::TypeParameter
            && !outline.inherits(id, Flags::LOCAL)
            && (is_held || is_offered)
    })
}

/// One range for each import statement, or for each line of Go's blocks.
fn import_ranges(index: &Index, file: FileId) -> Vec<(u32, u32)> {
    if index.info(file).lang != Lang::Go {
        return index.outline(file).import_statements();
    }
    let (source, body) = (index.source(file), index.read_body(file));
    let paths = body.spans.iter().filter(|span| span.role == Role::Import);
    paths.map(|path| (source.first_word(source.line_of(path.at)), path.at + path.length)).collect()
}

/// Where a definition's signature ends. A value that goes on for lines is as good as a body.
pub fn signature_end(source: &Source, def: &Def) -> u32 {
    if def.body < def.end || def.kind.is_callable() {
        return def.body;
    }
    let line = source.line_of(def.at);
    def.end.min(source.line_start(line) + source.line(line).len() as u32)
}

pub fn one_line(code: &str) -> String {
    let is_comment = |line: &str| ["//", "/*", "* ", "*/", "# "].iter().any(|mark| line.starts_with(mark));
    // A first line that looks like a comment is a heading.
    let lines = code
        .lines()
        .map(str::trim)
        .enumerate()
        .filter(|(nth, line)| *nth == 0 || !is_comment(line))
        .map(|(_, line)| line);
    let mut text = Vec::from_iter(lines.flat_map(str::split_whitespace))
        .join(" ")
        .replace("( ", "(")
        .replace(", )", ")")
        .replace(" )", ")");
    if text.len() > MAX_SIGNATURE_BYTES {
        text.truncate(text.floor_char_boundary(MAX_SIGNATURE_BYTES));
        text.push('…');
    }
    text
}
