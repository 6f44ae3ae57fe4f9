//! Keeps transformer vectors, each under the hash of the text that it was made from.
//!
//! They are outside the manifest and have a lock of their own, so hours of embedding hold up no update, and no merge
//! or rebuild loses them. Whatever is missing or damaged here only counts as not embedded yet.
//!
//! ```text
//! deep/catalog     for each version of a file, the keys of its texts
//! deep/<id>.part   a pack: the model's id, keys, and a vector for each
//! ```

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cx_disk::{TEMPORARY_PREFIX, hash, list_folder, open_lock};
use cx_workspace::{Home, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};

use super::codec::{FEATURE_VERSION, decode, encode};
use super::container::Container;
use super::segment::FileInfo;

const CATALOG: &str = "catalog";
const MODEL: &str = "model";
const KEYS: &str = "keys";
const VECTORS: &str = "vectors";
/// A pack is written anew at each save until it has this many vectors.
const FULL_PACK: usize = 8192;
const MAX_SMALL_PACKS: usize = 8;

/// The hash of an embedded text.
pub type TextKey = u64;

fn folder_of(home: &Home) -> PathBuf {
    home.data_folder().join("deep")
}

fn pack_paths(folder: &Path) -> Vec<PathBuf> {
    let is_pack = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "part") && path.is_file();
    let mut paths: Vec<_> = list_folder(folder).map(|entry| entry.path()).filter(is_pack).collect();
    paths.sort();
    paths
}

fn file_key(path: &str, info: &FileInfo) -> u64 {
    hash(format!("{FEATURE_VERSION} {} {} {path}", info.hash, info.chunk_count).as_bytes())
}

/// Leads from a file to its vectors without reading it.
#[derive(Default)]
pub struct Catalog(FxHashMap<u64, Vec<TextKey>>);

impl Catalog {
    pub fn read(workspace: &Workspace) -> Self {
        let read = |home: &Home| -> Option<Vec<(u64, Vec<TextKey>)>> {
            let path = Some(folder_of(home).join(CATALOG)).filter(|path| path.is_file())?;
            decode(Container::open(&path).ok()?.section(CATALOG).ok()?).ok()
        };
        Self(workspace.indexed_homes().into_iter().find_map(read).into_iter().flatten().collect())
    }

    /// `keys` are those of the file's card, then of each chunk.
    pub fn insert(&mut self, path: &str, info: &FileInfo, keys: Vec<TextKey>) {
        self.0.insert(file_key(path, info), keys);
    }

    pub fn keys(&self, path: &str, info: &FileInfo) -> Option<&[TextKey]> {
        self.0.get(&file_key(path, info)).map(Vec::as_slice).filter(|keys| keys.len() == info.chunk_count as usize + 1)
    }
}

struct Pack {
    path: PathBuf,
    container: Container,
    keys: Vec<TextKey>,
    vectors: Range<usize>,
}

impl Pack {
    /// `None` if it is gone, damaged or of another model.
    fn open(path: &Path, model: u64) -> Option<Self> {
        let container = Container::open(path).ok()?;
        if container.section(MODEL).ok()? != model.to_le_bytes() {
            return None;
        }
        let keys = container.section(KEYS).ok()?.as_chunks().0.iter().map(|key| u64::from_le_bytes(*key)).collect();
        let vectors = container.range_of(VECTORS).ok()?;
        Some(Self { path: path.to_owned(), container, keys, vectors })
    }

    fn all_in(folder: &Path, model: u64) -> Vec<Self> {
        loop {
            let paths = pack_paths(folder);
            let packs: Vec<_> = paths.iter().filter_map(|path| Self::open(path, model)).collect();
            // The writer may just have replaced one.
            if packs.len() == paths.len() || paths == pack_paths(folder) {
                return packs;
            }
        }
    }

    fn vector(&self, nth: usize) -> Option<&[u8]> {
        let width = self.vectors.len() / self.keys.len();
        let start = self.vectors.start + nth * width;
        self.container.read(start..start + width).ok()
    }
}

