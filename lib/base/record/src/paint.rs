//! A row's text for a terminal: coloured, with its match marked and its path a link.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::{Row, path, printable};

const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

// The terminal's codes for the styles.
const BOLD: &str = "1";
const FAINT: &str = "2";
const GREEN: &str = "32";
const MAGENTA: &str = "35";
const CYAN: &str = "36";
const BOLD_RED: &str = "1;31";
const BOLD_MAGENTA: &str = "1;35";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Paint {
    pub is_terminal: bool,
    pub colours: bool,
    pub links: bool,
}

impl Paint {
    /// For stdout. `NO_COLOR` leaves the text plain.
    pub fn detect() -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let is_terminal = std::io::IsTerminal::is_terminal(&std::io::stdout());
        let is_able = is_terminal && variable("TERM").is_some_and(|it| it != "dumb");
        let colours = is_able && variable("NO_COLOR").is_none();
        Self { is_terminal, colours, links: colours && variable("TERM").is_some_and(|it| it != "linux") }
    }

    pub fn faint(self, text: &str) -> String {
        self.styled(FAINT, text)
    }

    pub fn verdict(self, is_good: bool, text: &str) -> String {
        self.styled(if is_good { GREEN } else { BOLD_RED }, text)
    }

    /// A pack's Markdown, with its headings, paths and line numbers marked.
    pub fn pack(self, markdown: &str) -> String {
        let painted = |line: &str| {
            let numbered = line.split_once('\t').filter(|(number, _)| number.parse::<u32>().is_ok());
            let file = line.strip_prefix("## ").and_then(|heading| heading.rsplit_once(" ("));
            match (numbered, file) {
                (Some((number, code)), _) => format!("{}\t{code}", self.styled(GREEN, number)),
                (_, Some((path, view))) => {
                    format!("## {} ({view}", self.linked(path, &self.styled(BOLD_MAGENTA, path)))
                }
                _ if line.starts_with('#') => self.styled(BOLD, line),
                _ if line.starts_with("```") || line == "..." => self.faint(line),
                _ => line.to_owned(),
            }
        };
        if self.colours { markdown.lines().map(|line| painted(line) + "\n").collect() } else { markdown.to_owned() }
    }

    fn styled(self, style: &str, text: &str) -> String {
        if self.colours && !text.is_empty() { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }

    /// `line` is one of the row's own.
    pub fn line(self, row: &impl Row, line: &str) -> String {
        let (line, path) = (printable(line), printable(row.path()));
        let Some((before, rest)) = line.split_once(&*path).filter(|_| self.colours && !path.is_empty()) else {
            return line.into_owned();
        };
        let shown = self.linked(row.path(), &self.styled(MAGENTA, &path));
        let Some((place, (label, rest))) =
            rest.split_once(" [").and_then(|(place, rest)| Some((place, rest.split_once("] ")?)))
        else {
            return format!("{before}{shown}{rest}");
        };
        let (code, mark) = (printable(row.code()), printable(row.mark()));
        let (code, remark) = rest.split_at_checked(code.len()).unwrap_or((rest, ""));
        let code = match code.split_once(&*mark).filter(|_| !mark.is_empty()) {
            Some((start, end)) => format!("{start}{}{end}", self.styled(BOLD_RED, &mark)),
            None => code.to_owned(),
        };
        format!(
            "{before}{shown}{} {} {code}{}",
            self.styled(GREEN, place),
            self.styled(CYAN, &format!("[{label}]")),
            self.faint(remark)
        )
    }

    fn linked(self, target: &str, text: &str) -> String {
        let Some(location) = std::path::absolute(path::locate("".as_ref(), target)).ok().filter(|_| self.links) else {
            return text.to_owned();
        };
        let url = percent_encode(location.as_os_str().as_encoded_bytes(), ESCAPED_IN_LINKS);
        format!("\x1b]8;;file://{url}\x1b\\{text}\x1b]8;;\x1b\\")
    }
}
