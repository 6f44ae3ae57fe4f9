//! Turns a file's bytes into the UTF-8 text that all offsets refer to.

use std::borrow::Cow;

use cx_language::conventions::files::is_notebook;

/// How bytes without a byte order mark are read. It is declared, never guessed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding(&'static encoding_rs::Encoding);

#[derive(Default)]
pub struct Decoded {
    pub text: String,
    /// If bytes were replaced by U+FFFD: the encoding that they do not fit.
    pub misread_as: Option<Encoding>,
}

impl Decoded {
    /// Where lines end with CR alone, an editor counts them as lines too. No offset changes.
    pub fn with_line_feeds(mut self) -> Self {
        if !self.text.contains('\n') {
            self.text = self.text.replace('\r', "\n");
        }
        self
    }
}

impl Encoding {
    pub const UTF_8: Self = Self(&encoding_rs::UTF_8_INIT);

    /// By a label of the WHATWG Encoding Standard.
    pub fn for_label(label: &str) -> Option<Self> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// Bytes that are handed over, and are the text already, are not copied.
    pub fn decode<'a>(self, bytes: impl Into<Cow<'a, [u8]>>) -> Decoded {
        let bytes = bytes.into();
        let (text, used, has_replaced) = self.0.decode(&bytes);
        let text = match text {
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                String::from_utf8(bytes.into_owned()).unwrap_or_default()
            }
            text => text.into_owned(),
        };
        Decoded { text, misread_as: has_replaced.then_some(Self(used)) }
    }

    /// Whether these bytes are sure to give the text that they give in UTF-8.
    pub fn reads_like_utf8(self, bytes: &[u8]) -> bool {
        self == Self::UTF_8 || self.0.is_ascii_compatible() && bytes.is_ascii()
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self::UTF_8
    }
}

/// The text of a file, or `None` if it is binary. Line numbers are those of the file on disk.
pub fn decode<'a>(path: &str, bytes: impl Into<Cow<'a, [u8]>>, encoding: Encoding) -> Option<Decoded> {
    let bytes = bytes.into();
    // Where a NUL byte is a NUL character, a large binary file need not be decoded to find one.
    let is_bytewise = encoding.0.is_ascii_compatible() && encoding_rs::Encoding::for_bom(&bytes).is_none();
    if is_bytewise && memchr::memchr(0, &bytes).is_some() {
        return code_with_stray_nuls(path, &bytes).map(|text| encoding.decode(text.as_bytes()).with_line_feeds());
    }
    let mut decoded = encoding.decode(bytes).with_line_feeds();
    if !is_bytewise && memchr::memchr(0, decoded.text.as_bytes()).is_some() {
        return None;
    }
    if is_notebook(path) {
        decoded.text = notebook_sources(&decoded.text).unwrap_or(decoded.text);
    }
    Some(decoded)
}

/// Source code may have a NUL in a string or a comment, and its uses must not be lost for that. Each becomes a space.
fn code_with_stray_nuls(path: &str, bytes: &[u8]) -> Option<String> {
    const MIN_BYTES_PER_NUL: usize = 20;
    let is_code = crate::classify::lang_of(path, "").has_references()
        && memchr::memchr_iter(0, bytes).count() * MIN_BYTES_PER_NUL <= bytes.len();
    Some(str::from_utf8(is_code.then_some(bytes)?).ok()?.replace('\0', " "))
}

/// Blanks everything but the cells' sources, which Jupyter writes as one JSON string a line.
/// `None` for a notebook in any other layout.
fn notebook_sources(json: &str) -> Option<String> {
    let mut text = String::new();
    let (mut in_source, mut found) = (false, false);
    for line in json.lines() {
        let item = line.trim().trim_end_matches(',');
        let string = if in_source { Some(item) } else { item.strip_prefix("\"source\":").map(str::trim) };
        match string.map(|string| (string, serde_json::from_str::<String>(string))) {
            Some((_, Ok(source))) => {
                text.push_str(&source.trim_end_matches(['\r', '\n']).replace('\n', " "));
                found = true;
            }
            Some((other, Err(_))) => in_source = other == "[",
            None => {}
        }
        text.push('\n');
    }
    found.then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_outranks_the_declared_encoding() {
        let text = "// 日本語のコメントを表示する\nfunc main() {}\n";
        let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        let shift_jis = encoding_rs::SHIFT_JIS.encode(text).0.into_owned();
        for bytes in [format!("\u{feff}{text}").into_bytes(), utf16, shift_jis] {
            assert_eq!(decode("a.go", &bytes, Encoding::for_label("sjis").unwrap()).unwrap().text, text);
        }
        assert!(decode("a.png", b"PNG\0", Encoding::UTF_8).is_none());
    }

    #[test]
    fn a_notebook_keeps_its_sources_on_their_lines() {
        let json = "{\n \"outputs\": [\n  \"noise\"\n ],\n \"source\": [\n  \"x = \\\"a\\\"\\n\",\n  \"y\"\n ]\n}\n";
        assert_eq!(decode("a.ipynb", json.as_bytes(), Encoding::UTF_8).unwrap().text, "\n\n\n\n\nx = \"a\"\ny\n\n\n");
    }
}
