//! What each kind of task needs besides the files that match it.

use cx_navigate::{
    Dependencies, Neighbour, Place, ReferenceOptions, Target, definition_record, definitions_at, implementations,
    neighbours, references, supertypes,
};
use cx_note::Notes;
use cx_record::{Area, Kind, Purpose, Record, count_of};
use cx_resolver::DefRef;
use cx_store::{FileId, Found, Index, Selection};
use cx_text::words;
use rayon::prelude::*;

use super::{Gathering, Pick, TaskKind, whole_file};
use cx_related::{self as related, Reach, Relation};

/// The claim of what must be there, above any chance.
const ESSENTIAL: f32 = 2.0;
/// How many of the best definitions are followed.
const LEADING: usize = 2;
const LEADS_FOR_TYPES: usize = 50;
const MAX_TARGETS: usize = 4;
/// Of the definitions that share a bare name, those in the likeliest files are taken.
const MAX_NAMESAKES: usize = 3;
const MAX_CHANGED: usize = 12;
const MAX_LINKS: usize = 4;
/// A link that seldom means a change is still worth reading.
const MIN_LINK: f32 = 0.03;
/// Words between a verb and the name that it acts on.
const FILLERS: [&str; 14] = [
    "the",
    "a",
    "unused",
    "deprecated",
    "function",
    "method",
    "class",
    "type",
    "struct",
    "field",
    "interface",
    "variable",
    "constant",
    "of",
];

