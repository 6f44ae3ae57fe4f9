//! Turns the steps of a plan into rows.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use cx_facts::Flags;
use cx_record::path::{ancestors, is_within, name_of};
use cx_record::{Area, Word, count_of};
use cx_resolver::DefRef;
use cx_store::{Index, Selection};
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Step;
use super::signatures::{self, Detail, listed};
use super::survey::Survey;
use super::tree::{Node, Tree};
use super::{Map, MapRow, purpose};
use cx_outline::visible_definitions;

const MAX_KEY_NAMES: usize = 3;
const MAX_USES: usize = 4;
const MAX_FOLDERS: usize = 6;
/// No definition prints in fewer tokens.
const MIN_DEFINITION_TOKENS: usize = 2;

pub struct Renderer<'a> {
    index: &'a Index,
    survey: &'a Survey,
    tree: &'a Tree,
    selection: &'a Selection,
    /// For each node, how many files outside it use it.
    used_by: Vec<usize>,
    /// The nodes of each name.
    namesakes: FxHashMap<&'a str, Vec<usize>>,
    folder_rows: RefCell<FxHashMap<usize, MapRow>>,
    file_rows: RefCell<FxHashMap<(usize, Detail), MapRow>>,
}

impl<'a> Renderer<'a> {
    pub fn new(index: &'a Index, survey: &'a Survey, tree: &'a Tree, selection: &'a Selection) -> Self {
        let (mut used_by, mut last_user) = (vec![0; tree.nodes.len()], vec![usize::MAX; tree.nodes.len()]);
        for (user, entry) in survey.entries.iter().enumerate() {
            for id in entry.uses.iter().flat_map(|&used| tree.lineage(tree.homes[used])) {
                let is_new = std::mem::replace(&mut last_user[id], user) != user;
                used_by[id] += usize::from(is_new && !tree.nodes[id].entries.contains(&user));
            }
        }
        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        tree.nodes.iter().enumerate().for_each(|(id, node)| namesakes.entry(name_of(&node.path)).or_default().push(id));
        let (folder_rows, file_rows) = Default::default();
        Self { index, survey, tree, selection, used_by, namesakes, folder_rows, file_rows }
    }

    /// Every file's whole interface, unless there is none or it is sure to exceed `tokens`.
    pub fn whole(&self, tokens: usize) -> Option<Map> {
        let (entries, mut order, mut least) = (&self.survey.entries, Vec::new(), 0);
        let is_filtered = self.selection.row_rejection(Some(Area::Source), None, None).is_some();
        for (at, entry) in entries.iter().enumerate() {
            let outline = self.index.outline(entry.file);
            let count = visible_definitions(outline).count();
            least += MIN_DEFINITION_TOKENS * if is_filtered { count.min(1) } else { count };
            if least > tokens {
                return None;
            }
            order.extend((count > 0 || !outline.imports.is_empty()).then_some(at));
        }
        order.sort_by(|&one, &other| entries[other].rank.total_cmp(&entries[one].rank));
        let rows: Vec<_> = order.into_iter().map(|at| self.file(at, Detail::All)).collect();
        let plain = entries.len() - rows.len();
        let cuts =
            Vec::from_iter((plain > 0).then(|| format!("{} without definitions left out", count_of(plain, "file"))));
        (!rows.is_empty()).then_some(Map { rows, cuts })
    }

    /// The outline in the order of its paths, then the files, best first.
    pub fn map(&self, steps: &[Step]) -> Map {
        let (mut folders, mut files, mut details) = (Vec::new(), Vec::new(), FxHashMap::default());
        for step in steps {
            match *step {
                Step::Folder(id) => folders.push(id),
                Step::File(at, detail) => files.extend(details.insert(at, detail).is_none().then_some(at)),
            }
        }
        folders.sort_by_key(|&id| (self.tree.nodes[id].entries.start, id));
        let shown: FxHashSet<_> = folders.iter().copied().collect();
        let folder_rows = folders.iter().map(|&id| MapRow { folders: self.hidden(id, &shown), ..self.folder(id) });
        let rows = folder_rows.chain(files.iter().map(|at| self.file(*at, details[at]))).collect();
        let cut = format!(
            "{} and {} of {}; +N is what a list leaves out. For more, raise --tokens, or give a folder or --focus",
            count_of(folders.len(), "folder"),
            files.len(),
            count_of(self.survey.entries.len(), "file"),
        );
        Map { rows, cuts: vec![cut] }
    }

