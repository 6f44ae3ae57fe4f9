//! Leaves long tables of numbers out of what is parsed. They name nothing, and cost the parser most for their size.

use std::borrow::Cow;

/// So much of each table stays, which no call with a fixed number of arguments exceeds.
const KEPT_ROWS: usize = 4;
const MIN_NUMBERS_IN_ROW: usize = 4;

/// The text with spaces in place of the later rows of each table.
pub fn without_numbers(text: &str) -> Cow<'_, str> {
    let mut prepared = Cow::Borrowed(text);
    let (mut start, mut rows) = (0, 0);
    for line in text.split_inclusive('\n') {
        match numbers_of(line) {
            Some(numbers) if rows >= KEPT_ROWS => {
                prepared.to_mut().replace_range(start..start + numbers.len(), &" ".repeat(numbers.len()))
            }
            Some(_) => rows += 1,
            None if line.trim_start().starts_with("//") => {}
            None => rows = 0,
        }
        start += line.len();
    }
    prepared
}

/// The line up to its last comma, if it has nothing but numbers and perhaps a comment.
fn numbers_of(line: &str) -> Option<&str> {
    line.trim_ascii_start().bytes().next().filter(u8::is_ascii_digit)?;
    let code = line.split_once("//").map_or(line, |(code, _)| code).trim_end();
    let is_number = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_digit()) && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let mut words = code.strip_suffix(',')?.split([',', ':']).map(str::trim);
    (words.clone().count() >= MIN_NUMBERS_IN_ROW && words.all(is_number)).then_some(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_numbers_of_later_rows_go() {
        let start = format!("var t = []int{{\n{}", "\t0x1f, 2, 3, 4,\n".repeat(4));
        let rest = "\t1, 2, face, 4,\n\t1, 2, 3, 4,\n}\n";
        let text = format!("{start}\t// Block\n\t1: 2, 3: 4, // Row\r\n{rest}");
        assert_eq!(without_numbers(&text), format!("{start}\t// Block\n             // Row\r\n{rest}"));
    }
}
