//! What all threads of a query share: results that are costly to work out, and are asked for again and again.

use std::any::{Any, TypeId};
use std::sync::{Arc, RwLock};

use cx_store::{Field, FileId, Index};
use rustc_hash::FxHashMap;

/// A shorter list is as soon made again as looked up, and as soon scanned as indexed.
pub const MANY: usize = 32;

type Memo = RwLock<FxHashMap<(TypeId, String), Arc<dyn Any + Send + Sync>>>;

/// The result of `work`, which is done once for each type and key if the result `is_worth_keeping`.
pub fn keep<T: Any + Send + Sync>(
    index: &Index,
    key: String,
    work: impl FnOnce() -> T,
    is_worth_keeping: impl FnOnce(&T) -> bool,
) -> Arc<T> {
    let memo = index.memo::<Memo>();
    let key = (TypeId::of::<T>(), key);
    let known = memo.and_then(|memo| memo.read().ok()?.get(&key)?.clone().downcast().ok());
    known.unwrap_or_else(|| {
        let result = Arc::new(work());
        if let Some(mut memo) = memo.filter(|_| is_worth_keeping(&result)).and_then(|memo| memo.write().ok()) {
            memo.insert(key, result.clone());
        }
        result
    })
}

/// The files with one of the keys of [`cx_facts::keys`]. Even a short list is kept, as it takes a look-up in every segment.
pub fn files_with_key(index: &Index, key: &str) -> Arc<Vec<FileId>> {
    keep(index, key.to_owned(), || index.files_with(Field::Key, key), |_| true)
}