    fn file(&self, at: usize, detail: Detail) -> MapRow {
        let entry = &self.survey.entries[at];
        let make = || MapRow {
            path: entry.path.clone(),
            kind: "file",
            files: 1,
            lines: entry.lines.into(),
            used_by: entry.users.len(),
            about: if entry.is_core { purpose::of_file(self.index, entry.file) } else { String::new() },
            defines: signatures::of(self.index, self.survey, self.selection, entry.file, detail),
            uses: if detail == Detail::Glance { String::new() } else { self.used_by_file(at, detail) },
            folders: String::new(),
        };
        self.file_rows.borrow_mut().entry((at, detail)).or_insert_with(make).clone()
    }

    /// Files of its own folder by name, and the others by their part.
    fn used_by_file(&self, at: usize, detail: Detail) -> String {
        let (entries, tree) = (&self.survey.entries, self.tree);
        let mut used = entries[at].uses.clone();
        used.sort_by(|&one, &other| entries[other].rank.total_cmp(&entries[one].rank));
        let name = |used: usize| match tree.part_with(used, tree.homes[at]) {
            Some(part) => self.label(part).to_owned(),
            None => name_of(&entries[used].path).to_owned(),
        };
        let mut seen = FxHashSet::default();
        let names: Vec<_> = used.into_iter().map(name).filter(|name| seen.insert(name.clone())).collect();
        listed(&names, if detail == Detail::All { usize::MAX } else { MAX_USES }, ", ")
    }

    fn folder(&self, id: usize) -> MapRow {
        let node = &self.tree.nodes[id];
        let make = || {
            let all = &self.survey.entries[node.entries.clone()];
            let counted = || all.iter().filter(|entry| entry.is_core || !node.has_core);
            let is_aside = counted().all(|entry| entry.is_sideline) && self.tree.nodes[0].weight > 10.0 * node.weight;
            let has_details = node.has_core && !is_aside && (!node.is_shelf || node.children.is_empty());
            let areas = Area::ALL.iter().map(|area| (all.iter().filter(|entry| entry.area == *area).count(), area));
            MapRow {
                path: if node.path.is_empty() { ".".to_owned() } else { node.path.clone() },
                kind: "folder",
                files: counted().count(),
                lines: counted().map(|entry| u64::from(entry.lines)).sum(),
                used_by: if has_details { self.used_by[id] } else { 0 },
                about: match areas.max().filter(|_| !node.has_core) {
                    Some((_, area)) => format!("({area})"),
                    None => purpose::of_folder(self.index, self.survey, node),
                },
                defines: if has_details { self.key_names(id) } else { String::new() },
                uses: if has_details { self.used_by_folder(id) } else { String::new() },
                folders: String::new(),
            }
        };
        self.folder_rows.borrow_mut().entry(id).or_insert_with(make).clone()
    }

    /// The subfolders with code that have no row.
    fn hidden(&self, id: usize, shown: &FxHashSet<usize>) -> String {
        let nodes = &self.tree.nodes;
        let hidden = nodes[id].children.iter().filter(|child| !shown.contains(child)).map(|&child| &nodes[child]);
        let name = |child: &Node| {
            let base = ancestors(&nodes[id].inner).find(|folder| is_within(&child.path, folder))?;
            Some(format!("{}/", child.path[base.len()..].split('/').find(|name| !name.is_empty())?))
        };
        let names: Vec<_> = hidden.filter(|child| child.has_core).filter_map(name).collect();
        listed(&names, if nodes[id].is_shelf { 3 * MAX_FOLDERS } else { MAX_FOLDERS }, " ")
    }

