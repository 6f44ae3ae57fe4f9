//! What a use may refer to when the types do not tell, as after a macro or in untyped code.

use cx_facts::{Expr, ExprId, Ref, Space, words};
use cx_record::{Area, Confidence, Kind};
use cx_store::{FileId, Index};

use crate::resolution::{Navigator, Resolution};
use crate::resolver::Value;
use crate::{DefRef, rules, symbol};

/// A shorter variable is no abbreviation of a type.
const MIN_ABBREVIATION: usize = 3;

impl Navigator<'_> {
    /// Falls back on spelling. One candidate is `likely` if nothing else could be meant, here or in a library.
    pub fn guess(&self, file: FileId, used: &Ref, named: ExprId) -> Resolution {
        let (r, index) = (&self.resolver, self.resolver.index);
        let (facts, rules) = (index.facts(file), r.rules(file));
        let name = facts.name(used.name);
        let (is_member, space) = match r.expr(file, named) {
            Expr::Member { of, space, .. } => {
                (!matches!(r.value(file, *of), Value::Module(_)) && used.role != cx_record::Role::Import, *space)
            }
            Expr::Name { space, .. } => (false, *space),
            _ => (true, Space::Any),
        };
        let is_possible = |def: &DefRef| {
            let found = def.get(index);
            let has_owner = found.parent.is_some_and(|parent| index.outline(def.file).def(parent).kind != Kind::Module)
                || found.owner.0 != 0;
            let is_test_only = index.info(def.file).area == Area::Test && index.info(file).area == Area::Source;
            rules::are_compatible(index.info(def.file).lang, index.info(file).lang)
                && has_owner == is_member
                && if is_member { rules.member_fits(found, space, false) } else { rules.fits(found, space) }
                && rules.can_see(index, file, *def)
                && (def.file == file || !symbol::is_minor(index, *def) && !is_test_only)
        };
        let is_mentioned = |def: &DefRef| {
            let owner = index.outline(def.file).owner_name(def.id);
            def.file == file || !owner.is_empty() && facts.find_name(owner).is_some()
        };
        let namesakes = r.namesakes(name);
        let mut ranked: Vec<_> = namesakes
            .iter()
            .copied()
            .filter(is_possible)
            .map(|def| (!is_mentioned(&def), rules::distance(index, file, def.file), def))
            .collect();
        ranked.sort();
        let candidates = ranked.iter().map(|&(is_remote, _, def)| (is_remote, def));
        if let Some((is_remote, def)) = suggested_by(index, &self.receiver_words(file, named), candidates)
            && !(is_remote && rules.library().has_member(name))
        {
            return Resolution::Defs(vec![def], Confidence::Likely);
        }
        let is_alone = match &ranked[..] {
            [] => return Resolution::Outside,
            [_] => true,
            [(is_remote, ..), (next_is_remote, ..), ..] => !is_remote && *next_is_remote,
        };
        if is_alone && !rules.library().has_member(name) {
            Resolution::Defs(vec![ranked[0].2], Confidence::Likely)
        } else {
            Resolution::Defs(ranked.into_iter().map(|(.., def)| def).collect(), Confidence::Name)
        }
    }

    /// The words of the variable or field of which `named` is a member.
    pub fn receiver_words(&self, file: FileId, named: ExprId) -> Vec<String> {
        let (r, facts) = (&self.resolver, self.resolver.index.facts(file));
        let Expr::Member { of, .. } = r.expr(file, named) else { return Vec::new() };
        words::parts(match r.expr(file, *of) {
            Expr::Local(id, _) => facts.body.locals.get(id.index()).map_or("", |local| facts.name(local.name)),
            Expr::Member { name, .. } => facts.name(*name),
            _ => "",
        })
    }
}

/// The one candidate whose type the receiver is called after. Each comes with whether the file lacks that type.
fn suggested_by(
    index: &Index,
    receiver: &[String],
    candidates: impl Iterator<Item = (bool, DefRef)>,
) -> Option<(bool, DefRef)> {
    let (last, mut suggested) = (receiver.last()?, None);
    for (is_remote, def) in candidates {
        let owner = words::parts(index.outline(def.file).owner_name(def.id));
        let is_called_so = is_called_after(receiver, &owner);
        // `seg` may be a `Segment`, but as well a `SegmentMeta` if the file has one.
        let is_rival = !is_remote && owner.iter().any(|word| abbreviates(last, word));
        if is_called_so && suggested.is_none() {
            suggested = Some((is_remote, def));
        } else if is_called_so || is_rival {
            return None;
        }
    }
    suggested
}

fn abbreviates(short: &str, long: &str) -> bool {
    short.len() >= MIN_ABBREVIATION && long.starts_with(short)
}

/// Whether a receiver is called after a type, as `doc` or `old_doc` after `Document`.
pub fn is_called_after(receiver: &[String], owner: &[String]) -> bool {
    let mut pairs = receiver.iter().rev().zip(owner.iter().rev());
    (1..=receiver.len()).contains(&owner.len()) && pairs.all(|(short, long)| abbreviates(short, long))
}
