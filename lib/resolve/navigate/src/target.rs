//! What the user asks about: operands and piped records.

use anyhow::{Result, bail};
use cx_language::Lang;
use cx_record::path::{locate, locate_loosely};
use cx_record::{Incoming, Record, Role};
use cx_store::{FileId, FileSet, Index};

use crate::Piped;

/// 0 or empty stands for a part that was not given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub line: u32,
    pub col: u32,
    pub name: String,
}

#[derive(Clone, Debug)]
pub enum Target {
    Symbol(String),
    Place(Place),
    Piped(Box<Piped>),
    /// A record from cx-diff whose file is no longer there.
    Gone(Box<Record>),
}

impl Target {
    /// Reads an operand as a place if it starts with a file's path, and else as a name.
    pub fn parse(index: &Index, operand: &str) -> Result<Self> {
        let exists = |path: &str| locate_loosely(&index.workspace().current, path).is_file();
        let number = |text: &str| text.parse::<u32>().ok();
        let with_line =
            |text: &'_ str| text.rsplit_once(':').and_then(|(path, line)| Some((path.to_owned(), number(line)?)));
        let with_detail = operand.rsplit_once(':').and_then(|(start, detail)| Some((with_line(start)?, detail)));
        let readings: Vec<_> = with_detail.into_iter().chain(with_line(operand).map(|place| (place, ""))).collect();
        let Some(((path, line), detail)) = readings.iter().find(|((path, _), _)| exists(path)).or(readings.first())
        else {
            // A bare word is a name, even beside a script that is called the same.
            let is_path = operand.contains(['.', '/']) && exists(operand)
                || operand.contains('/')
                    && locate(&index.workspace().current, operand).is_dir()
                    && index.select(operand).is_err()
                || operand.contains('/')
                    && !operand.contains('#')
                    && cx_text::classify::lang_of(operand, "") != Lang::Text
                    && !cx_resolver::symbol::is_known(index, operand);
            return if is_path { Self::in_file(index, operand, None, "") } else { Self::symbol(operand) };
        };
        Self::in_file(index, path, Some(*line), detail)
    }

    /// Where it points, unless it is a name.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Symbol(_) | Self::Gone(_) => None,
            Self::Place(place) => Some(place.clone()),
            Self::Piped(piped) => Some(piped.place()),
        }
    }

    /// The records from cx-diff that [`Piped::locate`] finds no file for.
    pub fn gone(index: &Index, incoming: &[Incoming]) -> Vec<Self> {
        let is_gone = |record: &&Record| {
            record.change_kind().is_some() && !locate(&index.workspace().current, &record.path).is_file()
        };
        incoming.iter().map(|one| &one.record).filter(is_gone).map(|record| Self::Gone(record.clone().into())).collect()
    }

    /// Its record, if cx-diff sent it.
    pub fn changed(&self) -> Option<&Record> {
        match self {
            Self::Piped(piped) => Some(&piped.record).filter(|record| record.change_kind().is_some()),
            Self::Gone(record) => Some(record),
            Self::Symbol(_) | Self::Place(_) => None,
        }
    }

    pub fn is_context(&self) -> bool {
        matches!(self, Self::Piped(piped) if piped.record.role == Some(Role::Context))
    }

    pub fn symbol(name: &str) -> Result<Self> {
        if name.trim().is_empty() {
            bail!("the target is empty; give a Name, Type.method or PATH:LINE:COL");
        }
        Ok(Self::Symbol(name.trim().trim_end_matches("()").to_owned()))
    }

    fn in_file(index: &Index, path: &str, line: Option<u32>, detail: &str) -> Result<Self> {
        let FileSet::File(file) = index.select(path)? else { bail!("{path} is a folder; name a file in it") };
        let lines = index.info(file).lines;
        if let Some(line) = line.filter(|line| !(1..=lines).contains(line)) {
            bail!("{path} has no line {line}; give one from 1 to {lines}");
        }
        let (col, name) = detail.parse().map_or((0, detail.to_owned()), |col| (col, String::new()));
        Ok(Self::Place(Place { file, line: line.unwrap_or(0), col, name }))
    }
}
