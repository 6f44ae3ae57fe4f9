//! Tells which old symbol each new one is: the same, renamed, or moved from another file.

use std::cmp::Reverse;
use std::collections::VecDeque;

use cx_language::Lang;
use cx_record::Kind;
use cx_record::path::folder_of;
use cx_text::words::is_identifier_char;
use rustc_hash::{FxHashMap, FxHashSet};

use super::version::{Symbol, Version};
use super::{Compared, likeness};

/// In percent of words. A symbol that took the very place of another needs less.
const RENAME_LIKENESS: u32 = 80;
const RENAME_LIKENESS_IN_PLACE: u32 = 60;
const MOVE_LIKENESS: u32 = 50;
/// Shorter symbols all look alike.
const MIN_TELLING_WORDS: usize = 8;
const MAX_RENAME_PAIRS: usize = 250_000;

/// A file, and a symbol of one of its versions.
pub type At = (usize, usize);

pub struct Matching<'a> {
    files: &'a [Compared],
    /// The old symbol of each new one.
    pub origins: FxHashMap<At, At>,
    /// The old symbols that live on.
    pub kept: FxHashSet<At>,
    /// The new name of each renamed type or module.
    containers: FxHashMap<&'a str, &'a str>,
}

impl<'a> Matching<'a> {
    pub fn of(files: &'a [Compared]) -> Self {
        let (origins, kept, containers) = Default::default();
        let mut matching = Self { files, origins, kept, containers };
        matching.match_names();
        matching.match_moves();
        matching.match_renames(true);
        // The members of a renamed type have kept their names.
        matching.match_names();
        matching.match_moves();
        matching.match_renames(false);
        matching
    }

