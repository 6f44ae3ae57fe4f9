//! Files that are there to hold secrets, and their own formats.

use cx_record::path::name_of;

use crate::blocks::scalar;
use crate::literals::argument;
use crate::names::is_property;
use crate::shapes::KEY_MARK;
use crate::slices::range_of;
use crate::values::{Look, secret_in};
use crate::word_list::is_among;
use crate::words::{is_about_secrets, words_of};
use cx_text::classify;

const PUTTY_MARK: &str = "PuTTY-User-Key";

/// Whether the index leaves the file out. Source code that quotes a key is not such a file.
pub fn is_key_file(path: &str, text: &str) -> bool {
    let name = name_of(path);
    let is_template = ["example", "sample", "template", "dist"].iter().any(|ending| name.ends_with(ending));
    let is_environment = (name == ".env" || name.starts_with(".env.")) && !is_template;
    let opening = text.trim_start();
    let is_key = opening.starts_with("-----BEGIN") && text.contains(KEY_MARK) || opening.starts_with(PUTTY_MARK);
    is_environment || is_key || [".netrc", "_netrc", ".git-credentials", ".pgpass"].contains(&name)
}

pub fn find<'a>(path: &str, text: &'a str, found: &mut Vec<&'a str>) {
    let name = name_of(path).trim_start_matches(['.', '_']);
    let extension = classify::extension_of(path);
    let entries = text.lines().filter(|line| !line.starts_with('#'));
    if name == "netrc" {
        let words = || text.split_whitespace();
        let passwords = words().zip(words().skip(1)).filter(|(key, _)| *key == "password");
        found.extend(passwords.map(|(_, value)| argument(&text[range_of(value, text).start..])));
    } else if name == "pgpass" || name == "pgpass.conf" {
        found.extend(entries.filter_map(|line| line.splitn(5, ':').nth(4)));
    } else if name == "htpasswd" || extension == "htpasswd" || name == "shadow" {
        found.extend(entries.filter_map(|line| secret_in(line.split(':').nth(1)?, Look::Random)));
    } else if name == "userlist.txt" {
        found.extend(entries.filter_map(|line| Some(argument(line.strip_prefix('"')?.split_once("\" ")?.1))));
    } else if extension == "env" || name_of(path).starts_with(".env.") {
        let settings = entries.filter_map(|line| line.split_once('=')).filter(|(key, _)| !is_property(key));
        found.extend(settings.filter_map(|(_, value)| secret_in(scalar(value), Look::Random)));
    } else if text.starts_with(PUTTY_MARK) {
        found.extend(entries.skip_while(|line| !line.starts_with("Private-Lines")).skip(1));
    } else if text.len() < 1000 && is_named_as_secret(path, &extension) {
        found.extend(secret_in(text, Look::Mixed));
    }
}

/// As `master.key`, `.vault-token` and `secrets/db`, which hold nothing but the value.
fn is_named_as_secret(path: &str, extension: &str) -> bool {
    let is_plain = extension.is_empty() || is_among(extension, "txt key secret token password vault-token");
    is_plain && words_of(path).any(is_about_secrets)
}
