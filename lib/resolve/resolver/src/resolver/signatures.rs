//! Finds, among very many overloads, the few whose parameters have given types.

use std::cell::RefCell;
use std::rc::Rc;

use cx_facts::Flags;
use rustc_hash::FxHashMap;

use super::{Resolver, Value};
use crate::DefRef;
use crate::hierarchy::cached;

/// A type without its arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TypeKey<'a> {
    Object(DefRef),
    Builtin(&'a str),
    Other,
}

impl<'a> TypeKey<'a> {
    pub fn of(value: &Value<'a>) -> Self {
        match value {
            Value::Object(def, _) => Self::Object(*def),
            Value::Builtin(name, _) => Self::Builtin(name),
            _ => Self::Other,
        }
    }
}

/// A tree with a step for each parameter. Its root is node 0.
struct Tree<'a> {
    steps: FxHashMap<(usize, TypeKey<'a>), usize>,
    /// For each node, the positions of the overloads that need no further argument.
    ends: Vec<Vec<usize>>,
    variadic: Vec<usize>,
}

/// By the first and last of the overloads, and their number.
#[derive(Default)]
pub struct Indexes<'a>(RefCell<FxHashMap<(DefRef, DefRef, usize), Rc<Tree<'a>>>>);

impl<'a> Resolver<'a> {
    fn signature_tree(&self, overloads: impl Iterator<Item = DefRef>) -> Tree<'a> {
        let mut tree = Tree { steps: FxHashMap::default(), ends: vec![Vec::new()], variadic: Vec::new() };
        for (position, def) in overloads.enumerate() {
            let Some(signature) = self.signature(&def.into()) else { continue };
            let prototype = self.def(self.prototype(def));
            if prototype.flags.has(Flags::VARIADIC) {
                tree.variadic.push(position);
                continue;
            }
            let required = signature.params.len().saturating_sub(usize::from(prototype.optional_params));
            let mut node = 0;
            for (given, param) in signature.params.iter().enumerate() {
                if given >= required {
                    tree.ends[node].push(position);
                }
                node = *tree.steps.entry((node, TypeKey::of(param))).or_insert_with(|| {
                    tree.ends.push(Vec::new());
                    tree.ends.len() - 1
                });
            }
            tree.ends[node].push(position);
        }
        tree
    }

    /// The overloads in which each parameter is generic, or has the type of its argument or a supertype.
    pub fn overloads_taking<'o, T>(
        &self,
        overloads: &'o [T],
        def_of: impl Fn(&T) -> DefRef,
        args: &[Value<'a>],
    ) -> Vec<&'o T> {
        let (Some(first), Some(last)) = (overloads.first(), overloads.last()) else { return Vec::new() };
        let key = (def_of(first), def_of(last), overloads.len());
        let tree = cached(&self.signatures.0, key, || self.signature_tree(overloads.iter().map(def_of)));
        let mut nodes = vec![0];
        for arg in args {
            let keys: Vec<_> = self.lineage(arg).iter().map(TypeKey::of).chain([TypeKey::Other]).collect();
            let steps = nodes.iter().flat_map(|&node| keys.iter().map(move |&key| (node, key)));
            nodes = steps.filter_map(|step| tree.steps.get(&step).copied()).collect();
            nodes.sort_unstable();
            nodes.dedup();
        }
        let mut positions: Vec<_> = nodes.iter().flat_map(|&node| &tree.ends[node]).chain(&tree.variadic).collect();
        positions.sort_unstable();
        positions.into_iter().map(|&position| &overloads[position]).collect()
    }
}