impl Gathering<'_> {
    pub(super) fn needs(&self, matches: &[Pick], notes: &mut Notes) -> Vec<Pick> {
        let in_source = |pick: &&Pick| pick.found.record.area == Some(Area::Source);
        let leading: Vec<_> =
            matches.iter().filter(in_source).filter_map(|pick| Some((pick.def?, pick.claim))).take(LEADING).collect();
        let files: Vec<_> = matches.iter().map(|pick| pick.found.file).collect();
        let each = |follow: &(dyn Fn(DefRef, f32) -> Vec<Pick> + Sync)| -> Vec<Pick> {
            leading.par_iter().flat_map_iter(|&(def, claim)| follow(def, claim)).collect()
        };
        let (mut picks, links) = rayon::join(
            || match self.task.kind {
                TaskKind::Understand => each(&|def, claim| {
                    [self.callers(def, 0.3 * claim, 3, &files), self.interfaces(def, 0.3 * claim)]
                        .into_iter()
                        .flatten()
                        .collect()
                }),
                TaskKind::Fix => each(&|def, claim| self.callers(def, 0.15 * claim, 2, &files))
                    .into_iter()
                    .chain(self.frames())
                    .collect(),
                TaskKind::Refactor => self.every_use(&files, notes),
                TaskKind::Feature => {
                    leading.first().map(|&(def, claim)| self.pattern(def, 0.12 * claim, &files)).unwrap_or_default()
                }
                TaskKind::Review if self.task.change.is_empty() => {
                    each(&|def, claim| self.callers(def, 0.2 * claim, 1, &files))
                }
                TaskKind::Review => self.around_change(),
            },
            || self.links(matches),
        );
        picks.extend(links);
        picks
    }

    /// The callers of `def`, theirs, and so on up. Tests count at the first step only.
    fn callers(&self, def: DefRef, claim: f32, depth: u32, preferred: &[FileId]) -> Vec<Pick> {
        let (mut picks, mut frontier, mut seen) = (Vec::new(), vec![def], vec![def]);
        let wants_tests = self.task.kind != TaskKind::Understand;
        for step in 1..=depth {
            let count = if step == 1 { 3 } else { 1 };
            let uses: Vec<_> =
                frontier.par_iter().flat_map_iter(|&def| neighbours(self.index, def, count, preferred)).collect();
            frontier.clear();
            for Neighbour { mut found, within } in uses {
                let is_test = found.record.area == Some(Area::Test);
                if is_test && (step > 1 || !wants_tests) {
                    continue;
                }
                let caller =
                    within.filter(|def| !is_test && def.get(self.index).kind.is_callable() && !seen.contains(def));
                frontier.extend(caller);
                seen.extend(caller);
                (found.record.depth, found.record.why) = (Some(step), format!("uses {}", found.record.name));
                picks.push(Pick::new(claim / step as f32, Purpose::Caller, found));
            }
        }
        picks
    }

    /// What `def` implements, what implements it, and the types in its signature.
    fn interfaces(&self, def: DefRef, claim: f32) -> Vec<Pick> {
        let (index, found, target) = (self.index, def.get(self.index), [target_of(self.index, def)]);
        let above = supertypes(index, &target, &mut Notes::default());
        let is_abstract =
            matches!(found.kind, Kind::Interface | Kind::Trait) || found.flags.has(cx_facts::Flags::DECLARATION);
        let below = if is_abstract { implementations(index, &target, &mut Notes::default()) } else { Vec::new() };
        let used = Dependencies::new(index).of(def, |name| name.starts_with(char::is_uppercase));
        let types =
            used.into_iter().filter(|(used, at)| used.get(index).kind.is_type() && (*at < found.body || is_abstract));
        // A clock or a logger is in many signatures, and explains nothing.
        let types =
            types.filter(|(used, _)| self.search.leads().take(LEADS_FOR_TYPES).any(|lead| lead.file == used.file));
        let types: Vec<_> =
            types.map(|(def, _)| Found { file: def.file, record: definition_record(index, def) }).collect();
        let name = def.name(index);
        let groups = [
            (above, format!("above {name}")),
            (below, format!("implements {name}")),
            (types, format!("in the signature of {name}")),
        ];
        let picks = groups.into_iter().flat_map(|(group, why)| {
            let in_source = group.into_iter().filter(|found| found.record.area == Some(Area::Source)).take(4);
            in_source.map(move |Found { file, record }| Found { file, record: Record { why: why.clone(), ..record } })
        });
        picks.map(|found| Pick::new(claim, Purpose::Read, found)).collect()
    }

    /// Each line that a stack trace names.
    fn frames(&self) -> Vec<Pick> {
        let frame = |mention: &cx_search::sem::Mention| {
            let (file, at) = (mention.file, self.index.source(mention.file).first_word(mention.line));
            let record = cx_navigate::place_record(self.index, file, at, cx_record::Role::Text);
            let found = Found { file, record: Record { why: "a line that the task names".to_owned(), ..record } };
            Pick::new(
                0.9 * mention.strength,
                if mention.strength >= 1.0 { Purpose::Edit } else { Purpose::Caller },
                found,
            )
        };
        self.search.mentions().iter().filter(|mention| mention.line > 0).map(frame).collect()
    }

    /// The definitions that the task names, with their families and all uses.
    fn every_use(&self, likeliest: &[FileId], notes: &mut Notes) -> Vec<Pick> {
        let index = self.index;
        let mut targets = Vec::new();
        for name in names_to_change(self.task.text) {
            let Ok(target) = Target::symbol(name) else { continue };
            let mut defs = definitions_at(index, &target, &mut Notes::default());
            defs.retain(|def| index.info(def.file).area != Area::Vendored && def.get(index).kind != Kind::Module);
            if defs.len() > MAX_NAMESAKES {
                notes.warn(format!(
                    "{name} has {} definitions, and only the likeliest are followed; qualify it",
                    defs.len()
                ));
                defs.retain(|def| likeliest.contains(&def.file));
                defs.sort_by_key(|def| likeliest.iter().position(|file| *file == def.file));
            }
            targets.extend(defs.into_iter().take(MAX_NAMESAKES).map(|def| target_of(index, def)));
        }
        if targets.is_empty() {
            notes.remark("no definition is named in the task, so no uses are listed; name one as Type.method");
            return Vec::new();
        }
        let (options, mut said) = (ReferenceOptions { family: true, ..ReferenceOptions::default() }, Notes::default());
        let found = references(index, &targets, Vec::new(), options, &Selection::default(), &mut said);
        let names = std::collections::BTreeSet::from_iter(found.iter().map(|found| found.record.name.as_str()));
        let names = Vec::from_iter(names.into_iter().take(MAX_TARGETS)).join(", ");
        notes.remark(format!(
            "{} of {names}; `cx-refs --all` adds comments and strings",
            count_of(found.len(), "place")
        ));
        found.into_iter().map(|found| Pick::new(ESSENTIAL, Purpose::Edit, found)).collect()
    }

    /// The best example of the same sort as the file of `def`, or else the definition most like it.
    fn pattern(&self, def: DefRef, claim: f32, matches: &[FileId]) -> Vec<Pick> {
        let index = self.index;
        let why = format!("built like {}", cx_record::path::name_of(index.path(def.file)));
        let mut example = cx_pattern::example_for(index, def.file);
        example.retain(|file| !matches.iter().take(3).any(|best| best == file));
        let pick = |(nth, file): (usize, FileId)| {
            let passages = Some(self.search.passages(file, 4, &[]));
            let (_, record) = self.search.best_place(file)?;
            let found = Found { file, record: Record { passages, why: why.clone(), ..record } };
            Some(Pick::new(claim / (1 + nth) as f32, Purpose::Pattern, found))
        };
        example.into_iter().take(3).enumerate().filter_map(pick).collect()
    }

    /// For a review: what changed, and who uses it.
    fn around_change(&self) -> Vec<Pick> {
        let (index, change) = (self.index, &self.task.change);
        let files: Vec<_> = change.iter().map(|found| found.file).collect();
        let def_of = |Found { file, record }: &Found| {
            let id = index.facts(*file).def_at(index.source(*file).offset(record.line, record.col))?;
            (record.area == Some(Area::Source)).then_some(DefRef { file: *file, id })
        };
        let defs: Vec<_> = change.iter().filter_map(def_of).take(MAX_CHANGED).collect();
        let users = defs.par_iter().flat_map_iter(|&def| self.callers(def, 0.3, 1, &files));
        let mut picks: Vec<_> = change.iter().map(|found| Pick::new(ESSENTIAL, Purpose::Read, found.clone())).collect();
        picks.par_extend(users);
        picks
    }

    /// What is tied to the best files by more than words: a migration, a listener, a wrapper, the nearest guide.
    fn links(&self, matches: &[Pick]) -> Vec<Pick> {
        let Some(best) = matches.iter().find(|pick| pick.found.record.area == Some(Area::Source)) else {
            return Vec::new();
        };
        let is_link = |relation| {
            use Relation::*;
            matches!(relation, Header | Source | Origin | Wrapper | Mention)
                || relation == Guide && self.task.kind != TaskKind::Fix
        };
        let mut found =
            related::of(self.index, self.history, &[best.found.file], Reach::Likeliest, &mut Notes::default());
        found.retain(|it| is_link(it.relation) && matches.iter().all(|pick| pick.found.file != it.file));
        let pick = |related: related::Related| {
            let (file, why) = (related.file, related.why.as_str());
            let at = |offset| {
                let record = cx_navigate::place_record(self.index, file, offset, cx_record::Role::Text);
                Found { file, record: Record { why: why.to_owned(), ..record } }
            };
            let mut found = related.offset.map_or_else(|| whole_file(self.index, file, why), at);
            found.record.relation = Some(related.relation.into());
            Pick::new(best.claim * related.score.max(MIN_LINK), Purpose::Background, found)
        };
        found.into_iter().take(MAX_LINKS).map(pick).collect()
    }
}

