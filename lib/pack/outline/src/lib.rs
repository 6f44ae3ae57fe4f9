//! A file's imports and signatures.

use cx_facts::{Def, DefId, Flags, NameId, Outline};
use cx_language::conventions::markup::CODE_COMMENT_STARTS;
use cx_navigate::{definition_record, place_record, routes_in};
use cx_note::{MapNote, Notes};
use cx_record::{Kind, Record, Role};
use cx_resolver::{DefRef, symbol};
use cx_store::{FileId, Found, Index, Part};
use cx_text::Source;
use itertools::Itertools;
use rayon::prelude::*;

const MAX_SIGNATURE_BYTES: usize = 600;

/// For each file in turn, its imports, its definitions and its routes.
pub fn records(index: &Index, files: &[FileId], notes: &mut Notes) -> Vec<Found> {
    index.will_read(files.iter().copied(), &[Part::Outline, Part::Text]);
    let visible = |&file: &FileId| visible_definitions(index.outline(file)).map(move |(id, _)| DefRef { file, id });
    symbol::will_print(index, files.iter().flat_map(visible));
    let routes = routes_in(index, files);
    let routes_of = |file: FileId| {
        routes
            .get(&file)
            .into_iter()
            .flatten()
            .map(move |it| Found { file, record: Record { score: 1.0, ..it.record.clone() } })
    };
    let results: Vec<_> =
        files.par_iter().flat_map_iter(|&file| of_file(index, file).into_iter().chain(routes_of(file))).collect();
    let plain = files.iter().filter(|&&file| !index.info(file).parsed).count();
    if results.is_empty() {
        notes.remark(MapNote::NoInterface { files: files.len() });
    } else if plain > 0 {
        notes.remark(MapNote::PlainTextLeftOut { files: plain });
    }
    results
}

fn of_file(index: &Index, file: FileId) -> Vec<Found> {
    let outline = index.outline(file);
    if outline.defs.is_empty() && outline.imports.is_empty() {
        return Vec::new();
    }
    let imports = import_ranges(index, file).into_iter().map(|range| import_record(index, file, range));
    let defs = visible_definitions(outline).sorted_by_key(|(_, def)| def.at);
    let records = imports.chain(defs.map(|(id, _)| signature_record(index, DefRef { file, id })));
    records.map(|record| Found { file, record: Record { score: 1.0, ..record } }).collect()
}

fn import_record(index: &Index, file: FileId, (start, end): (u32, u32)) -> Record {
    let source = index.source(file);
    let (start_line, end_line) = source.lines_of(start, end);
    let text = one_line(source.slice(start, end));
    Record { start_line, end_line, text, ..place_record(index, file, start, Role::Import) }
}

fn signature_record(index: &Index, def: DefRef) -> Record {
    let record = Record { text: signature(index.source(def.file), def.get(index)), ..definition_record(index, def) };
    match def.get(index).kind {
        kind if def.get(index).flags.has(Flags::WHOLE_FILE) => {
            Record { text: format!("{kind} {}", record.name), ..record }
        }
        Kind::Impl => Record { role: Some(Role::Implementation), symbol: String::new(), ..record },
        _ => record,
    }
}

/// The definitions that are not inside a body or a value.
pub fn visible_definitions(outline: &Outline) -> impl Iterator<Item = (DefId, &Def)> {
    outline.defs().filter(|&(id, def)| {
        let mut around = outline.lineage(id).skip(1).map(|outer| outline.def(outer));
        let is_held = around.all(|outer| outer.kind.is_container() && outer.name != NameId::NONE);
        // The methods of an object at the top of a file are what such a module offers.
        let is_offered = def.kind == Kind::Method && def.flags.has(Flags::IMPLIED) && outline.lineage(id).count() <= 3;
        def.name != NameId::NONE
            && def.kind != Kind::TypeParameter
            && !outline.inherits(id, Flags::LOCAL)
            && (is_held || is_offered)
    })
}

/// One range for each import statement, or for each of its lines in a language that lists imports in blocks.
fn import_ranges(index: &Index, file: FileId) -> Vec<(u32, u32)> {
    if !index.info(file).lang.spec().modules.imports_by_line {
        return index.outline(file).import_statements();
    }
    let source = index.source(file);
    let body = index.read_body(file);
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

pub fn signature(source: &Source, def: &Def) -> String {
    one_line(source.slice(def.head, signature_end(source, def)))
}

fn one_line(code: &str) -> String {
    let mut lines = code.lines().map(str::trim);
    // A first line that looks like a comment is a heading.
    let first = lines.next();
    let rest = lines.filter(|line| !CODE_COMMENT_STARTS.iter().any(|mark| line.starts_with(mark)));
    let text = first.into_iter().chain(rest).flat_map(str::split_whitespace).join(" ");
    shorten(text.replace("( ", "(").replace(", )", ")").replace(" )", ")"), MAX_SIGNATURE_BYTES)
}

pub fn shorten(text: String, max_bytes: usize) -> String {
    if text.len() > max_bytes { format!("{}…", &text[..text.floor_char_boundary(max_bytes)]) } else { text }
}
