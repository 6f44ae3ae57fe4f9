//! Holds on to files that keep changing, so that a query and `cx-index` see the same bytes.
//!
//! The query reads such a file once, and hands the bytes to `cx-index` on its input. They never reach the disk.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use bincode::{Decode, Encode};
use cx_record::path::to_text;

/// Tells `cx-index` that its input has pinned files.
const VARIABLE: &str = "CX_PINNED_INPUT";

/// The bytes of files, by their location.
#[derive(Clone, Default, Encode, Decode)]
pub struct Pinned(BTreeMap<String, Arc<[u8]>>);

impl Pinned {
    /// What the query that started this process has handed to it.
    pub fn received() -> &'static Self {
        static RECEIVED: LazyLock<Pinned> = LazyLock::new(|| {
            let mut input = Vec::new();
            if std::env::var_os(VARIABLE).is_some() {
                // Without them the query finds the files changed, and asks again.
                std::io::stdin().read_to_end(&mut input).ok();
            }
            crate::decode(&input).unwrap_or_default()
        });
        &RECEIVED
    }

    pub fn get(&self, location: &Path) -> Option<&[u8]> {
        if self.0.is_empty() {
            return None;
        }
        self.0.get(&to_text(location)).map(|bytes| &bytes[..])
    }

    /// Takes the file as it is now, unless it cannot be read.
    pub(crate) fn pin(&mut self, location: &Path) {
        match crate::read_regular(location, crate::MAX_FILE_BYTES) {
            Ok(bytes) => self.0.insert(to_text(location), bytes.into()),
            Err(_) => self.0.remove(&to_text(location)),
        };
    }

    /// Runs `cx-index` with these files, and collects its standard output.
    pub(crate) fn hand_to(&self, command: &mut Command) -> Result<Output> {
        if self.0.is_empty() {
            return Ok(command.stdin(Stdio::null()).output()?);
        }
        let input = crate::encode(self)?;
        let mut child = command.env(VARIABLE, "1").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        if let Some(mut pipe) = child.stdin.take() {
            // It does not read them if it has nothing to index.
            pipe.write_all(&input).ok();
        }
        Ok(child.wait_with_output()?)
    }
}
