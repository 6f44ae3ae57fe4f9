//! Passwords that programs take under a flag of one letter, or on their input.

use crate::literals::argument;
use crate::slices::{QUOTES, clip, last_line, range_of};
use crate::values::{Look, secret_in};

#[derive(Clone, Copy)]
enum Takes {
    /// `-p password`
    After(&'static str),
    /// `-ppassword`
    Attached(&'static str),
    /// `-u user:password`
    Account(&'static [&'static str], char),
    /// As its last argument.
    Last,
    /// From an `echo` before it.
    Piped,
}

const PROGRAMS: [(&str, Takes); 11] = [
    ("mysql mysqldump mysqladmin mariadb 7z", Takes::Attached("-p")),
    ("sshpass login mongo mongosh mongodump mongorestore", Takes::After("-p")),
    ("sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub", Takes::After("-P")),
    ("redis-cli", Takes::After("-a")),
    ("ldapsearch ldapadd ldapmodify", Takes::After("-w")),
    ("openssl", Takes::After("-k")),
    ("curl", Takes::Account(&["-u", "--user", "-U", "--proxy-user"], ':')),
    ("smbclient", Takes::Account(&["-U"], '%')),
    ("htpasswd add_user", Takes::Last),
    ("chpasswd --password-stdin --with-token", Takes::Piped),
    ("sudo", Takes::Piped),
];

pub fn programs() -> impl Iterator<Item = &'static str> {
    PROGRAMS.iter().flat_map(|(programs, _)| programs.split(' '))
}

/// The password in the command where `program` stands between `before` and `after`.
pub fn password<'a>(program: &str, before: &'a str, after: &'a str) -> Option<&'a str> {
    if after.starts_with(|c: char| c.is_alphanumeric() || "_-./(:".contains(c)) {
        return None;
    }
    let (_, takes) = PROGRAMS.iter().find(|(programs, _)| programs.split(' ').any(|listed| listed == program))?;
    let command = rest_of_command(after);
    let words = || command.split_whitespace().map(|word| &command[range_of(word, command).start..]);
    // The command may be a list of strings.
    let flags = || words().map(|rest| rest.trim_start_matches(QUOTES));
    let after_flag = |flag: &str| {
        let value = flags().find_map(|rest| value_after_flag(rest.strip_prefix(flag)?))?;
        Some(argument(value.trim_start()))
    };
    match *takes {
        Takes::After(flag) => secret_in(after_flag(flag)?, Look::Mixed),
        Takes::Attached(flag) => secret_in(argument(flags().find_map(|rest| rest.strip_prefix(flag))?), Look::Mixed),
        Takes::Account(flags, joint) => {
            let (user, password) = flags.iter().find_map(|flag| after_flag(flag))?.split_once(joint)?;
            if password.is_empty() { secret_in(user, Look::Random) } else { secret_in(password, Look::Words) }
        }
        Takes::Last if program == "add_user" || command.starts_with(" -") && command.contains('b') => {
            secret_in(argument(words().nth(words().count().checked_sub(1)?.max(1))?), Look::Mixed)
        }
        Takes::Piped if program != "sudo" || command.starts_with(" -S") => {
            let (_, echoed) = last_line(before).rsplit_once('|')?.0.rsplit_once("echo ")?;
            let input = argument(echoed.trim_start_matches("-n ").trim_start());
            secret_in(if program == "chpasswd" { input.split_once(':')?.1 } else { input }, Look::Words)
        }
        Takes::Last | Takes::Piped => None,
    }
}

fn value_after_flag(after: &str) -> Option<&str> {
    after.strip_prefix([' ', '=']).or_else(|| after.strip_prefix(QUOTES)?.strip_prefix(','))
}

/// Up to the next command, over the lines that a backslash joins.
fn rest_of_command(text: &str) -> &str {
    let text = clip(text, 600);
    let mut line_ends = text.match_indices('\n').map(|(at, _)| at);
    let text = &text[..line_ends.find(|&at| !text[..at].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len())];
    &text[..[" | ", " && ", "; "].iter().filter_map(|joint| text.find(joint)).min().unwrap_or(text.len())]
}
