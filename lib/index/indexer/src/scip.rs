//! Takes over what a compiler resolved, from its SCIP index.

use std::path::{Path, PathBuf};

use ::scip::types::occurrence::Typed_range;
use ::scip::types::{Document, Occurrence, PositionEncoding, SymbolRole};
use anyhow::{Context, Result, bail};
use cx_record::path::to_text;
use cx_store::{FileId, Index, ScipData, ScipFile, Site, Transaction};
use cx_text::Source;
use cx_text::words::is_identifier_char;
use protobuf::Message;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many documents were taken, and how many were not.
#[derive(Clone, Copy, Debug)]
pub struct Imported {
    pub files: usize,
    /// Changed since the compiler saw them, or not in the index.
    pub rejected: usize,
}

pub struct ScipIndex {
    path: PathBuf,
    content: ::scip::types::Index,
}

/// One name in a document.
struct Name<'a> {
    at: u32,
    symbol: &'a str,
    is_definition: bool,
}

impl ScipIndex {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path)
            .with_context(|| format!("cannot read {}; name the file that a SCIP indexer wrote", path.display()))?;
        match ::scip::types::Index::parse_from_bytes(&bytes) {
            Ok(content) if !content.documents.is_empty() => Ok(Self { path: path.canonicalize()?, content }),
            _ => bail!("{} is no SCIP index, or an empty one; name the file that a SCIP indexer wrote", path.display()),
        }
    }

    /// The folder that its paths start from. It may have been made on another machine.
    fn project(&self, index: &Index) -> Option<(usize, String)> {
        let workspace = index.workspace();
        let stated = self.content.metadata.project_root.strip_prefix("file://").map(PathBuf::from);
        let nearby = [self.path.with_file_name(""), workspace.current.clone()];
        let folders = stated.into_iter().chain(nearby).chain(workspace.roots.iter().map(|root| root.folder.clone()));
        let in_root = |folder: PathBuf| {
            let folder = folder.canonicalize().ok()?;
            let inner = |(nth, root): (usize, &cx_workspace::Root)| {
                Some((nth, to_text(folder.strip_prefix(&root.folder).ok()?)))
            };
            workspace.roots.iter().enumerate().filter_map(inner).min_by_key(|(_, inner)| inner.len())
        };
        let known = |project: &(usize, String)| {
            self.content.documents.iter().filter(|document| find(index, project, document).is_some()).count()
        };
        let mut candidates: Vec<_> = folders.filter_map(in_root).collect();
        candidates.reverse();
        candidates.into_iter().max_by_key(known)
    }

    pub fn import(&self, index: &Index) -> Result<Imported> {
        let project = self.project(index).unwrap_or_default();
        let accept = |document| {
            let file = find(index, &project, document)?;
            Some((file, names(document, &Source::new(index.read_unmasked(file)))?))
        };
        let accepted: Vec<_> = self.content.documents.iter().filter_map(accept).collect();
        if accepted.is_empty() {
            bail!(
                "no document of {} matches a file here; run the SCIP indexer again on this checkout",
                self.path.display()
            );
        }
        let roots = &index.workspace().roots;
        let identity =
            |file| (roots[index.root_of(file)].name.clone(), index.path(file).to_owned(), index.info(file).hash);
        let (identities, names): (Vec<_>, Vec<_>) =
            accepted.into_iter().map(|(file, names)| (identity(file), names)).unzip();
        let label = format!("{}/{}:{}", roots[project.0].name, project.1, self.content.metadata.tool_info.name);
        let transaction = Transaction::begin(index.workspace(), || {})?;
        ScipData::save(transaction.home(), &label, &identities, &self.link(&names))?;
        Ok(Imported { files: names.len(), rejected: self.content.documents.len() - names.len() })
    }

    /// Joins each use in the accepted documents to its definitions.
    fn link(&self, documents: &[Vec<Name<'_>>]) -> Vec<ScipFile> {
        // A local symbol means something else in each document.
        let key = |nth: u32, symbol| (is_local(symbol).then_some(nth), symbol);
        let mut definitions: FxHashMap<_, Vec<Site>> = FxHashMap::default();
        for (nth, names) in (0..).zip(documents) {
            for name in names.iter().filter(|name| name.is_definition) {
                definitions.entry(key(nth, name.symbol)).or_default().push((nth, name.at));
            }
        }
        let all = self.content.documents.iter().flat_map(|document| &document.occurrences);
        let in_project: FxHashSet<_> =
            all.filter(|occurrence| is_definition(occurrence)).map(|occurrence| occurrence.symbol.as_str()).collect();

        let mut files = vec![ScipFile::default(); documents.len()];
        for (nth, names) in (0..).zip(documents) {
            for name in names.iter().filter(|name| !name.is_definition) {
                let sites = definitions.get(&key(nth, name.symbol)).map_or(&[][..], Vec::as_slice);
                for &(file, at) in sites {
                    files[nth as usize].uses.push((name.at, Some((file, at))));
                    files[file as usize].used_from.push((at, (nth, name.at)));
                }
                if !in_project.contains(name.symbol) && !is_local(name.symbol) {
                    files[nth as usize].uses.push((name.at, None));
                }
            }
            files[nth as usize].uses.sort_by_key(|(at, _)| *at);
        }
        files
    }
}