fn target_of(index: &Index, def: DefRef) -> Target {
    let (line, col) = index.source(def.file).position(def.get(index).at);
    Target::Place(Place { file: def.file, line, col, name: String::new() })
}

/// The words of a task's first sentence that are written as code, and the object of its verb. What follows "to" or
/// "with" is the new name, unless something is being added to it.
fn names_to_change(task: &str) -> Vec<&str> {
    let sentence = task.trim().lines().next().unwrap_or_default().split(". ").next().unwrap_or_default();
    let all: Vec<_> = sentence.split_whitespace().take(16).skip_while(|word| word.ends_with(':')).collect();
    let opens_with =
        |verbs: &[&str]| all.first().is_some_and(|first| verbs.iter().any(|verb| verb.eq_ignore_ascii_case(first)));
    let (adds, renames) = (opens_with(&["add"]), opens_with(&["rename", "inline"]));
    let old = all.iter().take_while(|word| adds || !["to", "with", "into", "as", "->"].contains(word));
    let mut names = Vec::new();
    let mut is_object = false;
    for (nth, word) in old.enumerate() {
        let name = word.trim_matches(|c| !words::is_identifier_char(c));
        let name = name.split('(').next().unwrap_or(name);
        let is_path = name.contains('/') || cx_text::classify::lang_of(name, "") != cx_language::Lang::Text;
        let is_written_as_code = word.contains(['`', '(']) && !word.starts_with('(')
            || name.contains(['.', ':', '#'])
            || words::parts(name).len() > 1
            || nth > 0 && all.len() <= 5 && name.starts_with(char::is_uppercase);
        let is_filler = FILLERS.contains(&name);
        if !name.is_empty() && !is_path && (is_written_as_code || is_object && !is_filler) && !names.contains(&name) {
            names.push(name);
        }
        is_object = nth == 0 && renames || is_object && is_filler;
    }
    names.truncate(MAX_TARGETS);
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_names_are_the_ones_to_change() {
        for (task, names) in [
            ("rename Foo.bar to Foo.baz", "Foo.bar"),
            ("rename the function reserve to hold", "reserve"),
            ("refactor: replace `open()` and io::Read with maxSize", "open io::Read"),
            ("add a parameter to Store.Get", "Store.Get"),
            ("move helpers out of util.go", ""),
        ] {
            assert_eq!(names_to_change(task).join(" "), names, "{task}");
        }
    }
}
