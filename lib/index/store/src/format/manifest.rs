//! The one file that says what the index is. Replacing it is the commit.

use std::path::Path;

use anyhow::Result;
use bincode::{Decode, Encode};
use cx_workspace::{MANIFEST_FILE, Workspace};

use super::codec::{FEATURE_VERSION, decode, encode};
use super::container::{Container, PartRef};
use super::segment::SegmentEntry;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Manifest {
    pub feature_version: u32,
    /// The model behind every vector in the index.
    pub model: Option<ModelInfo>,
    pub roots: Vec<RootEntry>,
    /// The files whose users put them in another area than their own name and text do, by their position among all.
    pub areas: Vec<(u32, cx_record::Area)>,
    /// The name of the encoding in which the files were read.
    pub encoding: String,
    /// The only part that is tied to this machine. Without it, files are compared by content.
    pub stamps: Option<PartRef>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct ModelInfo {
    pub name: String,
    /// The hash of its table.
    pub id: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct RootEntry {
    pub name: String,
    pub segments: Vec<SegmentEntry>,
    /// Symbolic links that stay inside the root, as (link, target), in order.
    pub links: Vec<(String, String)>,
}

impl Manifest {
    /// `None` if there is none, or one that an older or newer cx filled differently.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(MANIFEST_FILE);
        if !path.try_exists().unwrap_or(true) {
            return Ok(None);
        }
        // The version comes first, so that it can be read whatever follows.
        let container = Container::open(&path)?;
        let bytes = container.section(MANIFEST_FILE)?;
        Ok((decode::<u32>(bytes)? == FEATURE_VERSION).then(|| decode(bytes)).transpose()?)
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        Container::write(&folder.join(MANIFEST_FILE), &[(MANIFEST_FILE, &encode(self)?)])
    }

    /// Whether its roots and its encoding are those of `workspace`.
    pub fn fits(&self, workspace: &Workspace) -> bool {
        self.roots.iter().map(|root| &root.name).eq(workspace.roots.iter().map(|root| &root.name))
            && self.encoding == workspace.config.encoding.name()
    }

    /// Every file that belongs to the index, but for the manifest itself.
    pub fn parts(&self) -> impl Iterator<Item = PartRef> {
        let segments = self.roots.iter().flat_map(|root| &root.segments);
        segments.flat_map(SegmentEntry::parts).chain(self.stamps)
    }
}
