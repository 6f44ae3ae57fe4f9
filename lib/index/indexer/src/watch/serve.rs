//! The watcher's loop: update after a quiet moment, or at once when a query asks.

use std::io::{ErrorKind, Write};

use anyhow::{Result, bail};
use cx_record::tell;
use cx_store::{Manifest, Stamps, watcher};
use cx_workspace::{Home, Workspace};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::events::{Events, News};
use crate::update::{Options, update};

/// How long writes are left to settle when nobody asks.
const SETTLING: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

struct Watcher<'a> {
    home: &'a Home,
    find_workspace: &'a dyn Fn() -> Result<Workspace>,
    workspace: Workspace,
    events: Events,
    news: News,
    /// The stamps that are current but for the news, and their id.
    known: Option<(u64, Stamps)>,
}

/// Serves queries until events cannot be relied on, and gives the reason.
pub fn until_unable(home: &Home, find_workspace: &dyn Fn() -> Result<Workspace>) -> Result<String> {
    let listener = match watcher::listen(home) {
        Ok(listener) => listener,
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("this workspace is watched already; stop that cx-index first")
        }
        Err(error) => return Ok(format!("queries cannot reach the watcher ({error})")),
    };
    listener.set_nonblocking(true)?;
    let events = match Events::new() {
        Ok(events) => events,
        Err(reason) => return Ok(reason),
    };
    let workspace = find_workspace()?;
    let mut watcher = Watcher { home, find_workspace, workspace, events, news: News::default(), known: None };
    let mut is_first = true;
    loop {
        // Whoever is accepted after the queue is drained could have written in between.
        let askers: Vec<_> = std::iter::from_fn(|| listener.accept().ok()).collect();
        if let Err(reason) = watcher.catch_up()? {
            return Ok(reason);
        }
        for (mut asker, _) in askers {
            if let Some((id, _)) = &watcher.known {
                asker.write_all(&id.to_le_bytes()).ok();
            }
        }
        if std::mem::take(&mut is_first) {
            tell("cx-index", "watching; Ctrl-C stops it");
        }
        let queue = watcher.events.queue();
        let mut sources = [PollFd::new(&listener, PollFlags::IN), PollFd::new(&queue, PollFlags::IN)];
        // A signal that interrupts either wait only brings the next round forward.
        poll(&mut sources, None).ok();
        poll(&mut sources[..1], Some(&SETTLING)).ok();
    }
}

impl Watcher<'_> {
    /// Leaves `known` current, or empty if that failed. The inner error ends the watching.
    fn catch_up(&mut self) -> Result<Result<(), String>> {
        self.events.drain(&mut self.news);
        let News { mut dirty, needs_sweep } = std::mem::take(&mut self.news);
        // No watch sees a root's parent being moved.
        dirty.extend((0..self.workspace.roots.len()).map(|root| (root, String::new())));
        let stored = Manifest::read(&self.home.data_folder()).ok().flatten().and_then(|manifest| manifest.stamps);
        let known = self.known.take().filter(|(id, _)| !needs_sweep && stored.is_some_and(|part| part.id == *id));
        if let Some((id, stamps)) = known {
            if stamps.are_current(&self.workspace, Some(&dirty)) {
                self.known = Some((id, stamps));
                return Ok(Ok(()));
            }
            // Its settings may be what has changed.
            self.workspace = (self.find_workspace)()?;
            self.update(Options { suspects: Some((id, &dirty)), ..Options::default() });
            // A changed ignore file can bring in folders without any event of theirs.
            if self.known.as_ref().is_some_and(|(_, now)| now.has_folders_of(&stamps)) {
                return Ok(self.cover_files());
            }
        }
        self.workspace = (self.find_workspace)()?;
        self.workspace.check_roots()?;
        // What happened in a folder before it was watched shows only in a sweep after that.
        loop {
            self.update(Options::default());
            let Some((_, stamps)) = &self.known else { return Ok(Ok(())) };
            match self.events.cover(&self.workspace, stamps) {
                Ok(true) => {}
                Ok(false) => return Ok(self.cover_files()),
                Err(reason) => return Ok(Err(reason)),
            }
        }
    }

    fn cover_files(&mut self) -> Result<(), String> {
        let Some((_, stamps)) = &self.known else { return Ok(()) };
        self.events.cover_files(&self.workspace, stamps, &mut self.news)?;
        // Done now, the next query does not have to wait for it.
        if stamps.are_current(&self.workspace, Some(&self.news.dirty)) {
            self.news.dirty.clear();
        }
        Ok(())
    }

    /// A failure, such as a full disk, may pass.
    fn update(&mut self, options: Options<'_>) {
        let updated = update(&self.workspace, options).map_err(|error| tell("cx-index", &format!("{error:#}")));
        self.known = updated.ok().filter(|summary| summary.home == *self.home).and_then(|summary| summary.stamps);
    }
}
