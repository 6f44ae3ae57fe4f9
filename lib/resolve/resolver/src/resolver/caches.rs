//! What one resolver keeps of its work on whole files and names. Answers about single expressions are in `limits`.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use cx_facts::ExprId;
use cx_store::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::signature_tree::SignatureTree;
use super::value::{Hit, Meaning, TypeKey, Value};
use crate::DefRef;

pub struct Cache<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    /// The value for `key`, which `work` makes the first time. That may use the cache itself.
    pub fn get(&self, key: K, work: impl FnOnce(&K) -> V) -> V {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let value = work(&key);
        self.0.borrow_mut().insert(key, value.clone());
        value
    }
}

#[derive(Default)]
pub struct Caches<'a> {
    pub namesakes: Cache<&'a str, Rc<[DefRef]>>,
    pub files_by_key: Cache<String, Rc<[FileId]>>,
    /// By the first and the last of the overloads, and their number.
    pub signature_trees: Cache<(DefRef, DefRef, usize), Rc<SignatureTree<'a>>>,
    /// What is known so far of each `Either` that is being worked out.
    pub unfinished: RefCell<FxHashMap<(FileId, ExprId), Value<'a>>>,
    pub methods: Cache<&'a str, Rc<Methods<'a>>>,
    /// For each method of one name, those that override it.
    pub overriders: Cache<&'a str, Rc<FxHashMap<DefRef, Vec<DefRef>>>>,
    /// The supertypes of the types that have a member of one name.
    pub bases: Cache<&'a str, Rc<FxHashSet<DefRef>>>,
    /// The types of a file, by each of their direct supertypes.
    pub subtypes: Cache<FileId, Rc<FxHashMap<DefRef, Vec<DefRef>>>>,
    /// What an import means in every file of a folder, by the root, the folder and the spelling.
    pub imports: Cache<(usize, &'a str, &'a str), Option<Meaning<'a>>>,
    /// The build files that hold for a folder of a root.
    pub manifests: Cache<(usize, &'a str), Rc<[FileId]>>,
    /// The methods of an interface, with those that the fewest files define first.
    pub required_methods: Cache<DefRef, Rc<[Hit<'a>]>>,
    of_languages: Cache<TypeId, Rc<dyn Any>>,
}

impl Caches<'_> {
    /// The caches that a language keeps for itself, in a type of its own.
    pub fn of_language<T: Any + Default>(&self) -> Rc<T> {
        self.of_languages.get(TypeId::of::<T>(), |_| Rc::new(T::default())).downcast().unwrap_or_default()
    }
}

/// The methods of one name.
#[derive(Default)]
pub struct Methods<'a> {
    pub by_owner: FxHashMap<TypeKey<'a>, Vec<DefRef>>,
    /// Those of interfaces that a type implements just by having their methods.
    pub implicit: Vec<DefRef>,
}
