//! Finds, among very many overloads, the few whose parameters have given types.

use rustc_hash::FxHashMap;

use super::value::{TypeKey, Value};

/// A tree with a step for each parameter. Its root is node 0, and an overload is known by its position in the list.
pub struct SignatureTree<'a> {
    steps: FxHashMap<(usize, TypeKey<'a>), usize>,
    /// For each node, the overloads that need no further argument.
    ends: Vec<Vec<usize>>,
    /// These may take any arguments.
    pub variadic: Vec<usize>,
}

impl<'a> SignatureTree<'a> {
    pub fn new() -> Self {
        Self { steps: FxHashMap::default(), ends: vec![Vec::new()], variadic: Vec::new() }
    }

    /// Adds an overload whose last `optional` parameters may be left out.
    pub fn insert(&mut self, overload: usize, params: &[Value<'a>], optional: usize) {
        let mut node = 0;
        for (given, param) in params.iter().enumerate() {
            if given + optional >= params.len() {
                self.ends[node].push(overload);
            }
            node = *self.steps.entry((node, TypeKey::of(param))).or_insert_with(|| {
                self.ends.push(Vec::new());
                self.ends.len() - 1
            });
        }
        self.ends[node].push(overload);
    }

    /// The overloads, in their order, in which each parameter has one of the types listed for its argument.
    pub fn matching(&self, args: impl Iterator<Item = Vec<TypeKey<'a>>>) -> Vec<usize> {
        let mut nodes = vec![0];
        for types in args {
            let steps = nodes.iter().flat_map(|&node| types.iter().map(move |&key| (node, key)));
            nodes = steps.filter_map(|step| self.steps.get(&step).copied()).collect();
            nodes.sort_unstable();
            nodes.dedup();
        }
        let mut found: Vec<_> =
            nodes.iter().flat_map(|&node| &self.ends[node]).chain(&self.variadic).copied().collect();
        found.sort_unstable();
        found
    }
}
