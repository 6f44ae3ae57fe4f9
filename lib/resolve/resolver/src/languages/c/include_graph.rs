//! Follows includes from file to file. A file of a large project reaches many, and mostly the same as the last one.

use cx_store::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

struct Node {
    file: FileId,
    /// The nodes that it includes, once it has been followed.
    included: Option<Box<[usize]>>,
}

/// The files that have been reached so far. They are numbered, so that following an include takes no look-up.
#[derive(Default)]
pub struct IncludeGraph {
    numbers: FxHashMap<FileId, usize>,
    nodes: Vec<Node>,
    /// For each node, the last search that has reached it.
    reached_in: Vec<u32>,
    searches: u32,
}

impl IncludeGraph {
    fn number(&mut self, file: FileId) -> usize {
        *self.numbers.entry(file).or_insert_with(|| {
            self.nodes.push(Node { file, included: None });
            self.reached_in.push(0);
            self.nodes.len() - 1
        })
    }

    /// `start` and all that it leads to. `direct` gives what one file includes.
    pub fn reach(&mut self, start: FileId, direct: impl Fn(FileId) -> Vec<FileId>) -> FxHashSet<FileId> {
        self.searches += 1;
        let mut reached = vec![self.number(start)];
        self.reached_in[reached[0]] = self.searches;
        let mut followed = 0;
        while let Some(&next) = reached.get(followed) {
            if self.nodes[next].included.is_none() {
                let included = direct(self.nodes[next].file).into_iter().map(|file| self.number(file)).collect();
                self.nodes[next].included = Some(included);
            }
            for &node in self.nodes[next].included.iter().flatten() {
                if self.reached_in[node] != self.searches {
                    self.reached_in[node] = self.searches;
                    reached.push(node);
                }
            }
            followed += 1;
        }
        reached.into_iter().map(|node| self.nodes[node].file).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_search_has_its_own_result_and_ends_in_a_circle() {
        let includes: [&[u32]; 5] = [&[1, 2], &[2], &[3], &[2], &[]];
        let direct = |file: FileId| includes[file.index()].iter().copied().map(FileId).collect();
        let mut graph = IncludeGraph::default();
        for (start, wanted) in [(1, &[1, 2, 3][..]), (0, &[0, 1, 2, 3]), (3, &[2, 3]), (4, &[4]), (1, &[1, 2, 3])] {
            assert_eq!(graph.reach(FileId(start), direct), wanted.iter().copied().map(FileId).collect());
        }
    }
}