fn is_local(symbol: &str) -> bool {
    symbol.starts_with("local ")
}

fn find(index: &Index, (root, folder): &(usize, String), document: &Document) -> Option<FileId> {
    let (root, path) = index.follow(*root, &cx_record::path::join(folder, &document.relative_path))?;
    index.find_file(root, &path)
}

fn is_definition(occurrence: &Occurrence) -> bool {
    occurrence.symbol_roles & SymbolRole::Definition as i32 != 0
}

/// The line, first and last column of an occurrence on one line, from 0.
fn range(occurrence: &Occurrence) -> Option<[usize; 3]> {
    let numbers = match (&occurrence.typed_range, &occurrence.range[..]) {
        (Some(Typed_range::SingleLineRange(range)), _) => [range.line, range.start_character, range.end_character],
        (_, &[line, start, end]) => [line, start, end],
        (_, &[line, start, last_line, end]) if line == last_line => [line, start, end],
        _ => return None,
    };
    numbers.iter().all(|number| *number >= 0).then(|| numbers.map(|number| number as usize))
}

/// The byte at which `column` units of `encoding` end.
fn byte_of(line: &str, column: usize, encoding: PositionEncoding) -> Option<usize> {
    let width = |c: char| match encoding {
        PositionEncoding::UTF8CodeUnitOffsetFromLineStart => c.len_utf8(),
        PositionEncoding::UTF32CodeUnitOffsetFromLineStart => 1,
        _ => c.len_utf16(),
    };
    let mut units = 0;
    for (byte, c) in line.char_indices() {
        if units == column {
            return Some(byte);
        }
        units += width(c);
    }
    (units == column).then_some(line.len())
}

/// The document's names; `None` if they do not fit the text, which has then changed since.
fn names<'a>(document: &'a Document, source: &Source) -> Option<Vec<Name<'a>>> {
    use PositionEncoding::*;
    if !document.text.is_empty() && document.text.trim_start_matches('\u{feff}') != source.text() {
        return None;
    }
    // Older indexers do not say how they count, so the way that fits best is taken.
    let encodings = match document.position_encoding.enum_value_or_default() {
        UnspecifiedPositionEncoding => {
            vec![UTF16CodeUnitOffsetFromLineStart, UTF8CodeUnitOffsetFromLineStart, UTF32CodeUnitOffsetFromLineStart]
        }
        stated => vec![stated],
    };
    let words = |names: &Vec<Name<'_>>| names.iter().filter(|name| !source.word_at(name.at).is_empty()).count();
    encodings.into_iter().rev().filter_map(|encoding| names_in(document, source, encoding)).max_by_key(words)
}

fn names_in<'a>(document: &'a Document, source: &Source, encoding: PositionEncoding) -> Option<Vec<Name<'a>>> {
    let mut names = Vec::new();
    for occurrence in &document.occurrences {
        let Some([line, start, end]) = range(occurrence) else { continue };
        if start >= end || occurrence.symbol.is_empty() {
            continue;
        }
        let text = source.line(line as u32 + 1);
        let (start, end) = (byte_of(text, start, encoding)?, byte_of(text, end, encoding)?);
        let splits_word =
            |at: usize| text[..at].ends_with(is_identifier_char) && text[at..].starts_with(is_identifier_char);
        let word = &text[start..end];
        let is_renamed = is_definition(occurrence)
            && !is_local(&occurrence.symbol)
            && word != "default"
            && !occurrence.symbol.contains(word)
            && !occurrence.symbol.contains('<');
        if splits_word(start)
            || splits_word(end)
            || word.trim() != word
            || is_renamed && word.chars().all(is_identifier_char)
        {
            return None;
        }
        let at = source.line_start(line as u32 + 1) + start as u32;
        names.push(Name { at, symbol: &occurrence.symbol, is_definition: is_definition(occurrence) });
    }
    Some(names)
}
