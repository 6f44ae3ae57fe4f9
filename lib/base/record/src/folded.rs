//! The short form of a record that shares a line of text with another of its file.

use crate::{Confidence, Purpose, Record, Relation, Role, Word};

pub(crate) const ALSO: &str = "also ";
const MAX_CODE_BYTES: usize = 60;

impl Record {
    pub(crate) fn shortened(&self) -> Self {
        let mut short = self.clone();
        short.passages.iter_mut().for_each(|passages| passages.sort_unstable());
        if self.change_kind().is_some() {
            return short;
        } else if self.role.is_some_and(Role::defines) && is_plain(&self.name) {
            short.text.clone_from(&self.name);
        } else if self.text.len() > MAX_CODE_BYTES {
            short.text = format!("{}…", &self.text[..self.text.floor_char_boundary(MAX_CODE_BYTES)]);
        }
        short
    }

    pub(crate) fn can_hold(&self, other: &Self) -> bool {
        let is_simple = |record: &Self| {
            record.line > 0 && record.change_kind().is_none() && record.role.is_some_and(|it| it != Role::Context)
        };
        let has_more = other.relation.is_some_and(|relation| relation != Relation::None && !relation.is_call_step())
            || other.copies.as_ref().is_some_and(|copies| !copies.is_empty())
            || other.passages.as_ref().is_some_and(|passages| !passages.is_empty())
            || !other.unusual_extent().is_empty()
            || other.is_doubted_use() && other.doubted_symbol() != self.doubted_symbol();
        self.path == other.path && is_simple(self) && is_simple(other) && !has_more
    }

    /// `NAME:LINE:COL` and the marks in which it differs from the line's first record.
    pub(crate) fn short_form(&self, first: &Self) -> String {
        let name = match self.purpose {
            _ if self.role.is_some_and(Role::defines) => &self.name,
            Some(Purpose::Caller | Purpose::Test) => self.within.rsplit('.').next().unwrap_or_default(),
            _ => "",
        };
        let mut text = format!("{}:{}:{}", if is_plain(name) { name } else { "" }, self.line, self.col);
        let marks = [
            self.role.filter(|_| self.role != first.role).map(|role| role.to_string()),
            self.confidence.filter(|_| self.confidence != first.confidence).map(|confidence| confidence.to_string()),
            self.confidence.is_none().then(|| format!("{:.2}", self.shown_score())),
            self.purpose.filter(|_| self.purpose != first.purpose).map(|purpose| purpose.to_string()),
        ];
        for mark in marks.into_iter().flatten() {
            text = format!("{text} {mark}");
        }
        text
    }

    /// Takes the list after `also` off the end of its text. The caller must know that to be no comment in the code.
    pub fn take_folded(&mut self) -> Option<String> {
        let (code, remarks) = self.text.rsplit_once("  # ")?;
        let (own, last) = remarks.rsplit_once("; ").unwrap_or(("", remarks));
        let folded = last.strip_prefix(ALSO)?.to_owned();
        self.text = format!("{code}  # {own}");
        Some(folded)
    }

    /// The records of such a list. This one must have had its remarks read.
    pub fn unfold(&self, folded: &str) -> Vec<Self> {
        folded.split(", ").filter_map(|item| self.read_short_form(item)).collect()
    }

    fn read_short_form(&self, item: &str) -> Option<Self> {
        let mut words = item.split(' ');
        let mut place = words.next()?.rsplit(':');
        let (col, line) = (place.next()?.parse().ok()?, place.next()?.parse().ok()?);
        let Self { role, confidence, purpose, .. } = *self;
        let mut record = Self { path: self.path.clone(), line, col, role, confidence, purpose, ..Self::default() };
        for mark in words {
            if let Ok(score) = mark.parse() {
                (record.score, record.scored, record.confidence) = (score, true, None);
            }
            record.role = Role::parse(mark).or(record.role);
            record.confidence = Confidence::parse(mark).or(record.confidence);
            record.purpose = Purpose::parse(mark).or(record.purpose);
        }
        if record.is_doubted_use() {
            record.symbol = self.doubted_symbol().to_owned();
        }
        Some(record)
    }
}

fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_?!$~".contains(c))
}
