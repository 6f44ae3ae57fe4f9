//! Gives each query one commit of every repository that it may read.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};
use cx_note::{Note, RemoteNote};

use crate::caches::Caches;
use crate::client::{Engine, Traffic};
use crate::directory::Directory;
use crate::schema::version;
use crate::view::View;

const ATTEMPTS: usize = 3;

/// It holds nothing that cannot be had from the engine again.
pub struct Reader {
    engine: Arc<Engine>,
    caches: Arc<Caches>,
    directory: Mutex<Arc<Directory>>,
}

impl Reader {
    pub fn new(engine: Engine, cache_bytes: u64) -> Self {
        Self { engine: Arc::new(engine), caches: Arc::new(Caches::new(cache_bytes)), directory: Mutex::default() }
    }

    /// Runs `query` on the repositories whose names pass `may_read`, as they are published now. It is also given the
    /// names of those that cannot be read.
    ///
    /// A publication deletes the files that only the generation before the last one had. So if a repository has been
    /// published twice meanwhile, the query may have missed files, and it runs again.
    pub fn read<T>(
        &self,
        may_read: impl Fn(&str) -> bool,
        traffic: &Arc<Traffic>,
        mut query: impl FnMut(Arc<View>, Vec<String>) -> T,
    ) -> Result<T> {
        let own_version = version();
        let mut before = self.directory(traffic)?;
        for _ in 0..ATTEMPTS {
            let visible = before.entries.values().filter(|entry| entry.document.name.as_deref().is_some_and(&may_read));
            let (read, others): (Vec<_>, Vec<_>) = visible.partition(|entry| entry.readable.is_some());
            let is_read = |id| before.entries.get(&(id, own_version.clone())).is_some_and(|it| it.readable.is_some());
            let unreadable = others.iter().map(|entry| &entry.document).filter(|document| !is_read(document.id));
            let unreadable = BTreeSet::from_iter(unreadable.filter_map(|document| document.name.clone()));

            let repositories = read.iter().filter_map(|it| Some((it.document.id, it.readable.clone()?))).collect();
            let view = View::new(self.engine.clone(), self.caches.clone(), traffic.clone(), repositories);
            let answer = query(Arc::new(view), unreadable.into_iter().collect());

            let after = self.directory(traffic)?;
            let is_intact = read.iter().map(|entry| &entry.document).all(|then| {
                let now = after.entries.get(&(then.id, own_version.clone())).map(|entry| &entry.document);
                now.is_some_and(|now| now.name.is_some() && now.generation <= then.generation + 1)
            });
            if is_intact {
                return Ok(answer);
            }
            before = after;
        }
        bail!(Note::from(RemoteNote::KeepsChanging))
    }

    /// Whether the engine answers.
    pub fn check(&self, traffic: &Traffic) -> Result<()> {
        self.directory(traffic).map(drop)
    }

    fn directory(&self, traffic: &Traffic) -> Result<Arc<Directory>> {
        let kept = || self.directory.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().clone();
        let current = known.refreshed(&self.engine, traffic)?;
        *kept() = current.clone();
        Ok(current)
    }
}
