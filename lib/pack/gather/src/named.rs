//! Claims a place for each symbol, path and frame that a task names, and reports what it names in vain.

use std::collections::{BTreeSet, VecDeque};

use cx_locate::{Name, NamedDef};
use cx_note::{GatherNote, Notes};
use cx_rank::gather::GATHER;
use cx_record::Area;
use cx_record::path::name_of;
use cx_resolver::DefRef;
use cx_store::FileId;
use cx_text::{classify, words};
use rustc_hash::FxHashMap;

use crate::pick::{Claim, Gathering, definition, text_at};

const MAX_SYMBOLS: usize = 24;
/// A namesake of a named symbol counts if it is in this many of the best matches.
const FILES_FOR_NAMESAKES: usize = 60;
const MAX_FRAMES: usize = 8;
/// A name that more files use is part of the furniture.
const MAX_USERS: usize = 40;
const MAX_MISSING: usize = 8;

impl Gathering<'_> {
    pub fn named(&self, notes: &mut Notes) -> Vec<Claim> {
        let names = self.evidence.names.iter().filter(|name| name.is_singled_out && !self.task.excludes(name.text));
        let symbols: Vec<_> = names.filter_map(|name| Some((name, self.meant_by(name)?))).take(MAX_SYMBOLS).collect();
        let mut claims = self.named_paths();
        for &(name, def) in &symbols {
            let place = definition(self.index, def, "named in the task");
            claims.push(Claim::on_place(place, self.weight_of_named()).binding());
            claims.extend(self.users_of(name));
            let is_match =
                |file: FileId| self.search.shortlist().iter().take(FILES_FOR_NAMESAKES).any(|it| it.file == file);
            for other in name.defs.iter().filter(|other| other.def.file != def.file && is_match(other.def.file)).take(2)
            {
                let place = definition(self.index, other.def, "named in the task");
                claims.push(Claim::on_place(place, GATHER.claims.namesake * self.weight_of_named()));
            }
        }
        claims.extend(self.joining_calls(&Vec::from_iter(symbols.iter().map(|(_, def)| *def))));
        self.report_missing(notes);
        claims
    }

    /// A report names much in passing, and the model knows what that is worth. A request means what it names.
    pub fn weight_of_named(&self) -> f32 {
        if self.task.is_report { GATHER.claims.named_in_report } else { GATHER.claims.named }
    }

    /// Of namesakes, the one that the task qualifies, or else the one in the best match.
    pub fn meant_by(&self, name: &Name<'_>) -> Option<DefRef> {
        let rank = |named: &NamedDef| self.search.shortlist().iter().position(|it| it.file == named.def.file);
        let is_data = |named: &NamedDef| {
            !named.def.get(self.index).kind.is_type() && !named.def.get(self.index).kind.is_callable()
        };
        // Neither `Cart.java` nor another library's `tls.Config` means a `java` or a `Config` of the workspace.
        let has_other_owner = !name.owners.is_empty() && name.defs.iter().all(|named| !named.is_qualified);
        if has_other_owner && words::parts(name.text).len() == 1 {
            return None;
        }
        let is_alone = name.defs.iter().all(|named| named.def.file == name.defs[0].def.file);
        let credible = name.defs.iter().filter(|named| is_alone || named.is_qualified || rank(named).is_some());
        let best =
            credible.min_by_key(|named| (!named.is_qualified, is_data(named), rank(named).unwrap_or(usize::MAX)))?;
        Some(best.def)
    }

    fn named_paths(&self) -> Vec<Claim> {
        let mentions = self.search.mentions();
        let rank = |file: FileId| self.search.shortlist().iter().position(|it| it.file == file).unwrap_or(usize::MAX);
        let mut claims = Vec::new();
        for mention in mentions.iter().filter(|it| it.line > 0).take(MAX_FRAMES) {
            let offset = self.index.source(mention.file).first_word(mention.line);
            let place = text_at(self.index, mention.file, offset, "a line that the task names");
            claims.push(Claim::on_place(place, self.weight_of_named() * mention.strength).binding());
        }
        for mention in mentions.iter().filter(|it| it.line == 0) {
            let name = name_of(self.index.path(mention.file));
            // A bare name that fits several files means the one that matches best.
            let is_rival = |file: FileId| name_of(self.index.path(file)) == name && rank(file) < rank(mention.file);
            let has_rival = mentions.iter().any(|other| other.strength == mention.strength && is_rival(other.file));
            if !has_rival && !self.task.excludes(name) {
                claims.push(Claim::on_file(mention.file, self.weight_of_named(), "named in the task").binding());
            }
        }
        claims
    }

    /// One who asks about a name wants to see where it is used.
    fn users_of(&self, name: &Name<'_>) -> Vec<Claim> {
        let users = name.users.iter().filter(|&&file| self.index.info(file).area == Area::Source);
        let users: Vec<_> = users.filter(|_| self.task.asks() && !self.task.is_brief()).collect();
        let weight = GATHER.claims.user * name.weight.min(2.0) / (users.len() as f32).sqrt();
        let claim = |&&file: &&FileId| Claim::on_file(file, weight, format!("has the name {}", name.text));
        users.iter().filter(|_| users.len() <= MAX_USERS).map(claim).collect()
    }

    /// The functions on the shortest way down from one named definition to another, or to a member of another.
    fn joining_calls(&self, named: &[DefRef]) -> Vec<Claim> {
        let index = self.index;
        let is_part_of = |def: DefRef, whole: DefRef| {
            def == whole || index.outline(def.file).owner_name(def.id) == whole.name(index)
        };
        let mut claims = Vec::new();
        for &start in named {
            let edges = &self.evidence.calls.edges;
            let mut open = VecDeque::from_iter(edges.keys().copied().filter(|&def| is_part_of(def, start)));
            let mut callers = FxHashMap::from_iter(open.iter().map(|&def| (def, None)));
            let mut goals = BTreeSet::from_iter(named.iter().copied().filter(|&goal| !is_part_of(goal, start)));
            while let Some(def) = open.pop_front() {
                if let Some(&goal) = goals.iter().find(|&&goal| is_part_of(def, goal)) {
                    goals.remove(&goal);
                    let why = format!("leads from {} to {}", start.name(index), goal.name(index));
                    let steps =
                        std::iter::successors(Some(def), |step| callers[step]).filter(|step| !named.contains(step));
                    claims.extend(
                        steps.map(|step| {
                            Claim::on_place(definition(index, step, &why), self.weight_of_named()).binding()
                        }),
                    );
                }
                for &callee in edges.get(&def).into_iter().flatten() {
                    callers.entry(callee).or_insert_with(|| {
                        open.push_back(callee);
                        Some(def)
                    });
                }
            }
        }
        claims
    }

    /// Tells of the names and paths in the task's sentences that no file has.
    fn report_missing(&self, notes: &mut Notes) {
        let index = self.index;
        let is_nowhere = |text: &str| words::terms(text).pop().is_some_and(|term| !index.has_search_term(&term));
        let unknown = self
            .evidence
            .names
            .iter()
            .filter(|name| name.is_singled_out && name.defs.is_empty() && name.users.is_empty());
        let mut missing = self.missing_paths();
        for name in unknown.map(|name| name.text).filter(|name| is_nowhere(name)) {
            if !missing.iter().any(|path| path.contains(name)) {
                missing.push(name);
            }
        }
        if !missing.is_empty() {
            let more = missing.len().saturating_sub(MAX_MISSING);
            let names = missing.into_iter().take(MAX_MISSING).map(str::to_owned).collect();
            notes.warn(GatherNote::NotInWorkspace { names, more });
        }
    }

    fn missing_paths(&self) -> Vec<&str> {
        let is_found = |path: &str| {
            let name = name_of(path);
            self.search.mentions().iter().any(|it| name_of(self.index.path(it.file)) == name)
                || self.index.files().any(|file| self.index.path(file).ends_with(path.trim_start_matches("./")))
        };
        let is_file = |word: &&str| word.contains('/') && classify::lang_of(word, "").is_known();
        let mut paths: Vec<_> = self.written_paths(false).filter(is_file).filter(|path| !is_found(path)).collect();
        paths
            .extend(self.written_paths(false).filter(|word| word.ends_with('/') && self.folders_like(word).is_empty()));
        paths.dedup();
        paths
    }
}
