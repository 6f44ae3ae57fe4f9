//! The credentials in URLs and in the addresses of databases.

use crate::slices::{QUOTES, clip, last_line, last_run_of, run_of};
use crate::values::{Look, is_made_up, look_of, secret_in};

fn is_address_char(c: char) -> bool {
    !c.is_whitespace() && !QUOTES.contains(&c)
}

/// The password of `user:password@host`, or the token of `token@host`.
pub fn credential(after_scheme: &str) -> Vec<&str> {
    let address = run_of(clip(after_scheme, 500), is_address_char);
    let Some(account) = account_of(address) else { return Vec::new() };
    let (user, password) = account.split_once(':').unwrap_or((account, ""));
    let after_port = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = password.len() - after_port.len() >= 2 && after_port.starts_with(['/', '?', ',']);
    if user.contains(['/', '?', '[']) || is_port || password.contains("://") {
        return Vec::new();
    }
    if user.len() >= 14 && !user.contains('%') && look_of(user) == Look::Random {
        return std::iter::once(user).chain(secret_in(password, Look::Mixed)).collect();
    }
    let least = if password.contains('/') && !is_made_up(password) { Look::Random } else { Look::Words };
    let is_escaped = password.contains('%') && look_of(&password.replace('%', "")) >= Look::Mixed;
    let is_variable = password.starts_with('%') && (password.ends_with(['%', 's']) && password.len() < 20);
    Vec::from_iter(if is_escaped && !is_variable { Some(password) } else { secret_in(password, least) })
}

/// What precedes the host. People leave `@` and `/` in a password unescaped.
fn account_of(address: &str) -> Option<&str> {
    let first_at = address.find('@')?;
    let host_end = address[first_at..].find(['/', '?', ',']).map_or(address.len(), |end| first_at + end);
    let (account, host) = address[..host_end].rsplit_once('@')?;
    let may_be_password = |more: &str| !host.contains(['.', ':']) && !more.ends_with('/') && !more.contains(['=', ',']);
    match address[host_end..].split_once('@') {
        Some((more, _)) if may_be_password(more) => Some(&address[..host_end + more.len()]),
        _ => Some(account),
    }
}

/// In `user:password@tcp(host)`, given what precedes the `@`.
pub fn password_before(before: &str) -> Option<&str> {
    let account = last_run_of(last_line(before), is_address_char);
    secret_in(account.split_once(':')?.1, Look::Words)
}

/// In `jdbc:oracle:thin:user/password@host`.
pub fn oracle_password(after_driver: &str) -> Option<&str> {
    let (account, _) = run_of(clip(after_driver, 300), is_address_char).rsplit_once('@')?;
    secret_in(account.split_once('/')?.1, Look::Words)
}
