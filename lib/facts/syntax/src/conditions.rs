//! Which parts of a file hold only under a condition: the branches of `#if`, `cfg`, `if` and `try`.

use std::collections::BTreeMap;
use std::ops::Range;

use cx_facts::{Def, Flags, Import};
use cx_record::Kind;
use rustc_hash::FxHashMap;

/// A branch, by the offset at which it starts.
pub type Branch = Option<u32>;

/// From each of these offsets up to the next, one branch is the innermost.
#[derive(Default)]
pub struct Conditions(BTreeMap<u32, Branch>);

impl Conditions {
    /// The branches of `#if`, which C, C++, C# and Swift write alike.
    pub fn of_directives(text: &str) -> Self {
        let (mut branches, mut open, mut at) = (BTreeMap::new(), Vec::new(), 0);
        for line in text.split_inclusive('\n') {
            let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
            let word = directive.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
            let continues = matches!(word, "else" | "elif" | "elseif" | "elifdef" | "elifndef");
            let opens = continues || matches!(word, "if" | "ifdef" | "ifndef");
            if continues || word == "endif" {
                open.pop();
            }
            if opens {
                open.push(at);
            }
            if opens || word == "endif" {
                branches.insert(at, open.last().copied());
            }
            at += line.len() as u32;
        }
        Self(branches)
    }

    /// An outer branch is marked before those inside it.
    pub fn mark(&mut self, branch: Range<u32>) {
        let outer = self.at(branch.start);
        self.0.entry(branch.end).or_insert(outer);
        self.0.insert(branch.start, Some(branch.start));
    }

    pub fn at(&self, offset: u32) -> Branch {
        self.0.range(..=offset).next_back().and_then(|(_, branch)| *branch)
    }

    /// Sets [`Flags::CONDITIONAL`].
    pub fn flag(&self, defs: &mut [Def], imports: &mut [Import]) {
        if self.0.is_empty() {
            return;
        }
        for import in imports {
            import.flags |= Flags::CONDITIONAL.when(self.at(import.start).is_some());
        }
        let mut namesakes = FxHashMap::<_, Vec<&mut Def>>::default();
        for def in defs {
            if def.is_symbol() && def.kind != Kind::Module && !def.flags.has(Flags::DECLARATION) {
                let key = (def.parent, def.owner, def.name, def.kind.is_type(), def.kind.is_callable());
                namesakes.entry(key).or_default().push(def);
            }
        }
        for defs in namesakes.into_values().filter(|defs| defs.len() > 1) {
            let first = self.at(defs[0].at);
            if defs.iter().any(|def| self.at(def.at) != first) {
                defs.into_iter().for_each(|def| def.flags |= Flags::CONDITIONAL);
            }
        }
    }
}