    /// The parts that most of its files use. One that everything uses says less.
    fn used_by_folder(&self, id: usize) -> String {
        let (tree, range) = (self.tree, self.tree.nodes[id].entries.clone());
        let mut users = BTreeMap::<usize, (usize, usize)>::new();
        // A stray script says little about what the folder builds on.
        let is_mixed = self.survey.entries[range.clone()].iter().any(|entry| entry.is_core && !entry.is_sideline);
        for user in range.clone().filter(|&user| !is_mixed || !self.survey.entries[user].is_sideline) {
            let outside = self.survey.entries[user].uses.iter().filter(|used| !range.contains(used));
            for part in outside.filter_map(|&used| tree.part_with(used, id)).filter(|&part| tree.nodes[part].has_core) {
                let (count, last) = users.entry(part).or_insert((0, usize::MAX));
                *count += usize::from(std::mem::replace(last, user) != user);
            }
        }
        let worth = |(part, (count, _)): (usize, (usize, usize))| {
            (part, count as f64 / (self.used_by[part] as f64 + 50.0).powf(0.4))
        };
        let mut parts: Vec<_> = users.into_iter().map(worth).collect();
        parts.sort_by(|one, other| other.1.total_cmp(&one.1));
        listed(&Vec::from_iter(parts.into_iter().map(|(part, _)| self.label(part))), MAX_USES, ", ")
    }

    /// The end of a node's path, as long as tells it from namesakes of some weight.
    fn label(&self, id: usize) -> &'a str {
        let (nodes, path) = (&self.tree.nodes, self.tree.nodes[id].path.as_str());
        let rivals = self.namesakes[name_of(path)].iter().filter(|&&other| other != id);
        let rivals: Vec<_> = rivals.filter(|&&other| nodes[other].weight >= nodes[id].weight / 3.0).collect();
        let mut ends = path.rmatch_indices('/').map(|(at, _)| &path[at..]);
        ends.find(|end| !rivals.iter().any(|&&other| nodes[other].path.ends_with(end))).map_or(path, |end| &end[1..])
    }

    /// The types that are most used, largest and nearest to the top of a folder; functions where it has few.
    fn key_names(&self, id: usize) -> String {
        let node = &self.tree.nodes[id];
        let mut scored: Vec<_> =
            node.entries.clone().flat_map(|at| self.scored_names(at, &node.entries, &node.inner, &node.path)).collect();
        scored.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut seen = FxHashSet::default();
        let names = scored.into_iter().map(|(name, _)| name).filter(|name| seen.insert(*name));
        Vec::from_iter(names.take(MAX_KEY_NAMES)).join(", ")
    }

    fn scored_names(&self, at: usize, range: &Range<usize>, inner: &str, path: &str) -> Vec<(&'a str, f64)> {
        let entry = &self.survey.entries[at];
        if !entry.is_core {
            return Vec::new();
        }
        let outline = self.index.outline(entry.file);
        let depth = entry.path.matches('/').count().abs_diff(ancestors(inner).count() - 1);
        let mut members = FxHashMap::<_, usize>::default();
        for (id, def) in outline.defs() {
            *members.entry(outline.owner_of(id)).or_default() += if def.kind.is_callable() { 3 } else { 1 };
        }
        let topic = name_of(path).replace(['-', '_'], "").to_lowercase();
        let score = |(id, def): (_, &'a cx_facts::Def)| {
            let is_top = def.parent.is_none_or(|parent| outline.def(parent).kind == cx_record::Kind::Module);
            let is_function = def.kind == cx_record::Kind::Function;
            if !def.is_symbol()
                || !is_top
                || !(def.kind.is_type() || is_function)
                || outline.inherits(id, Flags::TEST | Flags::LOCAL)
            {
                return None;
            }
            let users = self.survey.def_users.get(&DefRef { file: entry.file, id }).map_or(&[][..], Vec::as_slice);
            let outside = users.iter().filter(|user| !range.contains(user)).count();
            let (name, size) = (outline.name(def.name), members.get(&def.name).copied().unwrap_or(0));
            let mut score = (1.0 + (users.len() + outside) as f64).powf(0.7) * (2.0 + size.min(150) as f64).sqrt();
            score *= 0.7f64.powi(depth as i32) * if is_function { 0.3 } else { 1.0 };
            score *= if def.flags.has(Flags::PUBLIC) && !entry.is_sideline { 1.0 } else { 0.3 };
            score *= if name.to_lowercase() == topic { 3.0 } else { 1.0 };
            Some((name, score))
        };
        outline.defs().filter_map(score).collect()
    }
}
