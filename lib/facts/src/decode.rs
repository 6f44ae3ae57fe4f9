//! Turns a file's bytes into the UTF-8 text that all offsets refer to.

use encoding_rs::Encoding;

/// How much of a file decides its encoding.
const SAMPLE_BYTES: usize = 64 << 10;

/// The text of a file, or `None` if it is binary. Line numbers are those of the file on disk.
pub fn decode(path: &str, bytes: Vec<u8>) -> Option<String> {
    let text = match Encoding::for_bom(&bytes) {
        Some((encoding, bom)) => encoding.decode_without_bom_handling(&bytes[bom..]).0.into_owned(),
        None if memchr::memchr(0, &bytes).is_some() => return None,
        None => String::from_utf8(bytes).unwrap_or_else(|error| decode_legacy(error.as_bytes())),
    };
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return None;
    }
    Some(if path.ends_with(".ipynb") { notebook_sources(&text).unwrap_or(text) } else { text })
}

fn decode_legacy(bytes: &[u8]) -> String {
    let (mut non_ascii, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        non_ascii += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += chunk.invalid().len();
    }
    // UTF-8 with a stray byte is still UTF-8.
    if non_ascii > invalid {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(8);
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(&bytes[start..bytes.len().min(start + SAMPLE_BYTES)], false);
    detector.guess(None, false).decode_without_bom_handling(bytes).0.into_owned()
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
    fn every_encoding_gives_the_same_text() {
        let text = "// 日本語のコメントを表示する\nfunc main() {}\n";
        let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        let shift_jis = encoding_rs::SHIFT_JIS.encode(text).0.into_owned();
        for bytes in [format!("\u{feff}{text}").into_bytes(), utf16, shift_jis] {
            assert_eq!(decode("a.go", bytes).as_deref(), Some(text));
        }
        assert_eq!(decode("a.go", b"// caf\xe9 au lait\n".to_vec()).as_deref(), Some("// café au lait\n"));
        assert_eq!(decode("a.png", b"PNG\0".to_vec()), None);
    }

    #[test]
    fn a_notebook_keeps_its_sources_on_their_lines() {
        let json = "{\n \"outputs\": [\n  \"noise\"\n ],\n \"source\": [\n  \"x = \\\"a\\\"\\n\",\n  \"y\"\n ]\n}\n";
        assert_eq!(decode("a.ipynb", json.into()).unwrap(), "\n\n\n\n\nx = \"a\"\ny\n\n\n");
    }
}
