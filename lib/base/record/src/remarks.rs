//! The parts of a record's text besides its place and code. With the index, they give the next tool all that JSON does.

use crate::{Change, ChangeKind, Confidence, Kind, Record, Relation, Role, Word, lines};

/// In place of the role, for a record about a file as a whole.
pub(crate) const FILE: &str = "file";
/// The mark of a place that was passed on as it came: neither resolved nor scored.
pub(crate) const GIVEN: &str = "given";
/// Ends a row of `--count`, whose number would otherwise be read as a line.
pub const COUNT: &str = "  # count";

impl Record {
    /// What stands between the brackets. No mark means `exact`.
    pub(crate) fn label(&self) -> String {
        // A definition that went with its file has no line either.
        let is_gone = self.change_kind().is_some() && self.role.is_some_and(Role::defines);
        let is_file = self.line == 0 && !is_gone;
        let mut label = if is_file { FILE.to_owned() } else { self.role.unwrap_or(Role::Text).to_string() };
        if self.role == Some(Role::Context) {
            return label;
        }
        if !self.within.is_empty() {
            label = format!("{label} {}", self.within);
        }
        match self.confidence {
            _ if let Some(kind) = self.change_kind() => format!("{label}, {kind}"),
            Some(Confidence::Exact) => label,
            Some(doubt) => format!("{label}, {doubt}"),
            None if self.scored || self.score > 0.0 => format!("{label}, {:.2}", self.shown_score()),
            None if is_file => label,
            None => format!("{label}, {GIVEN}"),
        }
    }

    /// The record as a line of text.
    pub(crate) fn with_remarks(&self, remarks: &str) -> String {
        // The reader takes what follows the last mark, which must not be a comment in the code.
        let needs_mark = self.change_kind().is_some() && self.text.contains("  #");
        let mark = if remarks.is_empty() && !needs_mark { "" } else { "  # " };
        let (line, col) = (self.line.max(1), self.col.max(1));
        format!("{}{}:{line}:{col}: [{}] {}{mark}{remarks}", self.branch, self.path, self.label(), self.text)
    }

    /// What follows the code after `#`.
    pub(crate) fn remarks(&self) -> String {
        let relation = match self.relation {
            _ if !self.branch.is_empty() => self.why.clone(),
            Some(Relation::Variant) => self.name.clone(),
            Some(relation) if self.count.is_some() && !self.why.is_empty() => format!("{relation}: {}", self.why),
            Some(relation) if !relation.is_call_step() => relation.to_string(),
            _ => String::new(),
        };
        let keyed = |key: &str, value: &str| if value.is_empty() { String::new() } else { format!("{key}{value}") };
        let parts = [
            keyed("for: ", self.purpose.map_or("", Word::as_str)),
            relation,
            keyed("of ", self.doubted_symbol()),
            self.unusual_extent(),
            keyed("see ", &lines::as_text(self.passages.as_deref().unwrap_or_default())),
            keyed("copies: ", &self.copies.as_deref().unwrap_or_default().replace('\n', ", ")),
            self.explain.clone().unwrap_or_default(),
            self.change.as_ref().map(|change| self.change_remark(change)).unwrap_or_default(),
        ];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("; ")
    }

    /// A use that is not exact was listed for one symbol, while its place alone may lead to another.
    pub(crate) fn doubted_symbol(&self) -> &str {
        if self.is_doubted_use() { &self.symbol } else { "" }
    }

    pub(crate) fn is_doubted_use(&self) -> bool {
        let is_doubted = self.confidence.is_some_and(|confidence| confidence != Confidence::Exact);
        let is_use = !self.role.is_some_and(Role::defines) && self.change_kind().is_none();
        is_doubted && is_use
    }

    /// Its lines, unless they are those of the definition around its column.
    pub(crate) fn unusual_extent(&self) -> String {
        let is_long_import =
            self.role == Some(Role::Import) && self.within.is_empty() && self.start_line != self.end_line;
        let key = match self.col {
            _ if self.start_line == 0 => return String::new(),
            0 => "all of",
            _ if self.kind == Some(Kind::File) || is_long_import => "in",
            _ => return String::new(),
        };
        format!("{key} {}", lines::as_text(&[(self.start_line, self.end_line)]))
    }

