//! The order of hits: by what a match is, then by how much its file and definition are about it.

use cx_facts::{Def, Flags};
use cx_rank::features;
use cx_rank::grep::{DefinitionFeature, FileFeature, GREP};
use cx_record::path::{folder_of, name_of};
use cx_record::{Area, Role};
use cx_text::words;

use crate::side_code::{is_side_folder, is_test_double};

/// The groups in which hits are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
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

/// The key by which hits are sorted. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Order {
    tier: Tier,
    /// What counts against a hit within its tier, with the weightiest reason in the highest bit.
    penalty: u8,
    /// The score of the model, in hundredths and negated.
    irrelevance: i32,
}

/// What is known of one match.
pub struct Match<'a> {
    pub area: Area,
    pub role: Role,
    /// The definition whose name it is in, unless that is a minor one, with the name of its owner.
    pub defined: Option<(&'a Def, &'a str)>,
    pub name: &'a str,
    pub is_whole_name: bool,
    pub is_data: bool,
    pub is_deprecated: bool,
}

/// What all hits of one file have in common.
#[derive(Clone, Copy)]
pub struct FileScore {
    score: f32,
    is_test_double: bool,
}

impl FileScore {
    pub fn of(path: &str, matching_lines: usize, first_match: &str) -> Self {
        let matched = words::stems(&first_match[..first_match.floor_char_boundary(100)]);
        let own = words::stems(path);
        let in_path = matched.iter().filter(|stem| own.contains(stem)).count();
        let score = GREP.file.score(&features! {
            FileFeature::Matches => (matching_lines as f32).ln(),
            FileFeature::Path => in_path as f32 / matched.len().max(1) as f32,
            FileFeature::Aside => f32::from(folder_of(path).split('/').any(is_side_folder)),
        });
        Self { score, is_test_double: is_test_double(name_of(path)) }
    }
}

fn definition_score(def: &Def) -> f32 {
    let size = if def.flags.has(Flags::DECLARATION) { 0 } else { def.end - def.head };
    GREP.definition.score(&features! {
        DefinitionFeature::Size => (size.clamp(50, 3000) as f32).ln(),
        DefinitionFeature::Public => f32::from(def.flags.has(Flags::PUBLIC)),
    })
}

impl Order {
    pub fn of(found: &Match<'_>, file: FileScore) -> Self {
        // Someone who looks for `FakeClock` wants it first.
        let is_in_double = (file.is_test_double || found.defined.is_some_and(|(_, owner)| is_test_double(owner)))
            && !(found.is_whole_name && is_test_double(found.name));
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
        let penalty = 128 * u8::from(found.defined.is_none())
            + 64 * u8::from(is_in_double)
            + 32 * u8::from(!found.is_whole_name)
            + 2 * role as u8
            + u8::from(found.is_data);
        let score = file.score + found.defined.map_or(0.0, |(def, _)| definition_score(def));
        Self { tier, penalty, irrelevance: (-100.0 * score) as i32 }
    }

    /// The score that a record shows. It runs from 0 to 1, and is never higher for a later hit.
    pub fn score(self) -> f32 {
        1.0 - 0.1 * f32::from(self.tier as u8) - f32::from(self.penalty) / 2560.0
    }
}
