//! What single words say, both in names and in values.

use cx_text::words::ascii_parts;

use crate::word_list::WordList;

/// Their digits are no sign of a password.
static TECHNICAL_WORDS: WordList = WordList::new(
    "v1 v2 v3 v4 s3 ec2 k8s i18n utf8 utf16 latin1 base32 base64 b64 md5 sha1 sha2 sha224 \
    sha256 sha384 sha512 aes128 aes256 hs256 hs384 hs512 rs256 es256 oauth1 oauth2 auth0 x509 pkcs1 pkcs8 pkcs11 pkcs12 \
    pbkdf2 argon2 argon2i argon2id ed25519 ipv4 ipv6 http2 int32 int64 uint8 uint32 uint64 float32 float64 krb5 2fa \
    v1alpha1 v1beta1 8 16 32 64 128 256 512",
);

/// The words of a name in any case style.
pub fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric()).flat_map(ascii_parts)
}

pub fn is_about_secrets(word: &str) -> bool {
    static WORDS: WordList = WordList::new(
        "password passwords passwd pass pwd pw passphrase secret secrets token tokens key keys apikey \
        auth authorization credential credentials api passwort kennwort wachtwoord senha passe parola",
    );
    WORDS.has(word)
}

/// Like [`is_about_secrets`], but the end of a word counts too, as in `mypassword`.
pub fn speaks_of_secret(word: &str) -> bool {
    let endings = ["password", "passwd", "pwd", "secret", "token"];
    is_about_secrets(word) || endings.iter().any(|ending| word.ends_with(ending))
}

pub fn is_technical(word: &str) -> bool {
    TECHNICAL_WORDS.has(word) || word.starts_with("base64")
}

pub fn is_numbered(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) && !is_technical(word)
}

pub fn is_plain_words(value: &str) -> bool {
    value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}