/// The vectors of one model, as they were when this was opened.
pub struct DeepVectors {
    packs: Vec<Pack>,
    places: FxHashMap<TextKey, (u32, u32)>,
}

impl DeepVectors {
    /// Reads every home, since an index that continues a read-only one can use its vectors too.
    pub fn open(workspace: &Workspace, model: u64) -> Self {
        let packs: Vec<_> = workspace.homes().iter().flat_map(|home| Pack::all_in(&folder_of(home), model)).collect();
        let mut places = FxHashMap::default();
        places.reserve(packs.iter().map(|pack| pack.keys.len()).sum());
        for (which, pack) in (0..).zip(&packs) {
            places.extend((0..).zip(&pack.keys).map(|(nth, &key)| (key, (which, nth))));
        }
        Self { packs, places }
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn get(&self, key: TextKey) -> Option<&[u8]> {
        let &(pack, nth) = self.places.get(&key)?;
        self.packs[pack as usize].vector(nth as usize)
    }
}

/// The right to change the deep vectors of one index, held until it is dropped.
pub struct DeepLock {
    folder: PathBuf,
    _lock: File,
}

impl DeepLock {
    /// If another process has the lock, `should_wait` says whether to wait for it or give `None`.
    pub fn take(home: &Home, should_wait: impl FnOnce() -> bool) -> Result<Option<Self>> {
        let folder = folder_of(home);
        let take = || -> std::io::Result<Option<File>> {
            let lock = open_lock(&folder.with_extension("lock"))?;
            if lock.try_lock().is_err() {
                if !should_wait() {
                    return Ok(None);
                }
                lock.lock()?;
            }
            // A link that came with a copied tree must not lead writes out of it.
            if folder.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
                fs::remove_file(&folder)?;
            }
            fs::create_dir_all(&folder)?;
            Ok(Some(lock))
        };
        let lock = take().with_context(|| format!("cannot write {}; check its permissions", folder.display()))?;
        Ok(lock.map(|lock| Self { folder, _lock: lock }))
    }

    pub fn remove_all(self) -> Result<()> {
        fs::remove_dir_all(&self.folder).with_context(|| format!("cannot delete {}", self.folder.display()))
    }

    /// Starts writing for `model`, after deleting what is damaged, half-written or of another model.
    pub fn writer(self, model: u64) -> DeepWriter {
        let is_sound = |path: &PathBuf| Pack::open(path, model).is_some_and(|pack| pack.container.verify().is_ok());
        let unsound = pack_paths(&self.folder).into_iter().filter(|path| !is_sound(path));
        let unfinished =
            list_folder(&self.folder).filter(|entry| entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX));
        for path in unsound.chain(unfinished.map(|entry| entry.path())) {
            fs::remove_file(path).ok();
        }
        DeepWriter { lock: self, model, keys: Vec::new(), vectors: Vec::new(), growing: None, closed: Vec::new() }
    }
}

pub struct DeepWriter {
    lock: DeepLock,
    model: u64,
    keys: Vec<u8>,
    vectors: Vec<u8>,
    /// The pack that holds the start of `keys`.
    growing: Option<PathBuf>,
    closed: Vec<PathBuf>,
}

impl DeepWriter {
    pub fn write_catalog(&self, catalog: &Catalog) -> Result<()> {
        let mut files: Vec<_> = catalog.0.iter().collect();
        files.sort_unstable();
        Container::write(&self.lock.folder.join(CATALOG), &[(CATALOG, &encode(&files)?)])
    }

