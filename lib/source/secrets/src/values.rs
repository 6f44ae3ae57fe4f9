//! How much a value looks like a secret, whatever it is called.

use crate::randomness::{JUDGED_BYTES, SYMBOLS, is_noise, is_random};
use crate::references::{has_template, is_reference};
use crate::slices::clip;
use crate::word_list::{WordList, is_among};
use crate::words::{is_about_secrets, is_numbered, is_plain_words, is_technical, speaks_of_secret, words_of};

/// Each is more likely a secret than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// A switch, a type, a placeholder, a sentence, or a reference to a secret that is kept elsewhere.
    Harmless,
    /// Words that speak of a secret, as the name of a field would: `db-password`.
    Label,
    /// Plain words, or a number.
    Words,
    /// Letters with digits or symbols, as people make up passwords.
    Mixed,
    Random,
}

static SWITCHES_AND_TYPES: WordList = WordList::new(
    "true false null none nil yes off undefined empty unset default auto always never \
    read write inherit required optional nullable enabled disabled hidden hashed encrypted masked redacted filtered \
    string str text varchar char bytes binary bool boolean int integer number object array any map list input field \
    plain plaintext basic bearer digest prompt ask stdin file env value error invalid missing unknown omit include \
    secretstr securestring sensitive lock eye todo tbd fixme same-origin requisite sufficient files compat",
);
static PLACEHOLDER_WORDS: WordList = WordList::new(
    "your yours yourpassword example sample placeholder changeme changeit changethis \
    change replace replaceme insert enter here dummy fake redacted some xxx",
);
/// A sentence has one of these, and a passphrase seldom.
static SENTENCE_WORDS: WordList = WordList::new(
    "the a an to is are was be of for in on or and not no with must if this that your you it \
    as by from use set de la le el der die und",
);
const PUBLIC_STARTS: [&str; 19] = [
    "sha1-",
    "sha256",
    "sha384",
    "sha512",
    "ssh-",
    "ecdsa-",
    "-----BEGIN",
    "LS0tLS1CRUdJTiBDRVJU",
    "LS0tLS1CRUdJTiBQVUJM",
    "pk_live_",
    "pk_test_",
    "ENC[",
    "ENC(",
    "$ANSIBLE_VAULT",
    "arn:",
    "urn:",
    "data:",
    "projects/",
    "/subscriptions/",
];

pub fn look_of(value: &str) -> Look {
    let value = clip(value, JUDGED_BYTES).trim();
    if value.len() < 4 || is_public(value) || is_pattern(value) || is_markup(value) || is_filler(value) {
        return Look::Harmless;
    }
    if is_noise(value) {
        return Look::Random;
    }
    if value.contains(char::is_whitespace) {
        return look_of_phrase(value);
    }
    if is_random(value) && !names_algorithm(value) && !names_token(value) {
        return Look::Random;
    }
    if SWITCHES_AND_TYPES.has(value.trim_end_matches('!'))
        || is_technical(value)
        || is_reference(value)
        || is_version(value)
    {
        return Look::Harmless;
    }
    look_of_word(value)
}

fn look_of_word(value: &str) -> Look {
    let words: Vec<_> = words_of(value).collect();
    // The number in `cluster-1` only counts things.
    let has_digit = words.iter().any(|word| (word.len() > 1 || value.starts_with(SYMBOLS)) && is_numbered(word));
    let is_method = value.bytes().all(|byte| byte.is_ascii_lowercase() || b"_#".contains(&byte))
        || value.contains('.')
            && value.trim_end_matches('!').bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'.');
    let has_symbol = value.trim_start_matches(SYMBOLS).contains(SYMBOLS) && !is_method;
    let is_jumbled = value.len() >= 10 && is_plain_words(value) && 3 * words.len() > value.len();
    let has_lower_case = value.contains(char::is_lowercase);
    if words.iter().any(|word| PLACEHOLDER_WORDS.has(word)) && !(has_digit && has_symbol) {
        Look::Harmless
    } else if value.contains(char::is_alphabetic) && (has_digit || has_symbol || is_jumbled) {
        if value.len() >= 6 { Look::Mixed } else { Look::Words }
    } else if !is_plain_words(value) || words.iter().all(|word| is_about_secrets(word) || is_technical(word)) {
        Look::Harmless
    } else if words.iter().any(|word| speaks_of_secret(word)) || !has_lower_case && value.contains(char::is_uppercase) {
        Look::Label
    } else {
        Look::Words
    }
}

/// As `PBKDF2WithHmacSHA256` does. Drawn characters hardly ever spell two such long words.
fn names_algorithm(value: &str) -> bool {
    words_of(value).filter(|word| word.len() >= 5 && is_technical(word)).count() >= 2
}

/// As the name of a header or a field does: `web4uCsrfToken`.
fn names_token(value: &str) -> bool {
    value.len() <= 24 && value.ends_with("Token")
}

