//! Tells which old symbol each new one is: the same, renamed, or moved from another file.

use std::cmp::Reverse;
use std::collections::VecDeque;

use cx_language::Lang;
use cx_record::Kind;
use cx_record::path::folder_of;
use cx_text::words::is_identifier_char;
use rustc_hash::FxHashMap;

use super::file_diff::FileDiff;
use super::version::{Symbol, Version};
use crate::lines;
use crate::similarity::{Fingerprint, MAX_PAIRS};

/// Each is the percentage of words that must be shared. A symbol that took the very place of another needs less.
const RENAME_SIMILARITY: u32 = 80;
const RENAME_SIMILARITY_IN_PLACE: u32 = 60;
const MOVE_SIMILARITY: u32 = 50;
/// Symbols with fewer words all look alike.
const MIN_DISTINCTIVE_WORDS: usize = 8;

/// The position of a changed file, and that of a symbol in one of its versions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolAt {
    pub file: usize,
    pub symbol: usize,
}

impl SymbolAt {
    pub fn all(file: usize, version: &Version) -> impl Iterator<Item = (Self, &Symbol)> {
        version.symbols.iter().enumerate().map(move |(symbol, found)| (Self { file, symbol }, found))
    }
}

#[derive(Default)]
pub struct Matching<'a> {
    files: &'a [FileDiff],
    /// The old symbol of each new one, and the reverse.
    origins: FxHashMap<SymbolAt, SymbolAt>,
    destinations: FxHashMap<SymbolAt, SymbolAt>,
    /// The new name of each renamed type or module.
    containers: FxHashMap<&'a str, &'a str>,
}

impl<'a> Matching<'a> {
    pub fn of(files: &'a [FileDiff]) -> Self {
        let mut matching = Self { files, ..Self::default() };
        // Containers are renamed first, since their members can then be matched by their names.
        for of_containers in [true, false] {
            matching.match_names();
            matching.match_moves();
            for file in 0..files.len() {
                matching.match_renames(file, of_containers);
            }
        }
        matching
    }

    pub fn origin(&self, new: SymbolAt) -> Option<SymbolAt> {
        self.origins.get(&new).copied()
    }

    pub fn destination(&self, old: SymbolAt) -> Option<SymbolAt> {
        self.destinations.get(&old).copied()
    }

