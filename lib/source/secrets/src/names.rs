//! How surely a name says that its value is a secret.

use crate::word_list::{WordList, is_among};
use crate::words::words_of;

/// Each is surer than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// `key`, `salt` or `password_hash`.
    Hint,
    /// `login` or `connect`, which take a password among their arguments.
    Login,
    /// `token` or `secret`, which also name other things.
    Likely,
    /// `api_key` or `client_secret`, which are seldom one short word.
    Credential,
    Password,
}

const HINTS: &str = "pass pw psw psk secret token key cred auth bearer salt pepper login connect sig hmac crypt cookie \
    sess jwt _pat _pin otp pdo mysqli sequelize fernet mnemonic identified community";
/// A key is often named after its service alone.
const SERVICES: &str = "cloudflare stripe sendgrid mailgun twilio openai anthropic datadog";
/// Well-known functions whose names do not say that their last argument is a password or a key.
const LOGIN_CALLS: &str = "ftp ftp_tls simple_bind simple_bind_s wifi.begin usermanager.createasync cookieparser \
    newcookiestore encrypt decrypt";
/// These take the password itself.
const HASHING_CALLS: &str = "password_hash generate_password_hash hashpw";
const MAX_NAME_BYTES: usize = 100;

const PASSWORD_ENDINGS: [&str; 8] =
    ["password", "passwd", "passphrase", "passcode", "requirepass", "masterauth", "storepass", "rootpw"];
/// What makes a `key`, `token` or `secret` a credential.
static CREDENTIAL_KINDS: WordList = WordList::new(
    "api secret private access signing encryption master app application client auth jwt \
    consumer webhook bearer refresh license licence account subscription hmac admin",
);
/// What makes `pass` and `pwd` a password.
static ACCOUNTS: WordList = WordList::new(
    "db database mysql pg postgres redis mongo rabbitmq smtp mail email ftp ssh ldap admin root user \
    proxy auth store key keystore bind ansible become sudo",
);
/// What makes a `key` or `token` none.
static PLAIN_KINDS: WordList = WordList::new(
    "public pub publishable site cache primary foreign partition sort row idempotency lookup map \
    hash index object page continuation next continue cancellation gpg pgp host websocket project asset recv socket header form",
);
/// A name that ends in one of these is about a secret, and holds something else.
static PROPERTIES: WordList = WordList::new(
    "id ids kid uid uuid guid name names file filename path dir url uri endpoint ref type kind field \
    label header prefix suffix pattern regex regexp re format length len size count sha sha1 sha256 checksum digest \
    fingerprint thumbprint version revision commit rev integrity arn address alphabet chars charset characters class \
    algorithm alg method mode policy expiry ttl timeout message text title description error placeholder icon env var secure href src",
);
/// A name with one of these is an action, a message or a switch.
static VERBS: WordList = WordList::new(
    "change forgot forgotten reset show hide confirm enter invalid wrong incorrect missing require \
    requires use has is allow enable disable no error err label msg message existing pull get ask prompt update \
    remember toggle validate type icon field param header attr env route action event",
);
/// These may follow the word that counts.
static AFTERWORDS: WordList = WordList::new(
    "value val string str data bytes base base64 b64 hex plain plaintext raw encoded default prod \
    production staging dev live old new v1 v2 set equals confirmation again repeat",
);

/// Every name with a rank has one of these, in some case.
pub fn hints() -> impl Iterator<Item = &'static str> {
    HINTS.split(' ').chain(SERVICES.split(' ')).chain(LOGIN_CALLS.split(' '))
}

/// Whether a name ends in a word such as `id` or `file`.
pub fn is_property(name: &str) -> bool {
    words_of(name).last().is_some_and(|word| PROPERTIES.has(word))
}

/// Whether an entry with this key, inside a secret or a list of them, is no secret itself.
pub fn is_public_entry(key: &str) -> bool {
    // The short ones are the public parts of a JSON web key.
    is_property(key) || is_among(key, "n x y x5c x5t")
}

/// Whether `word` makes the `key` after it no secret.
pub fn is_plain_kind(word: &str) -> bool {
    PLAIN_KINDS.has(word)
}

/// Whether a name stands for several secrets.
pub fn is_plural(name: &str) -> bool {
    words_of(name).last().is_some_and(|word| is_among(word, "passwords secrets tokens keys apikeys credentials creds"))
}