fn look_of_phrase(phrase: &str) -> Look {
    let is_sentence_word =
        |word: &str| SENTENCE_WORDS.has(word) || SWITCHES_AND_TYPES.has(word) || is_about_secrets(word);
    let words: Vec<_> = phrase.split_whitespace().collect();
    if has_template(phrase)
        || words.iter().any(|word| is_sentence_word(word.trim_matches(|c: char| !c.is_alphanumeric())))
    {
        return Look::Harmless;
    }
    let is_plain = |word: &&str| word.chars().all(|c| c.is_alphanumeric() || SYMBOLS.contains(&c));
    let is_lower_case = phrase.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
    let has_digit = phrase.contains(|c: char| c.is_ascii_digit()) && phrase.contains(char::is_alphabetic);
    // Google writes the password of an app as four groups of four letters.
    if is_lower_case && words.len() == 4 && words.iter().all(|word| word.len() == 4) {
        return Look::Mixed;
    }
    if is_lower_case || has_digit && words.iter().all(is_plain) { Look::Words } else { Look::Harmless }
}

/// Hashes, public keys, addresses and what is encrypted already.
fn is_public(value: &str) -> bool {
    let is_number = value.starts_with("0x") && value.len() <= "0x0123456789abcdefULL".len();
    let is_address = value.contains("://") || value.matches(':').count() >= 2 && !value.contains(SYMBOLS);
    let is_cipher_list = value.matches(":!").count() >= 2;
    is_number || is_address || is_cipher_list || PUBLIC_STARTS.iter().any(|start| value.starts_with(start))
}

/// A regex, a grammar's rule, a format, or a row of escapes.
fn is_pattern(value: &str) -> bool {
    let is_full_of = |mark: char| value.matches(mark).count() >= 2.max(value.len() / 6 + 1);
    let has_class = value.contains('[') && ["a-z", "A-Z", "0-9"].iter().any(|range| value.contains(range));
    has_class
        || ["(?:", "\\d+", "\\w+", "\\s*", "\\s+", "yyyy", "YYYY"].iter().any(|part| value.contains(part))
        || value.starts_with("1*") && value[2..].bytes().all(|byte| byte.is_ascii_alphabetic())
        || value.starts_with('^') && value.ends_with('$')
        || value.matches("\\x").count() >= 2
        || is_full_of('%')
        || is_full_of('\\')
        || is_full_of('{')
}

/// A template or a Markdown link, whose marks and short names may read as drawn characters do.
fn is_markup(value: &str) -> bool {
    let plain = value.trim_matches(['_', '*']);
    let is_link = plain.starts_with('[') && plain.contains("](") && plain.ends_with(')');
    is_link || value.starts_with("${") && value.ends_with('}') || value.starts_with("%7B") && value.ends_with("%7D")
}

fn is_filler(value: &str) -> bool {
    2 * value.matches(['x', 'X', '*', '.', '0', '#', '-']).count() > value.len() + 2
        || value.len() > 8 && value.bytes().all(|byte| byte == value.as_bytes()[0] || byte == b'-')
        || ["xxxx", "XXXX", "****", "...", "…"].iter().any(|filler| value.contains(filler))
}

fn is_version(value: &str) -> bool {
    let mut numbers = value.trim_start_matches(['^', '~', '=', '<', '>', 'v']).split(['.', '-']);
    let is_number = |part: &str| part.parse::<u16>().is_ok();
    numbers.next().is_some_and(is_number) && numbers.next().is_some_and(is_number)
}

/// The part of a value that may be secret: without `Bearer`, and only the default of `${NAME:-default}`.
pub fn core_of(value: &str) -> &str {
    let mut value = value.trim();
    while let Some(inner) = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'))
        && let Some((_, default)) = inner.split_once(':')
        && !default.starts_with('?')
    {
        value = default.strip_prefix(['-', '=']).unwrap_or(default);
    }
    match value.split_once(' ') {
        Some((scheme, token)) if is_scheme(scheme) && look_of(token) >= Look::Mixed => token.trim_start(),
        _ => value,
    }
}

/// What precedes the credentials in an `Authorization` header.
pub fn is_scheme(word: &str) -> bool {
    is_among(word, "bearer basic token bot apikey api-key key oauth ssws splunk negotiate ntlm")
}

/// The secret in `value`, if it looks at `least` so much like one.
pub fn secret_in(value: &str, least: Look) -> Option<&str> {
    let core = core_of(value);
    let may_be_enough = least < Look::Random || is_random(core);
    if may_be_enough && look_of(core) >= least {
        return Some(core);
    }
    password_part(core).filter(|part| least < Look::Random && is_made_up(part))
}

/// What may be the password of `user:password`, `user/password`, `{scheme}password` or `{password}`.
pub fn password_part(value: &str) -> Option<&str> {
    let (account, password) = value.trim_end_matches('}').split_once([':', '/', '}']).or_else(|| {
        let braced = value.strip_prefix('{')?.strip_suffix('}')?;
        Some(("", braced))
    })?;
    let is_word =
        account.trim_start_matches('{').bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    (is_word && !password.contains([':', '/', '.'])).then_some(password)
}

/// Whether a value has what password rules ask for, which few names have: both cases, and a number or a symbol.
pub fn is_made_up(value: &str) -> bool {
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    let digits = value.matches(|c: char| c.is_ascii_digit()).count();
    let ends_oddly = value.ends_with(|c: char| !c.is_alphabetic());
    has_both_cases
        && (digits >= 2 && ends_oddly || digits >= 1 && value.contains(SYMBOLS))
        && look_of(value) >= Look::Mixed
}
