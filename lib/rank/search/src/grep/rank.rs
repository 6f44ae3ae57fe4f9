//! The order of hits: by what a match is, then by how much its file and definition are about it.

use cx_facts::{Def, Flags};
use cx_record::{Area, Role};
use cx_text::words;

use crate::standing::{is_aside, is_double};

/// The groups in which hits are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Definition,
    Use,
    Test,
    Deprecated,
    Config,
    Generated,
    Vendored,
    Comment,
    Doc,
}

/// Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    tier: Tier,
    grade: u8,
    /// Hundredths of a point of relevance, negated.
    irrelevance: i32,
}

/// What is known of one match.
pub struct Sighting<'a> {
    pub area: Area,
    pub role: Role,
    /// The definition whose name it is in, unless that is a minor one, with the name of its owner.
    pub defined: Option<(&'a Def, &'a str)>,
    pub name: &'a str,
    pub is_whole_name: bool,
    pub is_data: bool,
    pub is_deprecated: bool,
}

/// What speaks for all hits of one file.
#[derive(Clone, Copy)]
pub struct FileStanding {
    relevance: f32,
    is_double: bool,
}

impl FileStanding {
    /// `matched` is the text of its first match.
    pub fn of(path: &str, hits: usize, matched: &str) -> Self {
        let (wanted, own) = (words::stems(&matched[..matched.floor_char_boundary(100)]), words::stems(path));
        let in_path = wanted.iter().filter(|stem| own.contains(stem)).count() as f32 / wanted.len().max(1) as f32;
        let aside = f32::from(u8::from(cx_record::path::folder_of(path).split('/').any(is_aside)));
        let relevance = 0.5 * (hits as f32).ln() + in_path - 2.0 * aside;
        Self { relevance, is_double: is_double(cx_record::path::name_of(path)) }
    }
}

impl Rank {
    pub fn of(found: &Sighting<'_>, file: FileStanding) -> Self {
        // Someone who looks for `FakeClock` wants it first.
        let is_double = (file.is_double || found.defined.is_some_and(|(_, owner)| is_double(owner)))
            && !(found.is_whole_name && is_double(found.name));
        let tier = match (found.area, found.role) {
            (Area::Doc, _) => Tier::Doc,
            (_, Role::Comment) => Tier::Comment,
            (Area::Vendored, _) => Tier::Vendored,
            (Area::Generated, _) => Tier::Generated,
            (Area::Config, _) => Tier::Config,
            (Area::Test, _) => Tier::Test,
            _ if found.is_deprecated => Tier::Deprecated,
            _ if found.defined.is_some() => Tier::Definition,
            _ => Tier::Use,
        };
        let role = if found.role.defines() && found.defined.is_none() { Role::Reference } else { found.role };
        let grade = 128 * u8::from(found.defined.is_none())
            + 64 * u8::from(is_double)
            + 32 * u8::from(!found.is_whole_name)
            + 2 * role as u8
            + u8::from(found.is_data);
        let substance = found.defined.map_or(0.0, |(def, _)| {
            let size = if def.flags.has(Flags::DECLARATION) { 0 } else { def.end - def.head };
            0.5 * (size.clamp(50, 3000) as f32).ln() + 0.3 * f32::from(u8::from(def.flags.has(Flags::PUBLIC)))
        });
        Self { tier, grade, irrelevance: (-100.0 * (file.relevance + substance)) as i32 }
    }

    /// From 0 to 1, and never higher for a later hit.
    pub fn score(self) -> f32 {
        1.0 - 0.1 * f32::from(self.tier as u8) - f32::from(self.grade) / 2560.0
    }
}