    /// The reverse of [`Self::unusual_extent`]. Tells whether `part` is one.
    pub(crate) fn read_extent(&mut self, part: &str) -> bool {
        let extent_after = |key: &str| lines::parse(part.strip_prefix(key)?).first().copied();
        let is_file = if let Some(extent) = extent_after("all of ") {
            (self.start_line, self.end_line) = extent;
            self.col = 0;
            self.role == Some(Role::Text) && self.start_line == 1 && self.change.is_none()
        } else if let Some(extent) = extent_after("in ") {
            (self.start_line, self.end_line) = extent;
            self.role != Some(Role::Import)
        } else {
            return false;
        };
        self.kind = is_file.then_some(Kind::File).or(self.kind);
        true
    }

    /// All that the next tool needs, for text output. A deleted symbol has no place to be found by.
    fn change_remark(&self, change: &Change) -> String {
        let is_deleted = change.kind == Some(ChangeKind::Deleted) && self.role != Some(Role::Text);
        let parts = [
            ("lines ", &*lines::as_text(&change.lines)),
            ("symbol ", if is_deleted { &self.symbol } else { "" }),
            ("kind ", self.kind.filter(|_| is_deleted).map_or("", Word::as_str)),
            ("overrode ", if change.overrode { "a method" } else { "" }),
            ("old name ", &change.old_name),
            ("from ", &change.old_path),
            ("was ", &change.old_signature),
        ];
        let given = parts.iter().filter(|(_, value)| !value.is_empty());
        Vec::from_iter(given.map(|(label, value)| format!("{label}{value}"))).join("; ")
    }

    /// Fills in what a remark says of a change.
    pub(crate) fn read_change(&mut self, kind: ChangeKind, remark: &str) {
        let remark = format!("; {}", remark.trim());
        // A signature may hold the separator, and so comes last.
        let (parts, signature) = remark.split_once("; was ").unwrap_or((&remark, ""));
        let part = |label| parts.split("; ").find_map(|part| part.strip_prefix(label)).unwrap_or_default().to_owned();
        let change = Change {
            kind: Some(kind),
            lines: lines::parse(&part("lines ")),
            old_name: part("old name "),
            old_path: part("from "),
            old_signature: signature.to_owned(),
            overrode: !part("overrode ").is_empty(),
        };
        self.kind = self.kind.or(Word::parse(&part("kind ")));
        self.change = Some(change.into());
        self.symbol = part("symbol ");
    }

    /// Moves what follows the last `#` of its text into its keys. The caller must know that to be no comment in the code.
    ///
    /// Returns the word that stands in the place of a relation, since that of a variant is its spelling.
    pub fn read_remarks(&mut self) -> Option<String> {
        let (code, remarks) = self.text.rsplit_once("  # ")?;
        let mut word = None;
        let (code, remarks) = (code.to_owned(), remarks.to_owned());
        self.text = code;
        for part in remarks.split("; ") {
            if self.read_extent(part) {
                continue;
            }
            if let Some(purpose) = part.strip_prefix("for: ") {
                self.purpose = Word::parse(purpose);
            } else if let Some(symbol) = part.strip_prefix("of ") {
                self.symbol = symbol.to_owned();
            } else if let Some(passages) = part.strip_prefix("see ") {
                self.passages = Some(lines::parse(passages));
            } else if let Some(copies) = part.strip_prefix("copies: ") {
                self.copies = Some(one_a_line(copies));
            } else if word.is_none() {
                let (relation, why) = part.split_once(": ").unwrap_or((part, ""));
                if !relation.contains([' ', '=']) {
                    self.relation = Relation::parse(relation);
                    self.why = why.to_owned();
                    word = Some(relation.to_owned());
                }
            }
        }
        word
    }
}

/// A comma parts two places only after a line's number, as a path may hold one too.
fn one_a_line(places: &str) -> String {
    let mut lines = String::new();
    for part in places.split_inclusive(", ") {
        let has_line = |place: &&str| place.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
        match part.strip_suffix(", ").filter(has_line) {
            Some(place) => lines.extend([place, "\n"]),
            None => lines.push_str(part),
        }
    }
    lines
}