    pub fn old(&self, at: SymbolAt) -> &'a Symbol {
        &self.files[at.file].old.symbols[at.symbol]
    }

    fn unmatched_old(&self, file: usize) -> Vec<(SymbolAt, &'a Symbol)> {
        SymbolAt::all(file, &self.files[file].old).filter(|(at, _)| !self.destinations.contains_key(at)).collect()
    }

    fn unmatched_new(&self, file: usize) -> Vec<(SymbolAt, &'a Symbol)> {
        SymbolAt::all(file, &self.files[file].new).filter(|(at, _)| !self.origins.contains_key(at)).collect()
    }

    /// Pairs two symbols if neither is paired yet, and tells whether it did.
    fn join(&mut self, old: SymbolAt, new: SymbolAt) -> bool {
        let are_free = !self.destinations.contains_key(&old) && !self.origins.contains_key(&new);
        if are_free {
            self.destinations.insert(old, new);
            self.origins.insert(new, old);
        }
        are_free
    }

    fn name_now(&self, name: &'a str) -> &'a str {
        self.containers.get(name).copied().unwrap_or(name)
    }

    /// An old symbol's names, in containers as they are now called.
    fn names_now(&self, old: &'a Symbol) -> Vec<&'a str> {
        let is_own = |nth| nth + 1 == old.names.len() && old.kind != Kind::Constructor;
        old.names.iter().enumerate().map(|(nth, name)| if is_own(nth) { name } else { self.name_now(name) }).collect()
    }

    /// Whether the signatures differ in more than layout, the symbol's name and the names of renamed types.
    pub fn has_new_signature(&self, old: &'a Symbol, new: &'a Symbol, lang: Lang) -> bool {
        if !new.is_code() || old.is_implied || new.is_implied {
            return false;
        }
        let (before, after) = (tokens(&old.signature, lang), tokens(&new.signature, lang));
        let is_same = |(a, b)| a == b || self.name_now(a) == b || (a, b) == (old.name(), new.name());
        before.len() != after.len() || !before.into_iter().zip(after).all(is_same)
    }

    /// Namesakes, such as overloads, pair by their text first, then by signature, then in order.
    fn match_names(&mut self) {
        for file in 0..self.files.len() {
            for (by_signature, by_text) in [(true, true), (true, false), (false, false)] {
                let detail = |symbol: &'a Symbol| {
                    let signature = by_signature.then_some(symbol.signature.as_str());
                    (symbol.kind.is_type(), signature, by_text.then_some(symbol.own_text))
                };
                let mut waiting = FxHashMap::<_, VecDeque<SymbolAt>>::default();
                for (at, old) in self.unmatched_old(file) {
                    waiting.entry((self.names_now(old), detail(old))).or_default().push_back(at);
                }
                for (at, new) in self.unmatched_new(file) {
                    let key = (new.names.iter().map(String::as_str).collect(), detail(new));
                    if let Some(old) = waiting.get_mut(&key).and_then(VecDeque::pop_front) {
                        self.join(old, at);
                    }
                }
            }
        }
    }

    /// Pairs the symbols that have kept their names in another file, the most similar first.
    fn match_moves(&mut self) {
        let files = self.files;
        let mut waiting = FxHashMap::<_, Vec<SymbolAt>>::default();
        for (at, old) in (0..files.len()).flat_map(|file| self.unmatched_old(file)).filter(|(_, old)| old.is_code()) {
            waiting.entry((self.names_now(old), old.kind, files[at.file].old.lang)).or_default().push(at);
        }
        let mut pairs = Vec::new();
        for (to, new) in (0..files.len()).flat_map(|file| self.unmatched_new(file)) {
            let (new_file, lang) = (&files[to.file], files[to.file].new.lang);
            let key = (new.names.iter().map(String::as_str).collect(), new.kind, lang);
            for &from in waiting.get(&key).into_iter().flatten() {
                let old_file = &files[from.file];
                let similarity = old_file.old.words(self.old(from)).similarity(&new_file.new.words(new));
                let is_one_package =
                    lang.package_is_folder() && folder_of(&old_file.old_path) == folder_of(&new_file.path);
                if similarity >= MOVE_SIMILARITY || is_one_package {
                    pairs.push((Reverse(similarity), from, to));
                }
            }
        }
        pairs.sort();
        for (_, from, to) in pairs {
            self.join(from, to);
        }
    }

    /// Pairs the similar symbols of one kind in one container of a file: either its containers, or its other symbols.
    fn match_renames(&mut self, nth: usize, of_containers: bool) {
        let file = &self.files[nth];
        let olds = with_words(self.unmatched_old(nth), &file.old, of_containers);
        let news = with_words(self.unmatched_new(nth), &file.new, of_containers);
        if olds.len() * news.len() > MAX_PAIRS {
            return;
        }
        let mut pairs = Vec::new();
        for (from, old, old_words) in &olds {
            let (names, place) = (self.names_now(old), lines::follow(&file.edits, old.line));
            for (to, new, new_words) in &news {
                if old.kind != new.kind || !names.iter().rev().skip(1).eq(new.names.iter().rev().skip(1)) {
                    continue;
                }
                let (similarity, is_in_place) = (old_words.similarity(new_words), place.contains(&new.line));
                let is_alike = old_words.pieces() >= MIN_DISTINCTIVE_WORDS && similarity >= RENAME_SIMILARITY;
                if is_alike || is_in_place && similarity >= RENAME_SIMILARITY_IN_PLACE {
                    pairs.push((Reverse(similarity), !is_in_place, *from, *to));
                }
            }
        }
        pairs.sort();
        for (.., from, to) in pairs {
            if self.join(from, to) && of_containers {
                self.containers.insert(self.old(from).name(), file.new.symbols[to.symbol].name());
            }
        }
    }
}

fn with_words<'a>(
    symbols: Vec<(SymbolAt, &'a Symbol)>,
    version: &Version,
    of_containers: bool,
) -> Vec<(SymbolAt, &'a Symbol, Fingerprint)> {
    let wanted = symbols.into_iter().filter(|(_, symbol)| symbol.kind.is_container() == of_containers);
    wanted.map(|(at, symbol)| (at, symbol, version.words(symbol))).collect()
}

/// The words and marks of a signature. A receiver that stands before the name is left out, since callers do not see it.
fn tokens(signature: &str, lang: Lang) -> Vec<&str> {
    let receiver = lang.spec().declarations.receiver_start.and_then(|start| signature.strip_prefix(start));
    let text = receiver.and_then(|receiver| receiver.split_once(')')).map_or(signature, |(_, rest)| rest);
    let pieces = text.split_inclusive(|c| !is_identifier_char(c)).flat_map(|piece| {
        let (word, mark) = piece.split_at(piece.trim_end_matches(|c| !is_identifier_char(c)).len());
        [word, mark.trim()]
    });
    pieces.filter(|token| !token.is_empty()).collect()
}