    pub fn old(&self, (file, nth): At) -> &'a Symbol {
        &self.files[file].old.symbols[nth]
    }

    fn unmatched_old(&self, file: usize) -> Vec<(At, &'a Symbol)> {
        Self::all(file, &self.files[file].old).filter(|(at, _)| !self.kept.contains(at)).collect()
    }

    fn unmatched_new(&self, file: usize) -> Vec<(At, &'a Symbol)> {
        Self::all(file, &self.files[file].new).filter(|(at, _)| !self.origins.contains_key(at)).collect()
    }

    fn all(file: usize, version: &'a Version) -> impl Iterator<Item = (At, &'a Symbol)> {
        version.symbols.iter().enumerate().map(move |(nth, symbol)| ((file, nth), symbol))
    }

    fn join(&mut self, old: At, new: At) -> bool {
        let are_free = !self.kept.contains(&old) && !self.origins.contains_key(&new);
        if are_free {
            self.kept.insert(old);
            self.origins.insert(new, old);
        }
        are_free
    }

    fn follow(&self, name: &'a str) -> &'a str {
        self.containers.get(name).copied().unwrap_or(name)
    }

    /// An old symbol's names, in containers as they are now called.
    fn names_now(&self, old: &'a Symbol) -> Vec<&'a str> {
        let is_own = |nth| nth + 1 == old.names.len() && old.kind != Kind::Constructor;
        old.names.iter().enumerate().map(|(nth, name)| if is_own(nth) { name } else { self.follow(name) }).collect()
    }

    /// Whether the signatures differ in more than layout, the symbol's name and the names of renamed types.
    pub fn has_new_signature(&self, old: &'a Symbol, new: &'a Symbol, lang: Lang) -> bool {
        let tokens = |symbol: &'a Symbol| {
            let text = symbol.signature.as_str();
            // Callers do not see what a Go method calls its receiver.
            let receiver =
                text.strip_prefix("func (").filter(|_| lang == Lang::Go).and_then(|rest| rest.split_once(')'));
            let text = receiver.map_or(text, |(_, rest)| rest);
            let pieces = text.split_inclusive(|c| !is_identifier_char(c)).flat_map(|piece| {
                let (word, mark) = piece.split_at(piece.trim_end_matches(|c| !is_identifier_char(c)).len());
                [word, mark.trim()]
            });
            pieces.filter(|token| !token.is_empty()).collect::<Vec<_>>()
        };
        let (before, after) = (tokens(old), tokens(new));
        let is_same =
            |(a, b): (&&'a str, &&'a str)| a == b || self.follow(a) == *b || (*a, *b) == (old.name(), new.name());
        new.is_code()
            && !old.is_implied
            && !new.is_implied
            && (before.len() != after.len() || !before.iter().zip(&after).all(is_same))
    }

    /// Namesakes, such as overloads, pair by their text first, then by signature, then in order.
    fn match_names(&mut self) {
        for file in 0..self.files.len() {
            for strictness in [2, 1, 0] {
                let detail = |symbol: &'a Symbol| {
                    let signature = (strictness > 0).then_some(symbol.signature.as_str());
                    (symbol.kind.is_type(), signature, (strictness > 1).then_some(symbol.own_text))
                };
                let mut waiting = FxHashMap::<_, VecDeque<At>>::default();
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

    fn match_moves(&mut self) {
        let files = self.files;
        let mut waiting = FxHashMap::<_, Vec<At>>::default();
        for (at, old) in (0..files.len()).flat_map(|file| self.unmatched_old(file)).filter(|(_, old)| old.is_code()) {
            waiting.entry((self.names_now(old), old.kind, files[at.0].old.lang)).or_default().push(at);
        }
        let mut pairs = Vec::new();
        for (to, new) in (0..files.len()).flat_map(|file| self.unmatched_new(file)) {
            let key = (new.names.iter().map(String::as_str).collect(), new.kind, files[to.0].new.lang);
            for &from in waiting.get(&key).into_iter().flatten() {
                let likeness = likeness(&files[from.0].old.words(self.old(from)), &files[to.0].new.words(new));
                let is_one_package =
                    key.2 == Lang::Go && folder_of(&files[from.0].old_path) == folder_of(&files[to.0].path);
                pairs.extend((likeness >= MOVE_LIKENESS || is_one_package).then_some((Reverse(likeness), from, to)));
            }
        }
        pairs.sort();
        for (_, from, to) in pairs {
            self.join(from, to);
        }
    }

    fn match_renames(&mut self, of_containers: bool) {
        for (nth, file) in self.files.iter().enumerate() {
            let described = |symbols: Vec<(At, &'a Symbol)>, version: &Version| -> Vec<_> {
                let wanted = symbols.into_iter().filter(|(_, symbol)| symbol.kind.is_container() == of_containers);
                wanted.map(|(at, symbol)| (at, symbol, version.words(symbol))).collect()
            };
            let (olds, news) =
                (described(self.unmatched_old(nth), &file.old), described(self.unmatched_new(nth), &file.new));
            if olds.len() * news.len() > MAX_RENAME_PAIRS {
                continue;
            }
            let mut pairs = Vec::new();
            for (from, old, old_words) in &olds {
                let (names, place) = (self.names_now(old), super::lines::follow(&file.edits, old.line));
                for (to, new, new_words) in &news {
                    let owners = new.names.iter().rev().skip(1).map(String::as_str);
                    if old.kind != new.kind || !names.iter().rev().skip(1).copied().eq(owners) {
                        continue;
                    }
                    let is_in_place = place.contains(&new.line);
                    let likeness = likeness(old_words, new_words);
                    let is_telling = old_words.len() >= MIN_TELLING_WORDS && likeness >= RENAME_LIKENESS;
                    if is_telling || is_in_place && likeness >= RENAME_LIKENESS_IN_PLACE {
                        pairs.push((Reverse(likeness), !is_in_place, *from, *to));
                    }
                }
            }
            pairs.sort();
            for (.., from, to) in pairs {
                if self.join(from, to) && of_containers {
                    self.containers.insert(self.old(from).name(), file.new.symbols[to.1].name());
                }
            }
        }
    }
}
