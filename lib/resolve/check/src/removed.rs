//! A name that a change has taken from its place.

use cx_facts::Flags;
use cx_language::Lang;
use cx_record::path::{folder_of, is_within, name_of, stem_of};
use cx_record::{ChangeKind, Kind, Record, Role};
use cx_store::{Field, FileId, Index};
use cx_text::{classify, words};

use super::edits::Edits;
use super::paths::OldPath;
use cx_navigate::{Piped, Target};
use cx_resolver::arguments::signature::{self, Signature};
use cx_resolver::{DefRef, rules};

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
    is_owner_gone: bool,
    /// What the records of its uses say of it.
    pub head: Record,
}

pub fn last_name(symbol: &str) -> &str {
    symbol.rsplit(['.', '#', ':']).next().unwrap_or(symbol)
}

/// The definitions called `name` that code in `lang` can use.
pub fn definitions_named(index: &Index, name: &str, lang: Lang) -> Vec<DefRef> {
    let mut files = index.files_with(Field::Defined, name);
    files.retain(|&file| rules::are_compatible(lang, index.info(file).lang));
    files.into_iter().flat_map(|file| DefRef::named(index, file, name)).collect()
}

impl Removed {
    /// The names that one record of a change takes away.
    pub fn all_of(index: &Index, edits: &Edits<'_>, target: &Target) -> Vec<Self> {
        let Some(record) = target.changed() else { return Vec::new() };
        let Some(change) = record.change.as_deref() else { return Vec::new() };
        let old_path = if change.old_path.is_empty() { &record.path } else { &change.old_path };
        let Some(home) = OldPath::of(index, old_path) else { return Vec::new() };
        let removed = match (change.kind, super::changed_def(index, target), target) {
            (_, _, Target::Piped(piped)) if record.role == Some(Role::Text) && !change.old_path.is_empty() => {
                return Self::of_moved_file(index, piped.file, &home);
            }
            _ if record.role == Some(Role::Text) => None,
            (Some(ChangeKind::Deleted), _, Target::Piped(piped)) if is_still_written(index, piped) => None,
            (Some(ChangeKind::Deleted), ..) => Some(Self::deleted(index, edits, record, home)),
            (Some(ChangeKind::Renamed), Some(def), _) => Some(Self::renamed(index, record, def, home)),
            (_, Some(def), _) if !change.old_path.is_empty() && def.get(index).parent.is_none() => {
                Some(Self::moved(index, def, home))
            }
            (_, Some(def), _) if has_lost_export(index, def, &change.old_signature) => {
                let why = format!("{} is not exported any more", def.name(index));
                let removed = Self::moved(index, def, home);
                Some(Self { head: Record { why, ..removed.head }, ..removed })
            }
            _ => None,
        };
        let Some(removed) = removed.filter(|removed| removed.is_code() && !removed.is_generated_now(index, edits))
        else {
            return Vec::new();
        };
        let mut all = Vec::from_iter(removed.derived_names(index).iter().map(|name| removed.called(index, name)));
        if let Fate::Renamed(namespace) = removed.fate
            && removed.kind == Some(Kind::Module)
        {
            let inside = index
                .outline(namespace.file)
                .defs()
                .filter(|(_, def)| def.parent == Some(namespace.id) && def.is_symbol());
            all.extend(inside.map(|(id, _)| Self::moved(index, DefRef { id, ..namespace }, removed.home.clone())));
        }
        all.push(removed);
        all
    }

