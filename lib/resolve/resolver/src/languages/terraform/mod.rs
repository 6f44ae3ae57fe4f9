//! Terraform: a folder is a module, and its files see all of each other.

use cx_record::path::{folder_of, join};

use crate::prelude::*;

static LIBRARY: Library = Library::new("");
static PROFILE: Profile = Profile::new(&LIBRARY);

pub struct Terraform;

fn defined_in<'a>(r: &Resolver<'a>, root: usize, folder: &str, owner: &str, name: &'a str) -> Meaning<'a> {
    let is_there = |file: &FileId| r.index.root_of(*file) == root && folder_of(r.index.path(*file)) == folder;
    let files = r.files_with(keys::member(owner, name));
    let defs = files.iter().copied().filter(is_there).flat_map(|file| r.methods_in(file, owner, name));
    Meaning::of(defs).unwrap_or(Meaning::outside(name))
}

impl Rules for Terraform {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        if !spelling.starts_with('.') {
            return Meaning::outside(spelling);
        }
        let folder = join(folder_of(r.index.path(file)), spelling.trim_end_matches('/'));
        Meaning::module(Module::Folder(r.index.root_of(file), folder.into()))
    }

    /// A caller sets a module's variables and reads its outputs.
    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::Folder(root, folder) = module else { return Meaning::outside(name) };
        defined_in(r, *root, folder, if space == Space::Key { "var" } else { "output" }, name)
    }

    fn module_of(&self, r: &Resolver<'_>, def: DefRef) -> Option<Module> {
        let called = r.meaning(def.file, r.def(def).value);
        Some(called.modules().next().cloned().unwrap_or(Module::Inline(def)))
    }

    fn key<'a>(&self, r: &Resolver<'a>, file: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        self.fallback_member(r, MemberUse { file, of, name, space: Space::Key })
    }

    /// The attributes of resources and of values are a provider's, or data.
    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let MemberUse { file, of, name, .. } = used;
        match of {
            Value::Builtin(owner, _) => {
                Some(defined_in(r, r.index.root_of(file), folder_of(r.index.path(file)), owner, name))
            }
            Value::Module(_) => None,
            _ => Some(Meaning::outside(name)),
        }
    }
}