/// The rank that a name has only where it is called.
pub fn rank_of_call(name: &str) -> Option<Rank> {
    let whole = name.trim_start_matches('_');
    let own_name = name.rsplit('.').next().unwrap_or(name);
    if is_among(own_name, HASHING_CALLS) {
        return Some(Rank::Password);
    }
    (is_among(whole, LOGIN_CALLS) || is_among(own_name, LOGIN_CALLS)).then_some(Rank::Login)
}

pub fn rank_of(name: &str) -> Option<Rank> {
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let lower: Vec<_> = words_of(name).map(str::to_ascii_lowercase).collect();
    let mut words: Vec<_> = lower.iter().map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit())).collect();
    while words.len() > 1 && (words[words.len() - 1].is_empty() || AFTERWORDS.has(&lower[words.len() - 1])) {
        words.pop();
    }
    // .NET names the publisher of an assembly so.
    if words.ends_with(&["public", "key", "token"]) {
        return None;
    }
    // In lower case, this is nginx's directive.
    if name == "proxy_pass" {
        return Some(Rank::Likely);
    }
    let (last, earlier) = words.split_last()?;
    let Some(rank) = rank_of_ending(earlier.last().copied().unwrap_or_default(), last) else {
        let has_secret = earlier.iter().enumerate().any(|(nth, word)| {
            let kind = nth.checked_sub(1).map_or("", |before| earlier[before]);
            word.len() > 2 && rank_of_ending(kind, word) >= Some(Rank::Likely) || (kind, *word) == ("key", "store")
        });
        return (has_secret && !is_property(name)).then_some(Rank::Hint);
    };
    let own_name = name.rsplit('.').next().unwrap_or(name);
    let is_action = rank > Rank::Login && words_of(own_name).any(|word| VERBS.has(word));
    Some(if is_action { Rank::Hint } else { rank })
}

fn rank_of_ending(kind: &str, word: &str) -> Option<Rank> {
    Some(match word {
        "key" | "keys" | "token" | "tokens" if PLAIN_KINDS.has(kind) => return None,
        "key" | "token" | "secret" if CREDENTIAL_KINDS.has(kind) => Rank::Credential,
        "pass" | "pwd" | "pw" if ACCOUNTS.has(kind) => Rank::Password,
        "apikey" | "secretkey" | "clientsecret" | "authtoken" => Rank::Credential,
        "psk" | "identified" | "bindpw" => Rank::Password,
        _ if word.strip_suffix("pass").is_some_and(|account| ACCOUNTS.has(account)) => Rank::Password,
        "ident" if kind == "auth" => Rank::Likely,
        "phrase" | "word" | "code" if kind == "pass" => Rank::Password,
        "pass" | "pwd" | "pw" | "psw" | "pswd" | "passw" | "authorization" | "bearer" | "accesskey" | "privatekey" => {
            Rank::Likely
        }
        "pin" | "mnemonic" | "rocommunity" | "rwcommunity" => Rank::Likely,
        "auth" | "authenticate" | "authentication" | "login" | "connect" | "connection" | "pdo" | "mysqli"
        | "sequelize" | "credential" | "credentials" | "creds" | "cred" => Rank::Login,
        "passwords" | "secrets" | "tokens" | "keys" | "apikeys" | "salt" | "pepper" | "sig" | "sign" | "hmac"
        | "encrypt" | "decrypt" | "crypt" | "cookie" | "session" | "sessionid" | "phpsessid" | "jsessionid" | "jwt"
        | "pat" | "otp" | "totp" | "fernet" | "oauth" | "community" => Rank::Hint,
        _ if PASSWORD_ENDINGS.iter().any(|ending| word.ends_with(ending)) => Rank::Password,
        _ if ["secret", "token", "pwd"].iter().any(|ending| word.ends_with(ending)) => Rank::Likely,
        "key" | "skey" | "enckey" | "signkey" | "keystore" => Rank::Hint,
        _ if word.strip_suffix("key").is_some_and(|kind| CREDENTIAL_KINDS.has(kind)) => Rank::Hint,
        _ if is_among(word, SERVICES) => Rank::Hint,
        _ => return None,
    })
}
