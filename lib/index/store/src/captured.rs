//! Holds the bytes of files that keep changing, so that a query and `cx-index` see the same version.
//!
//! The query reads such a file once, and hands the bytes to `cx-index` on its input. They never reach the disk.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bincode::{Decode, Encode};
use cx_record::path::to_text;

use crate::format::codec::MAX_FILE_BYTES;

/// The bytes of files, by their location.
#[derive(Clone, Default, Encode, Decode)]
pub struct CapturedFiles(BTreeMap<String, Arc<[u8]>>);

impl CapturedFiles {
    /// The variable that tells `cx-index` that its input has captured files.
    pub const VARIABLE: &str = "CX_CAPTURED_INPUT";

    pub fn get(&self, location: &Path) -> Option<&[u8]> {
        if self.0.is_empty() {
            return None;
        }
        self.0.get(&to_text(location)).map(|bytes| &bytes[..])
    }

    /// Takes the file as it is now, unless it cannot be read.
    pub(crate) fn capture(&mut self, location: &Path) {
        match cx_disk::read_regular(location, MAX_FILE_BYTES) {
            Ok(bytes) => self.0.insert(to_text(location), bytes.into()),
            Err(_) => self.0.remove(&to_text(location)),
        };
    }
}
