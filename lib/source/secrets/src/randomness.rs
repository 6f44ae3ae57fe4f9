//! Tells drawn characters from written ones, by how many neighbours could not be those of a word or a name.
//!
//! Entropy cannot do that: a value of 14 characters and a name of 14 have about the same.

/// For each letter from `a`, those that often follow it in English.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeijlorsuy",
    "acehiklortuy",
    "adeilorsuy",
    "abcdefgilmnpqrstvwxy",
    "aefilortuy",
    "aeghilnorsu",
    "aeiortuy",
    "abcdefglmnoprstvxz",
    "aeosu",
    "aeis",
    "adeilostuy",
    "abeilmopsuy",
    "acdefgiklnostuvy",
    "abcdefgiklmnoprstuvwxy",
    "aehiloprstuy",
    "u",
    "acdegikmnorstuvy",
    "acehiklopstuwy",
    "acehiloprstuy",
    "abcdefgilmnprst",
    "aeio",
    "aehinors",
    "aceipt",
    "einoprst",
    "aeio",
];
/// Password generators use these, and names do not.
pub const SYMBOLS: [char; 9] = ['!', '@', '#', '$', '%', '^', '&', '*', '~'];
/// A longer value is judged by its start.
pub const JUDGED_BYTES: usize = 200;

#[derive(Clone, Copy, Default)]
struct Pairs {
    all: usize,
    odd: usize,
}

impl Pairs {
    fn of(run: &str) -> Self {
        let mut pairs = Self::default();
        for pair in run.as_bytes().windows(2).filter(|pair| !pair.iter().all(u8::is_ascii_digit)) {
            pairs.all += 1;
            pairs.odd += usize::from(is_odd(pair[0], pair[1]));
        }
        pairs
    }

    /// Three quarters of the pairs of drawn letters and digits are odd, and about a fifth of those in names.
    fn are_mostly_odd(self, least: usize) -> bool {
        self.odd >= least && 100 * self.odd >= 45 * self.all
    }
}

fn is_odd(first: u8, second: u8) -> bool {
    if !first.is_ascii_alphabetic() || !second.is_ascii_alphabetic() {
        return true;
    }
    let followers = FOLLOWERS[usize::from(first.to_ascii_lowercase() - b'a')];
    first.is_ascii_lowercase() && second.is_ascii_uppercase()
        || !followers.as_bytes().contains(&second.to_ascii_lowercase())
}

/// Drawn from the whole keyboard, as the salts of WordPress are. Marks and spaces leave few neighbours to judge.
pub fn is_noise(value: &str) -> bool {
    if !(40..=100).contains(&value.len()) || value.contains(['"', '\'', '\\']) {
        return false;
    }
    let marks = (b'!'..=b'~').filter(|mark| mark.is_ascii_punctuation() && value.as_bytes().contains(mark));
    SYMBOLS.iter().filter(|&&symbol| value.contains(symbol)).count() >= 3
        && marks.count() >= 12
        && value.contains(char::is_uppercase)
        && value.contains(char::is_numeric)
        && value.matches(' ').count() <= 4
        && value.split(|c: char| !c.is_ascii_lowercase()).all(|letters| letters.len() <= 5)
}

pub fn is_random(value: &str) -> bool {
    let value = crate::slices::clip(value, JUDGED_BYTES);
    let is_counting = || ["abcdef", "ABCDEF", "1234567"].iter().any(|sequence| value.contains(sequence));
    if value.len() < 8 || !value.is_ascii() || is_counting() {
        return false;
    }
    if is_noise(value) {
        return true;
    }
    let mut total = Pairs::default();
    let mut longest = 0;
    for run in value.split(|c: char| !c.is_ascii_alphanumeric() && !SYMBOLS.contains(&c)) {
        let pairs = Pairs::of(run);
        if run.len() >= 16 && pairs.are_mostly_odd(10) {
            return true;
        }
        total = Pairs { all: total.all + pairs.all, odd: total.odd + pairs.odd };
        longest = longest.max(run.len());
    }
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let has_both_cases = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    match (has(u8::is_ascii_digit) || value.contains(SYMBOLS), longest >= 8) {
        (true, true) => total.are_mostly_odd(5),
        (true, false) => has_both_cases && total.are_mostly_odd(8) && 3 * total.odd >= 2 * total.all,
        // Abbreviations make a name odd too.
        (false, true) => has_both_cases && total.odd >= 7 && 5 * total.odd >= 3 * total.all,
        (false, false) => false,
    }
}