    /// Readers see the vector after the next [`Self::save`].
    pub fn add(&mut self, key: TextKey, vector: &[u8]) -> Result<()> {
        self.keys.extend(key.to_le_bytes());
        self.vectors.extend_from_slice(vector);
        if self.keys.len() >= FULL_PACK * size_of::<TextKey>() { self.close_pack() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<()> {
        if self.keys.is_empty() {
            return Ok(());
        }
        let sections = [(MODEL, &self.model.to_le_bytes()[..]), (KEYS, &self.keys), (VECTORS, &self.vectors)];
        let path = self.lock.folder.join(Container::write_part(&self.lock.folder, &sections)?.file_name());
        if let Some(previous) = self.growing.replace(path.clone()).filter(|previous| *previous != path) {
            fs::remove_file(previous).ok();
        }
        Ok(())
    }

    fn close_pack(&mut self) -> Result<()> {
        self.save()?;
        self.closed.extend(self.growing.take());
        self.keys.clear();
        self.vectors.clear();
        Ok(())
    }

    /// Saves, and merges small packs. Unused vectors stay until they are the majority: a branch may come back.
    pub fn finish(&mut self, catalog: &Catalog) -> Result<()> {
        self.close_pack()?;
        let used: FxHashSet<TextKey> = catalog.0.values().flatten().copied().collect();
        let mut packs = Pack::all_in(&self.lock.folder, self.model);
        let is_wasteful = packs.iter().map(|pack| pack.keys.len()).sum::<usize>() > 2 * used.len();
        packs.retain(|pack| is_wasteful || pack.keys.len() < FULL_PACK);
        if !is_wasteful && packs.len() <= MAX_SMALL_PACKS {
            return Ok(());
        }
        let mut copied = FxHashSet::default();
        self.closed.clear();
        for pack in &packs {
            for (nth, &key) in pack.keys.iter().enumerate() {
                let is_wanted = !is_wasteful || used.contains(&key);
                if is_wanted
                    && copied.insert(key)
                    && let Some(vector) = pack.vector(nth)
                {
                    self.add(key, vector)?;
                }
            }
        }
        self.close_pack()?;
        // A pack that came out the same has the same name.
        for replaced in packs.iter().filter(|pack| !self.closed.contains(&pack.path)) {
            fs::remove_file(&replaced.path).ok();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn writer(folder: &Path, model: u64) -> DeepWriter {
        DeepLock { folder: folder.to_owned(), _lock: tempfile::tempfile().unwrap() }.writer(model)
    }

    fn add_and_finish(folder: &Path, new: Range<TextKey>, used: Range<TextKey>) {
        let mut writer = writer(folder, 1);
        new.for_each(|key| writer.add(key, &key.to_le_bytes()).unwrap());
        writer.finish(&Catalog(FxHashMap::from_iter([(0, used.collect())]))).unwrap();
    }

    /// The keys that are stored, each having been found with its own vector.
    fn stored(folder: &Path) -> Vec<TextKey> {
        let mut keys = Vec::new();
        for pack in Pack::all_in(folder, 1) {
            (0..).zip(&pack.keys).for_each(|(nth, key)| assert_eq!(pack.vector(nth).unwrap(), key.to_le_bytes()));
            keys.extend(pack.keys);
        }
        keys.sort_unstable();
        keys
    }

    #[test]
    fn merging_keeps_every_vector_in_use() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        let full = FULL_PACK as TextKey;
        add_and_finish(folder, 0..full, 0..full);
        (full..full + 20).for_each(|key| add_and_finish(folder, key..key + 1, 0..key + 1));
        assert!(pack_paths(folder).len() <= MAX_SMALL_PACKS + 1);
        assert_eq!(stored(folder), Vec::from_iter(0..full + 20));

        // The first pack is all that is used, and is written again under the same name.
        add_and_finish(folder, 2 * full..4 * full, 0..full);
        assert_eq!(stored(folder), Vec::from_iter(0..full));
    }

    #[test]
    fn another_model_neither_sees_nor_keeps_a_pack() {
        let folder = tempfile::tempdir().unwrap();
        add_and_finish(folder.path(), 0..3, 0..3);
        assert!(Pack::all_in(folder.path(), 2).is_empty());
        writer(folder.path(), 2);
        assert!(pack_paths(folder.path()).is_empty());
    }
}
