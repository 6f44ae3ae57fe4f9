//! One definition in the index.

use std::collections::BTreeSet;

use cx_facts::{Def, DefId, Flags, NameId};
use cx_language::Lang;
use cx_record::{Area, Kind};
use cx_store::{Field, FileId, Index, Part};

/// So few are sooner scanned than sorted by name.
const MAX_SCANNED_DEFINITIONS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefRef {
    pub file: FileId,
    pub id: DefId,
}

impl DefRef {
    pub fn get(self, index: &Index) -> &Def {
        index.outline(self.file).def(self.id)
    }

    pub fn name(self, index: &Index) -> &str {
        index.outline(self.file).name(self.get(index).name)
    }

    /// The definitions in `file` that are called `name`.
    pub fn named<'a>(index: &'a Index, file: FileId, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        let outline = index.outline(file);
        let mut ids = if outline.defs.len() <= MAX_SCANNED_DEFINITIONS {
            let wanted = outline.names.position(name);
            Vec::from_iter(outline.defs().filter(|(_, def)| Some(def.name.index()) == wanted).map(|(id, _)| id))
        } else {
            index.defs_named(file, name).to_vec()
        };
        ids.sort_unstable();
        ids.into_iter().map(move |id| Self { file, id }).filter(|def| def.get(index).is_symbol())
    }

    /// The definitions in the files of one language that are called `name`.
    pub fn named_in<'a>(index: &'a Index, lang: Lang, name: &'a str) -> impl Iterator<Item = Self> + use<'a> {
        Self::named_among(index, name, move |other| other == lang)
    }

    /// The definitions that are called `name`, in the files whose language `is_wanted`.
    pub fn named_among<'a, F: Fn(Lang) -> bool>(
        index: &'a Index,
        name: &'a str,
        is_wanted: F,
    ) -> impl Iterator<Item = Self> + use<'a, F> {
        let mut files = index.files_with(Field::Defined, name);
        files.retain(|&file| is_wanted(index.info(file).code));
        index.will_read(files.iter().copied(), &[Part::Outline]);
        files.into_iter().flat_map(move |file| Self::named(index, file, name))
    }

    /// The definitions in any file that are called `name`.
    pub fn all_named<'a>(index: &'a Index, name: &'a str) -> impl Iterator<Item = Self> + use<'a> {
        Self::named_among(index, name, |_| true)
    }
}

/// The file's area, but `test` inside a test that lives among the source.
pub fn area_at(index: &Index, file: FileId, within: Option<DefId>) -> Area {
    let area = index.info(file).area;
    let is_test = area == Area::Source && within.is_some_and(|id| index.outline(file).inherits(id, Flags::TEST));
    if is_test { Area::Test } else { area }
}

/// A definition that nobody looks up by name while there is another: one inside a function, a key or a heading.
pub fn is_minor(index: &Index, def: DefRef) -> bool {
    let outline = index.outline(def.file);
    let found = def.get(index);
    let in_literal =
        found.flags.has(Flags::IMPLIED) && found.parent.is_some_and(|parent| outline.def(parent).name == NameId::NONE);
    outline.inherits(def.id, Flags::LOCAL)
        || in_literal && found.kind == Kind::Field
        || matches!(found.kind, Kind::Key | Kind::Section)
}

/// A definition, and how many steps away it is.
pub type Relative = (DefRef, u32);

/// Everything that `next` leads to from `start`, nearest first.
pub fn reachable(start: DefRef, mut next: impl FnMut(DefRef) -> Vec<DefRef>) -> Vec<Relative> {
    let mut found = vec![(start, 0)];
    let mut seen = BTreeSet::from([start]);
    let mut done = 0;
    while let Some(&(def, depth)) = found.get(done) {
        found.extend(next(def).into_iter().filter(|other| seen.insert(*other)).map(|other| (other, depth + 1)));
        done += 1;
    }
    found.split_off(1)
}

/// Whether a definition is a member of a type or function, and not of a module.
pub fn has_owner(index: &Index, def: DefRef) -> bool {
    let found = def.get(index);
    found.owner != NameId::NONE || found.parent.is_some_and(|id| index.outline(def.file).def(id).kind != Kind::Module)
}
