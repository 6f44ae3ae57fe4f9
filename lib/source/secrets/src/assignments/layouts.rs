//! Reads a value in each of the ways that it may be laid out after its name.

use super::Occurrence;
use super::separator::Separator;
use crate::dialect::Dialect;
use crate::literals::{Literal, argument, literal};
use crate::names::{self, Rank};
use crate::slices::{BLANKS, QUOTES, clip, first_line, range_of, run_of};
use crate::values::Look;
use crate::word_list::is_among;
use crate::words::words_of;
use crate::{blocks, expressions, pairs, randomness};

const MAX_LIST_BYTES: usize = 400;
const MAX_PIECES: usize = 100;

impl<'a> Occurrence<'a, '_> {
    pub(super) fn read_value(&mut self, rest: &'a str, separator: Separator, least: Look) {
        let start = self.after_decorations(rest, separator);
        let is_line_over = matches!(blocks::without_comment(first_line(clip(rest, 200))).trim(), "" | "\\");
        if is_line_over {
            if matches!(separator, Separator::Equals | Separator::Colon) || start.starts_with('\\') {
                self.read_next_line(start, separator, least);
            }
            return;
        }
        let quoting = self.quoting.moved_to(self.text, range_of(start, self.text).start);
        if blocks::opens_scalar(start) && separator == Separator::Colon {
            self.mask_if_secret(blocks::block_below(start, blocks::key_column(self.before)), least);
        } else if let Some(quoted) = literal(start) {
            // After `"Password: ` a quote ends the string.
            let is_end = quoting.quote.is_some_and(|quote| start.starts_with(quote));
            self.read_literal(quoted, if is_end { Look::Random } else { least });
        } else if self.dialect == Dialect::Code && quoting.is_code() {
            self.read_code(start, separator);
        } else if !self.read_bare(start, separator, least, quoting) && separator != Separator::Space {
            // Docs and settings may have code too.
            let head = run_of(clip(start, 100), |c| !c.is_whitespace() && !QUOTES.contains(&c));
            if start.starts_with("{{") || start.starts_with("${") {
                self.read_expression(start.trim_start_matches(['$', '{']), self.rank);
            } else if head.contains(['(', '[', '{', '.']) && quoting.quote.is_none() {
                self.read_expression(start, self.rank);
            }
        }
    }

    /// Skips YAML's anchors and tags, Markdown's emphasis, and the `-` of `${NAME:-default}`.
    fn after_decorations(&self, rest: &'a str, separator: Separator) -> &'a str {
        if separator == Separator::Colon && self.before.ends_with("${") {
            return rest.strip_prefix('-').unwrap_or(rest);
        }
        let start = rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches(BLANKS);
        let word = run_of(clip(start, 60), |c| !c.is_whitespace());
        let is_decoration = word.starts_with(['&']) && word.len() > 1 || word.starts_with("!!");
        match start[word.len()..].strip_prefix(' ') {
            Some(value) if is_decoration && separator == Separator::Colon && !value.starts_with('#') => value,
            _ => start,
        }
    }

    fn read_literal(&mut self, mut quoted: Literal<'a>, least: Look) {
        if !self.mask_if_secret(quoted.content, least) {
            if let Some(template) = quoted.content.strip_prefix("{{") {
                self.read_expression(template, self.rank);
            }
            if quoted.rest.trim_start_matches(BLANKS).starts_with('+') {
                self.read_expression(quoted.rest, Rank::Hint);
            }
            return;
        }
        // The pieces that are joined to a secret belong to it.
        let is_joint = |c: char| c.is_whitespace() || matches!(c, '+' | '.' | '\\');
        for _ in 0..MAX_PIECES {
            let Some(next) = literal(quoted.rest.trim_start_matches(is_joint)) else { return };
            if next.rest.trim_start().starts_with([':', '=']) || !self.mask_if_secret(next.content, Look::Mixed) {
                return;
            }
            quoted = next;
        }
    }

    fn read_code(&mut self, start: &'a str, separator: Separator) {
        if separator == Separator::Space {
            // Oracle takes a password without quotes.
            if self.name.eq_ignore_ascii_case("identified") {
                self.mask_if_secret(argument(start), Look::Mixed);
            }
            return;
        }
        if let Some(list) = start.strip_prefix("%w[").or_else(|| start.strip_prefix("%w(")) {
            for word in run_of(first_line(clip(list, MAX_LIST_BYTES)), |c| c != ']' && c != ')').split(' ') {
                self.mask_if_secret(word, Look::Random);
            }
        }
        // The line may be settings inside a string of several lines.
        let line = first_line(start).trim_end();
        let is_setting = self.starts_line() || !self.name.contains(char::is_lowercase);
        let is_word = |c: char| c.is_ascii_alphanumeric() || "+/=_-".contains(c);
        if line.len() >= 12 && line.chars().all(is_word) && is_setting && separator != Separator::Loose {
            self.mask_if_secret(line, Look::Random);
        }
        self.read_expression(start, if separator == Separator::Loose { Rank::Hint } else { self.rank });
    }

    fn read_next_line(&mut self, line_end: &'a str, separator: Separator, least: Look) {
        let Some(newline) = clip(line_end, 200).find('\n') else { return };
        let next = line_end[newline..].trim_start();
        if self.dialect == Dialect::Code || line_end.starts_with('\\') {
            match literal(next) {
                Some(quoted) if separator == Separator::Equals => self.read_literal(quoted, least),
                Some(quoted) => self.read_literal(quoted, least.max(Look::Mixed)),
                None if self.dialect != Dialect::Code => {
                    self.mask_if_secret(blocks::scalar(next), least);
                }
                None if separator == Separator::Equals => self.read_expression(next, self.rank),
                None => {}
            }
            return;
        }
        let column = blocks::key_column(self.before);
        let block = blocks::block_below(line_end, column);
        if block.is_empty() && self.dialect == Dialect::Prose {
            let unfenced = if next.starts_with("```") { next[first_line(next).len()..].trim_start() } else { next };
            self.mask_if_secret(first_line(unfenced).trim_matches('`'), Look::Random);
        } else if block.starts_with(['-', '#', '{', '[']) || blocks::entry(first_line(block)).is_some() {
            self.read_nested(block, least);
        } else if let Some(quoted) = literal(block) {
            self.mask_if_secret(quoted.content, least);
        } else {
            self.mask_if_secret(
                if block.contains('\n') { block } else { blocks::scalar(block) },
                least.max(Look::Words),
            );
        }
    }

    /// A list or map below the name.
    fn read_nested(&mut self, block: &'a str, least: Look) {
        if self.rank < Rank::Likely && !names::is_plural(self.name) {
            return;
        }
        for line in block.lines() {
            match blocks::entry(line) {
                Some((key, value)) if is_among(key, "value default") => {
                    self.mask_if_secret(blocks::scalar(value), least.max(Look::Mixed))
                }
                Some((key, _)) if names::is_public_entry(key) => continue,
                Some((_, value)) => self.mask_if_secret(blocks::scalar(value), Look::Random),
                None => self.mask_if_secret(blocks::scalar(line.trim_start().trim_start_matches("- ")), Look::Random),
            };
        }
    }

    pub(super) fn read_pair(&mut self, after: &'a str) {
        let column = blocks::key_column(self.before);
        let Some(rest) = pairs::value_before(self.text, self.before).or_else(|| pairs::value_after(after, column))
        else {
            return;
        };
        let least = self.least_look(Separator::Equals, rest).max(Look::Words);
        self.read_entry_value(rest, least);
    }

    /// The value of a `value` key that stands near the name.
    fn read_entry_value(&mut self, rest: &'a str, least: Look) {
        if let Some(content) = rest.strip_prefix('>') {
            return self.read_element(content, least);
        }
        let start = rest.trim_start_matches(BLANKS);
        let below = || blocks::block_below(start, blocks::key_column(&self.text[..range_of(rest, self.text).start]));
        let value = match literal(start) {
            Some(quoted) => quoted.content,
            None if self.dialect == Dialect::Code && !randomness::is_random(first_line(start)) => return,
            None if blocks::opens_scalar(start) || first_line(start).is_empty() => below(),
            None => blocks::scalar(start).trim_end_matches([' ', '}']),
        };
        self.mask_if_secret(value, least);
    }

    pub(super) fn read_element(&mut self, content: &'a str, least: Look) {
        let content = content.trim_start();
        if content.starts_with("<![CDATA[") {
            if let Some(data) = literal(content) {
                self.mask_if_secret(data.content, least);
            }
        } else if let Some(inner) = content.strip_prefix("<value>") {
            self.mask_if_secret(run_of(first_line(inner), |c| c != '<'), least);
        } else if let Some(end) = clip(content, 4000).find('<').filter(|&end| content[end..].starts_with("</")) {
            self.mask_if_secret(&content[..end], least);
        }
    }

    pub(super) fn read_call(&mut self, arguments: &'a str) {
        let own_name = self.name.rsplit('.').next().unwrap_or_default();
        let is_setter = words_of(own_name).next().is_some_and(|verb| is_among(verb, "set with"));
        let is_value = |first: &Literal| is_setter && first.rest.starts_with(')') || first.rest.starts_with('}');
        if let Some(only) = literal(&arguments[1..]).filter(is_value) {
            self.mask_if_secret(only.content, self.least_look(Separator::Equals, arguments));
        } else {
            let rank = if self.rank == Rank::Likely { Rank::Login } else { self.rank };
            self.read_expression(arguments, rank);
        }
    }

    fn read_expression(&mut self, expression: &'a str, rank: Rank) {
        let mut secrets = Vec::new();
        expressions::find(expression, if self.dialect == Dialect::Labels { Rank::Hint } else { rank }, &mut secrets);
        secrets.retain(|secret| self.rank != Rank::Hint || !self.is_plain_id(secret));
        self.found.extend(secrets);
    }
}
