//! What a request is answered with.

use std::io::{self, Write};

use cx_map::MapRow;
use cx_note::{Failure, Notes};
use cx_pack::Pack;
use cx_record::{Record, Row, Writer};
use serde::{Deserialize, Serialize};

use crate::tally::{FileRow, SummaryRow};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Response {
    pub results: Result<Results, Failure>,
    pub notes: Notes,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Results {
    Rows(Rows),
    /// `None` if there was nothing to pack.
    Pack(Option<Box<Pack>>),
}

/// Results that are printed one to a line, best first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Rows {
    Records(Vec<Record>),
    /// Records that text shows with a line for each file.
    ByFile(Vec<Record>),
    Files(Vec<FileRow>),
    Summary(Vec<SummaryRow>),
    Map(Vec<MapRow>),
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Records(rows) | Self::ByFile(rows) => rows.is_empty(),
            Self::Files(rows) => rows.is_empty(),
            Self::Summary(rows) => rows.is_empty(),
            Self::Map(rows) => rows.is_empty(),
        }
    }

    pub fn write_to(&self, writer: &mut Writer<impl Write>) -> io::Result<()> {
        match self {
            Self::Records(rows) => writer.write_all(rows),
            Self::ByFile(rows) => writer.write_by_file(rows),
            Self::Files(rows) => writer.write_all(rows),
            Self::Summary(rows) => writer.write_all(rows),
            Self::Map(rows) => writer.write_all(rows),
        }
    }

    /// The path and the text of each row that quotes a file.
    pub(crate) fn quotations(&self) -> Box<dyn Iterator<Item = (&str, String)> + '_> {
        fn quote(row: &impl Row) -> (&str, String) {
            (row.path(), row.lines().concat())
        }
        match self {
            Self::Records(rows) | Self::ByFile(rows) => Box::new(rows.iter().map(quote)),
            Self::Files(rows) => Box::new(rows.iter().map(quote)),
            Self::Summary(rows) => Box::new(rows.iter().map(quote)),
            Self::Map(rows) => Box::new(rows.iter().map(quote)),
        }
    }
}
