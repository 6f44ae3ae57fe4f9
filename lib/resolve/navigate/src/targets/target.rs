//! One thing that a query is about: a name, a request, a place or a piped record.

use anyhow::{Result, bail};
use cx_record::{Incoming, Record, Role};
use cx_resolver::symbol;
use cx_routes::Request;
use cx_store::{FileSet, IN_ARCHIVE, Index};
use cx_text::classify::lang_of;

use super::piped::Piped;
use super::place::Place;

#[derive(Clone, Debug)]
pub enum Target {
    Symbol(String),
    Request(Request),
    Place(Place),
    Piped(Box<Piped>),
    /// A record from cx-diff whose file is no longer there.
    Gone(Box<Record>),
}

impl Target {
    /// Reads an operand as a place if it starts with a file's path, and else as a name.
    pub fn parse(index: &Index, operand: &str) -> Result<Self> {
        if let Some(request) = Request::parse(operand).filter(|request| request.path != operand) {
            return Ok(Self::Request(request));
        }
        // A path may itself end in `:12`, so the reading whose file exists wins.
        let with_detail = operand.rsplit_once(':').and_then(|(start, detail)| Some((split_line(start)?, detail)));
        let without_detail = split_line(operand).map(|place| (place, ""));
        let readings = Vec::from_iter(with_detail.into_iter().chain(without_detail));
        match readings.iter().find(|((path, _), _)| is_file(index, path)).or(readings.first()) {
            Some(&((path, line), detail)) => Self::in_file(index, path, Some(line), detail),
            None if is_meant_as_path(index, operand) => Self::in_file(index, operand, None, ""),
            None => Self::symbol(operand),
        }
    }

    pub fn symbol(name: &str) -> Result<Self> {
        if name.trim().is_empty() {
            bail!("the target is empty; give a Name, Type.method or PATH:LINE:COL");
        }
        Ok(Request::parse(name)
            .map_or_else(|| Self::Symbol(name.trim().trim_end_matches("()").to_owned()), Self::Request))
    }

    /// `detail` is a column, a name or empty.
    fn in_file(index: &Index, path: &str, line: Option<u32>, detail: &str) -> Result<Self> {
        let FileSet::File(file) = index.select(path)? else { bail!("{path} is a folder; name a file in it") };
        let lines = index.info(file).lines;
        if let Some(line) = line.filter(|line| !(1..=lines).contains(line)) {
            bail!("{path} has no line {line}; give one from 1 to {lines}");
        }
        let (col, name) = detail.parse().map_or((0, detail.to_owned()), |col| (col, String::new()));
        Ok(Self::Place(Place { file, line: line.unwrap_or(0), col, name }))
    }

    /// The records from cx-diff that [`Piped::locate`] finds no file for.
    pub fn gone(index: &Index, incoming: &[Incoming]) -> Vec<Self> {
        let changes = incoming.iter().map(|one| &one.record).filter(|record| record.change_kind().is_some());
        let gone = changes.filter(|record| !index.is_file(&record.path));
        gone.map(|record| Self::Gone(record.clone().into())).collect()
    }

    /// Where it points, unless it is a name.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Symbol(_) | Self::Request(_) | Self::Gone(_) => None,
            Self::Place(place) => Some(place.clone()),
            Self::Piped(piped) => Some(piped.place()),
        }
    }

    /// Its record, if cx-diff sent it.
    pub fn changed(&self) -> Option<&Record> {
        match self {
            Self::Piped(piped) => Some(&piped.record).filter(|record| record.change_kind().is_some()),
            Self::Gone(record) => Some(record),
            Self::Symbol(_) | Self::Request(_) | Self::Place(_) => None,
        }
    }

    pub fn is_context(&self) -> bool {
        matches!(self, Self::Piped(piped) if piped.record.role == Some(Role::Context))
    }
}

/// Splits `PATH:LINE`.
fn split_line(text: &str) -> Option<(&str, u32)> {
    let (path, line) = text.rsplit_once(':')?;
    Some((path, line.parse().ok()?))
}

fn is_file(index: &Index, path: &str) -> bool {
    index.is_file(path) || path.contains(IN_ARCHIVE)
}

/// Whether an operand without a line is a path. One that cannot be used still is, so that the error is about the path.
fn is_meant_as_path(index: &Index, operand: &str) -> bool {
    if !operand.contains('/') {
        // A bare word is a name, even beside a script that is called the same.
        return operand.contains('.') && is_file(index, operand);
    }
    let is_unusable_folder = || index.exists(operand) && index.select(operand).is_err();
    let is_missing_file =
        || !operand.contains('#') && lang_of(operand, "").is_known() && !symbol::is_known(index, operand);
    is_file(index, operand) || is_unusable_folder() || is_missing_file()
}
