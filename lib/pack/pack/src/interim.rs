// INTERIM: this whole file, with the fields and methods marked so in output.rs.

use anyhow::Result;
use cx_note::Notes;
use cx_store::Index;

pub use crate::input::{Input as Order, configured_pins as standing_pins};
use crate::{Candidate, Options, Pack, Seen};

pub struct Request {
    pub wants: Vec<Candidate>,
}

impl Request {
    pub fn of(index: &mut Index, order: Order<'_>, notes: &mut Notes) -> Result<Self> {
        Ok(Self { wants: crate::candidates(index, &order, notes)? })
    }
}

pub fn pack(index: &Index, request: &Request, options: Options, seen: &Seen) -> Result<Pack> {
    let pack = crate::build(index, &request.wants, options, seen)?;
    Ok(Pack { markdown: pack.markdown(&cx_note::CommandLine), ..pack })
}

impl Seen {
    pub fn read(files: &[std::path::PathBuf]) -> Result<Self> {
        Self::open(std::path::Path::new(""), files)
    }
}

impl Pack {
    pub fn is_masked(&self) -> bool {
        cx_secrets::shows_mask(self.body.as_bytes())
    }
}
