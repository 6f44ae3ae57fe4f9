//! One definition in the index.

use cx_facts::{Def, DefId, Flags};
use cx_record::Area;
use cx_store::{FileId, Index};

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
        let mut ids = index.defs_named(file, name).to_vec();
        ids.sort_unstable();
        ids.into_iter().map(move |id| Self { file, id }).filter(|def| def.get(index).is_symbol())
    }
}

/// The file's area, but `test` inside a test that lives among the source.
pub fn area_at(index: &Index, file: FileId, within: Option<DefId>) -> Area {
    let area = index.info(file).area;
    let is_test = area == Area::Source && within.is_some_and(|id| index.outline(file).inherits(id, Flags::TEST));
    if is_test { Area::Test } else { area }
}