    fn home_text<'i>(&self, index: &'i Index) -> &'i str {
        self.home.file.map_or("", |file| index.source(file).text())
    }

    /// The names that a framework makes of this one: `[Audit]`, `Post::published()`, Lombok's accessors.
    fn derived_names(&self, index: &Index) -> Vec<String> {
        let is_word_start = |rest: &&str| rest.starts_with(|c: char| c.is_ascii_uppercase());
        match (self.lang, self.kind) {
            _ if self.fate.still_exists() => Vec::new(),
            (Lang::CSharp, Some(Kind::Class)) => {
                Vec::from_iter(self.name.strip_suffix("Attribute").filter(is_word_start).map(str::to_owned))
            }
            (Lang::Php, Some(Kind::Method)) => {
                Vec::from_iter(self.name.strip_prefix("scope").filter(is_word_start).map(uncapitalised))
            }
            (Lang::Java, Some(Kind::Field)) if self.home_text(index).contains("lombok") && self.name.is_ascii() => {
                let (first, rest) = self.name.split_at(1);
                ["get", "set", "is"].map(|verb| format!("{verb}{}{rest}", first.to_ascii_uppercase())).into()
            }
            _ => Vec::new(),
        }
    }

    fn called(&self, index: &Index, name: &str) -> Self {
        let kind = self.kind.map(|kind| if kind.is_type() { kind } else { Kind::Method });
        let namesakes = definitions_named(index, name, self.lang);
        Self { name: name.to_owned(), kind, signature: None, namesakes, ..self.clone() }
    }

    /// Whether a deleted method has given way to Lombok, or to a directive such as Rails' `scope`.
    fn is_generated_now(&self, index: &Index, edits: &Edits<'_>) -> bool {
        let (Some(file), Some(Kind::Method), Fate::Deleted) = (self.home.file, self.kind, &self.fate) else {
            return false;
        };
        let text = self.home_text(index);
        match self.lang {
            Lang::Java => {
                let field =
                    ["get", "set", "is"].iter().find_map(|verb| self.name.strip_prefix(verb)).map(uncapitalised);
                let has_field = field.is_some_and(|field| DefRef::named(index, file, &field).next().is_some());
                text.contains("lombok")
                    && (has_field || matches!(&*self.name, "builder" | "equals" | "hashCode" | "toString"))
            }
            Lang::Ruby => {
                let is_new_symbol = |at: u32| text[..at as usize].ends_with(':') && edits.touches(file, at, at + 1);
                super::in_text::occurrences(text, &self.name).any(is_new_symbol)
            }
            _ => false,
        }
    }

    fn is_code(&self) -> bool {
        let is_data =
            matches!(self.lang, Lang::Markdown | Lang::Yaml | Lang::Toml | Lang::Json | Lang::Text | Lang::Sql);
        !is_data && self.name.chars().any(char::is_alphanumeric)
    }

    fn new(index: &Index, name: &str, owner: &str, lang: Lang, home: OldPath, head: Record) -> Self {
        let mut namesakes = definitions_named(index, name, lang);
        let mut owners = definitions_named(index, owner, lang);
        let is_owner_gone = !owner.is_empty() && owners.is_empty();
        owners.retain(|def| def.get(index).kind.is_container());
        if let Some(own) = owners.iter().find(|def| Some(def.file) == home.file) {
            let parts = cx_resolver::symbol::group(index, *own);
            owners.retain(|def| Some(def.file) == home.file || parts.contains(def));
        }
        // The key of one literal has those of all others for namesakes.
        let is_key = owners.is_empty() && matches!(head.kind, Some(Kind::Field | Kind::Method));
        namesakes.retain(|def| is_key || !cx_resolver::is_minor(index, *def));
        Self {
            name: name.to_owned(),
            kind: head.kind,
            owner: owner.to_owned(),
            fate: Fate::Deleted,
            home,
            lang,
            signature: None,
            overrode: false,
            was_prototype: false,
            is_local: false,
            namesakes,
            owners,
            is_owner_gone,
            head,
        }
    }

    fn deleted(index: &Index, edits: &Edits<'_>, record: &Record, home: OldPath) -> Self {
        let name = last_name(&record.symbol);
        let inner = record.symbol.rsplit_once('#').and_then(|(_, inner)| inner.strip_suffix(name));
        let owner = edits.type_name_now(last_name(inner.unwrap_or_default().trim_end_matches('.')));
        let lang = home.file.map_or_else(|| classify::lang_of(&record.path, ""), |file| index.info(file).lang);
        let is_import = record.role == Some(Role::Import);
        let why = format!("{}{name} was deleted", if is_import { "the import of " } else { "" });
        let head = Record { symbol: record.symbol.clone(), kind: record.kind, why, ..Record::default() };
        let change = record.change.clone().unwrap_or_default();
        let mut removed = Self::new(index, name, owner, lang, home, head);
        if record.symbol.strip_suffix(name).is_some_and(|holder| edits.deletes(holder.trim_end_matches('.'))) {
            removed.owners.clear();
            removed.is_owner_gone = true;
        }
        let holders = removed.home.file.into_iter().flat_map(|file| DefRef::named(index, file, owner));
        let is_local = !removed.is_member(index) && removed.owners.is_empty() && holders.into_iter().next().is_some();
        Self {
            fate: if is_import { Fate::Unimported } else { Fate::Deleted },
            is_local,
            signature: record.kind.and_then(|kind| Signature::parse(lang, kind, name, &change.old_signature)),
            overrode: change.overrode,
            was_prototype: record.text.ends_with(';'),
            ..removed
        }
    }

    fn renamed(index: &Index, record: &Record, def: DefRef, home: OldPath) -> Self {
        let (change, lang) = (record.change.clone().unwrap_or_default(), index.info(def.file).lang);
        let why = format!("{} was renamed to {}", change.old_name, def.name(index));
        let owner = index.outline(def.file).owner_name(def.id);
        let signature = match &*change.old_signature {
            "" => Signature::of(index, def),
            text => Signature::parse(lang, def.get(index).kind, &change.old_name, text),
        };
        Self {
            fate: Fate::Renamed(def),
            signature,
            was_prototype: def.get(index).flags.has(Flags::DECLARATION),
            ..Self::new(index, &change.old_name, owner, lang, home, head_of(index, def, why))
        }
    }

    fn moved(index: &Index, def: DefRef, home: OldPath) -> Self {
        let (name, owner) = (def.name(index), index.outline(def.file).owner_name(def.id));
        let head = head_of(index, def, format!("{name} has moved to {}", index.shown_path(def.file)));
        let is_unexported = rules::are_compatible(index.info(def.file).lang, Lang::TypeScript)
            && !def.get(index).flags.has(Flags::PUBLIC);
        Self {
            fate: Fate::Moved,
            is_local: is_unexported && home.file != Some(def.file),
            ..Self::new(index, name, owner, index.info(def.file).lang, home, head)
        }
    }

    fn of_moved_file(index: &Index, file: FileId, home: &OldPath) -> Vec<Self> {
        let top = index.outline(file).defs().filter(|(_, def)| def.is_symbol() && def.parent.is_none());
        let top = top.filter(|(_, def)| def.kind != Kind::Method && !def.flags.has(Flags::LOCAL));
        top.map(|(id, _)| Self::moved(index, DefRef { file, id }, home.clone())).filter(Self::is_code).collect()
    }

    /// Whether it belonged to a type, as opposed to a file, package or namespace.
    pub fn is_member(&self, index: &Index) -> bool {
        let has_type = self.owners.iter().any(|owner| owner.get(index).kind.is_type());
        has_type || matches!(self.kind, Some(Kind::Method | Kind::Field | Kind::Variant | Kind::Constructor))
    }

    /// Whether its owner went with it. Whatever is left then names the owner too.
    pub fn went_with_owner(&self) -> bool {
        self.is_owner_gone
    }

    /// Whether it was a member of a literal, which has no type that could tell where it is used.
    pub fn is_key(&self, index: &Index) -> bool {
        self.owners.is_empty() && self.is_member(index) && rules::are_compatible(self.lang, Lang::TypeScript)
    }

    /// Whether the name has several words, and so is seldom met by chance.
    pub fn is_distinctive(&self) -> bool {
        words::parts(self.name.trim_matches(|c| !words::is_identifier_char(c))).len() > 1
    }

    /// Whether its access kept it from `file`.
    pub fn was_hidden_from(&self, index: &Index, file: FileId) -> bool {
        let has = |word| self.signature.as_ref().is_some_and(|signature| signature.has_modifier(word));
        let (path, is_home) = (index.path(file), self.home.file == Some(file));
        match self.lang {
            _ if is_home => false,
            _ if self.is_local => true,
            Lang::Go => !self.name.starts_with(char::is_uppercase) && folder_of(path) != folder_of(&self.home.path),
            Lang::C | Lang::Cpp => {
                let is_source = !classify::extension_of(&self.home.path).starts_with(['h', 'i', 't']);
                is_source
                    && (has("static") || !self.kind.is_some_and(|kind| kind.is_callable() || kind == Kind::Variable))
            }
            Lang::Rust => {
                let needs_pub =
                    self.signature.is_some() && !matches!(self.kind, Some(Kind::Method | Kind::Variant | Kind::Macro));
                needs_pub && !has("pub") && !is_within(path, folder_of(&self.home.path))
            }
            _ => (has("private") || has("fileprivate")) && stem_of(path) != stem_of(&self.home.path),
        }
    }

    /// Whether `package` is that of its file, or of those beside it if the file is gone.
    pub fn was_in_package(&self, index: &Index, package: &str) -> bool {
        let folder = folder_of(&self.home.path);
        let beside =
            index.files_below(self.home.root, folder).map(FileId).filter(|&file| folder_of(index.path(file)) == folder);
        let declares_it = |file: FileId| {
            let outline = index.outline(file);
            let mut namespaces = outline.defs.iter().filter(|def| def.kind == Kind::Module).map(|def| def.name);
            outline.name(outline.package) == package || namespaces.any(|name| outline.name(name) == package)
        };
        let as_folder = Vec::from_iter(words::identifiers(package)).join("/").to_lowercase();
        let is_spelled_by_folder = format!("/{}", folder.to_lowercase()).ends_with(&format!("/{as_folder}"));
        last_name(package) == self.owner
            || is_spelled_by_folder
            || self.home.file.into_iter().chain(beside.take(8)).any(declares_it)
    }

    /// What importers call the module that held it.
    pub fn module_name(&self) -> &str {
        let stem = stem_of(&self.home.path);
        let is_package = matches!(self.lang, Lang::Go | Lang::Java | Lang::Kotlin | Lang::Scala);
        let is_folder = is_package || matches!(stem, "index" | "mod" | "__init__");
        if is_folder { name_of(folder_of(&self.home.path)) } else { stem }
    }
}

/// A definition whose line is unchanged was only read differently, as happens after an unknown macro.
fn is_still_written(index: &Index, piped: &Piped) -> bool {
    let is_same = index.source(piped.file).line(piped.record.line).trim() == piped.record.text;
    is_same && piped.record.col == 0 && matches!(index.info(piped.file).lang, Lang::C | Lang::Cpp)
}

pub fn uncapitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn head_of(index: &Index, def: DefRef, why: String) -> Record {
    Record { symbol: cx_resolver::symbol::of(index, def), kind: Some(def.get(index).kind), why, ..Record::default() }
}

fn has_lost_export(index: &Index, def: DefRef, old_signature: &str) -> bool {
    old_signature.starts_with("export ") && !signature::text_of(index, def).starts_with("export ")
}
