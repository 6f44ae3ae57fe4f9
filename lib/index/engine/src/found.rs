//! What one lookup has found, by publication. A publication never changes, so this never goes stale, and after another
//! repository is published only that one is asked again.

use std::sync::Arc;

use cx_store::published::Key;
use itertools::Itertools;

/// A publication goes by the key of its list.
#[derive(Default)]
pub struct Findings {
    /// The publications that were searched, in order.
    searched: Arc<[Key]>,
    /// Those with any file, each with the positions of its files in order.
    pub files: Vec<(Key, Arc<[u32]>)>,
}

impl Findings {
    /// Those of `wanted` that are not known. It must be in order.
    pub fn missing(&self, wanted: &Arc<[Key]>) -> Vec<Key> {
        if self.searched == *wanted {
            return Vec::new();
        }
        wanted.iter().copied().filter(|key| self.searched.binary_search(key).is_err()).collect()
    }

    /// Adds the `files` of what was missing from `wanted`.
    pub fn with(&self, wanted: &Arc<[Key]>, mut files: Vec<(Key, Arc<[u32]>)>) -> Self {
        // Lookups over many repositories share one list, and forget the publications that have been replaced.
        let searched = match wanted.len() >= self.searched.len() {
            true => wanted.clone(),
            false => self.searched.iter().merge(wanted.iter()).dedup().copied().collect(),
        };
        files.extend(self.files.iter().filter(|(key, _)| searched.binary_search(key).is_ok()).cloned());
        Self { searched, files }
    }

    /// About how much memory it takes. The list of publications is mostly shared.
    pub fn bytes(&self) -> usize {
        200 + self.searched.len() + self.files.iter().map(|(_, files)| 48 + size_of_val(&**files)).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_new_publications_are_missing_and_replaced_ones_are_forgotten() {
        let keys = |keys: &[Key]| Arc::<[Key]>::from(keys);
        let first = Findings::default().with(&keys(&[1, 2]), vec![(1, [7].into()), (2, [8].into())]);
        assert_eq!(first.missing(&keys(&[2, 3])), [3]);
        let second = first.with(&keys(&[2, 3]), Vec::new());
        assert_eq!((second.missing(&keys(&[1, 2, 3])), &second.files[..]), (vec![1], &first.files[1..]));
        let third = second.with(&keys(&[5]), vec![(5, [9].into())]);
        assert!(third.missing(&keys(&[2, 3, 5])).is_empty() && third.files.len() == 2);
    }
}
