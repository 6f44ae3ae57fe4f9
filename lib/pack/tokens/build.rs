//! Writes the tables that the crate reads in place.

#[path = "src/layout.rs"]
mod layout;

use std::error::Error;
use std::path::PathBuf;

use regex_syntax::hir::{Class, HirKind};

/// The ranks above these are special tokens.
const ORDINARY_TOKENS: u32 = 199_998;

/// The variants of `Class` in `src/classes.rs`, with their characters.
const CLASSES: [(&str, &str); 6] = [
    ("Upper", r"[\p{Lu}\p{Lt}]"),
    ("Lower", r"\p{Ll}"),
    ("Caseless", r"[\p{Lm}\p{Lo}]"),
    ("Mark", r"\p{M}"),
    ("Number", r"\p{N}"),
    ("Space", r"\s"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(folder.join("vocabulary"), vocabulary()?)?;
    std::fs::write(folder.join("classes.rs"), classes()?)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

fn vocabulary() -> Result<Vec<u8>, Box<dyn Error>> {
    let o200k = tiktoken_rs::o200k_base()?;
    let mut slots = vec![0u32; layout::SLOTS];
    let mut entries = Vec::new();
    for rank in 0..ORDINARY_TOKENS {
        let token = o200k.decode_bytes(&[rank])?;
        let free = layout::slots_for(&token).find(|&slot| slots[slot] == 0).ok_or("the table is full")?;
        slots[free] = u32::try_from(size_of_val(&slots[..]) + entries.len())?;
        entries.extend(&rank.to_le_bytes()[..3]);
        entries.push(u8::try_from(token.len())?);
        entries.extend(token);
    }
    Ok(slots.into_iter().flat_map(u32::to_le_bytes).chain(entries).collect())
}

/// A Rust array of each range of characters with its class, in order.
fn classes() -> Result<String, Box<dyn Error>> {
    let mut ranges = Vec::new();
    for (name, pattern) in CLASSES {
        let HirKind::Class(Class::Unicode(class)) = regex_syntax::parse(pattern)?.into_kind() else {
            return Err(format!("{pattern} is no class").into());
        };
        ranges.extend(class.iter().map(|range| (range.start(), range.end(), name)));
    }
    ranges.sort();
    let row = |(first, last, name): (char, char, &str)| {
        format!("('{}', '{}', Class::{name}),\n", first.escape_unicode(), last.escape_unicode())
    };
    Ok(format!("[{}]", String::from_iter(ranges.into_iter().map(row))))
}
