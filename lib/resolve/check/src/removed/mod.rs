//! A name that a change has taken from its place.

mod generated;
mod reading;

use cx_facts::Flags;
use cx_language::conventions::files;
use cx_language::conventions::keywords::Modifier;
use cx_language::{Lang, Visibility};
use cx_record::Kind;
use cx_record::path::{folder_of, is_within, name_of, stem_of};
use cx_resolver::arguments::signature::{self, Signature};
use cx_resolver::{DefRef, symbol};
use cx_store::{FileId, Index};
use cx_text::{classify, words};

use crate::leftover::Cause;
use crate::names::{last_name, owner_name};
use crate::paths::OldPath;

/// How many of the files beside a deleted one are asked for their package.
const MAX_NEIGHBOURS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Deleted,
    /// With the definition that it has become.
    Renamed(DefRef),
    /// It still exists, but not where its users look for it.
    Moved,
    /// A file neither imports it nor passes it on any more.
    Unimported,
}

impl Fate {
    /// What is still defined has other uses that are right, so a use is left only if it leads to the old place.
    pub fn still_exists(&self) -> bool {
        matches!(self, Self::Moved | Self::Unimported)
    }
}

#[derive(Clone)]
pub struct Removed {
    pub name: String,
    pub kind: Option<Kind>,
    /// The type or module that held it; empty at the top level.
    pub owner: String,
    pub fate: Fate,
    pub home: OldPath,
    pub lang: Lang,
    pub signature: Option<Signature>,
    /// Whether it stood in for a method of a supertype, which now takes its calls.
    pub overrode: bool,
    pub was_prototype: bool,
    /// Whether only its own file could see it.
    pub is_local: bool,
    /// The definitions of the same name that are still there.
    pub namesakes: Vec<DefRef>,
    /// The type or module that held it, or else all that are called so. Empty if it went too, or was none.
    pub owners: Vec<DefRef>,
    /// If so, whatever is left names the owner too.
    pub went_with_owner: bool,
    pub cause: Cause,
}

impl Removed {
    pub fn was(&self, kind: Kind) -> bool {
        self.kind == Some(kind)
    }

    pub fn was_in(&self, file: FileId) -> bool {
        self.home.file == Some(file)
    }

    /// Whether it belonged to a type, as opposed to a file, package or namespace.
    pub fn is_member(&self, index: &Index) -> bool {
        let has_type = self.owners.iter().any(|owner| owner.get(index).kind.is_type());
        has_type || matches!(self.kind, Some(Kind::Method | Kind::Field | Kind::Variant | Kind::Constructor))
    }

    /// Whether it was a member of a literal, which has no type that could tell where it is used.
    pub fn is_key(&self, index: &Index) -> bool {
        self.owners.is_empty() && self.is_member(index) && self.lang.spec().members.may_be_literal_keys
    }

    /// Whether the name has several words, and so is seldom met by chance.
    pub fn is_distinctive(&self) -> bool {
        words::parts(self.name.trim_matches(|c| !words::is_identifier_char(c))).len() > 1
    }

    /// Whether nothing else has the name, or is likely to.
    pub fn is_unique(&self) -> bool {
        self.namesakes.is_empty() && self.is_distinctive()
    }

    /// Whether its visibility kept it from `file`.
    pub fn was_hidden_from(&self, index: &Index, file: FileId) -> bool {
        let has = |modifier| self.signature.as_ref().is_some_and(|signature| signature.has(modifier));
        let (path, home) = (index.path(file), &self.home.path);
        match self.lang.spec().modules.visibility {
            _ if self.was_in(file) => false,
            _ if self.is_local => true,
            Visibility::Capitals => !self.name.starts_with(char::is_uppercase) && folder_of(path) != folder_of(home),
            Visibility::Linkage => {
                let was_included = classify::extension_of(home).starts_with(files::INCLUDED_INITIALS);
                let was_linked = self.kind.is_some_and(Kind::is_callable) || self.was(Kind::Variable);
                !was_included && (has(Modifier::Static) || !was_linked)
            }
            Visibility::Module => {
                let needs_modifier =
                    self.signature.is_some() && !matches!(self.kind, Some(Kind::Method | Kind::Variant | Kind::Macro));
                needs_modifier && !has(Modifier::Public) && !is_within(path, folder_of(home))
            }
            Visibility::Modifiers | Visibility::Package => {
                (has(Modifier::Private) || has(Modifier::FilePrivate)) && stem_of(path) != stem_of(home)
            }
        }
    }

    /// Whether `package` is that of its file, or of those beside it if the file is gone.
    pub fn was_in_package(&self, index: &Index, package: &str) -> bool {
        let declares_it = |file: FileId| {
            let outline = index.outline(file);
            let mut namespaces = outline.defs.iter().filter(|def| def.kind == Kind::Module).map(|def| def.name);
            outline.name(outline.package) == package || namespaces.any(|name| outline.name(name) == package)
        };
        let folder = format!("/{}", folder_of(&self.home.path)).to_lowercase();
        let as_folder = format!("/{}", Vec::from_iter(words::identifiers(package)).join("/")).to_lowercase();
        last_name(package) == self.owner
            || folder.ends_with(&as_folder)
            || self.home.file.into_iter().chain(self.home.neighbours(index).take(MAX_NEIGHBOURS)).any(declares_it)
    }

    /// What importers call the module that held it.
    pub fn module_name(&self) -> &str {
        let stem = stem_of(&self.home.path);
        let is_folder = self.lang.spec().modules.share_folder || files::INDEX_STEMS.contains(&stem);
        if is_folder { name_of(folder_of(&self.home.path)) } else { stem }
    }

    /// Whether it was the body of a function, which `def` still declares.
    pub fn has_left_prototype(&self, index: &Index, def: DefRef) -> bool {
        let is_prototype =
            |def: &DefRef| def.get(index).flags.has(Flags::DECLARATION) && def.get(index).kind.is_callable();
        self.lang.spec().declarations.have_prototypes
            && self.kind.is_some_and(Kind::is_callable)
            && !self.was_prototype
            && !self.fate.still_exists()
            && owner_name(index, def) == self.owner
            && self.namesakes.contains(&def)
            && symbol::group(index, def).iter().all(is_prototype)
            && !signature::text_of(index, def).contains('=')
    }
}
