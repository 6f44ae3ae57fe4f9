//! The calls of a constructor that spell neither its name nor that of its class.

use cx_facts::NameId;
use cx_language::Lang;
use cx_record::{Confidence, Kind, Role};
use cx_store::{FileId, Index};
use cx_text::words::is_identifier_char;

use crate::arguments::{Call, Signature};
use crate::resolution::Navigator;
use crate::resolver::Resolver;
use crate::uses::{self, Use};
use crate::{DefRef, symbol};

fn is_constructor(index: &Index, def: DefRef) -> bool {
    def.get(index).kind == Kind::Constructor
}

/// For each of `targets` that is a constructor: `super(1)`, `this(1)` and C#'s `Job job = new(1)`.
pub fn find(index: &Index, targets: &[DefRef]) -> Vec<(usize, Use)> {
    let navigator = Navigator::new(index);
    let r = &navigator.resolver;
    let mut by_class = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (nth, &target) in targets.iter().enumerate().filter(|(_, def)| is_constructor(index, **def)) {
        if let Some(class) = r.parent(target) {
            by_class.entry(class).or_default().push((nth, target));
        }
    }
    let mut found = Vec::new();
    for (class, wanted) in by_class {
        let overloads = r.children(class).filter(|def| is_constructor(index, *def));
        let overloads = Vec::from_iter(overloads.map(|def| (def, Signature::of(index, def))));
        for (file, at) in places(r, symbol::main(index, class)) {
            let call = Call::at(&navigator, file, at, at + index.source(file).word_at(at).len() as u32);
            let fits = |signature: &Option<Signature>| {
                call.as_ref().zip(signature.as_ref()).is_some_and(|(call, it)| call.fits(it))
            };
            let fitting =
                Vec::from_iter(overloads.iter().filter(|(_, signature)| fits(signature)).map(|(def, _)| *def));
            let meant = wanted.iter().filter(|(_, target)| fitting.is_empty() || fitting.contains(target));
            let used =
                Use { file, at, name: NameId::NONE, role: Role::Call, confidence: Confidence::Likely, through: None };
            found.extend(meant.map(|(nth, _)| (*nth, used.clone())));
        }
    }
    found
}

fn places(r: &Resolver<'_>, class: DefRef) -> Vec<(FileId, u32)> {
    let (index, lang) = (r.index, r.index.info(class.file).lang);
    let mut places = keyword_calls(r, class, "this");
    for subclass in r.direct_subtypes(class) {
        places.extend(keyword_calls(r, subclass, if lang == Lang::CSharp { "base" } else { "super" }));
    }
    if lang != Lang::CSharp {
        return places;
    }
    for found in uses::find(index, &[class], None).into_iter().flat_map(|found| found.uses) {
        let text = index.source(found.file).text();
        let rest = text[found.at as usize..].trim_start_matches(is_identifier_char);
        let value = rest.trim_start().trim_start_matches(is_identifier_char).strip_prefix(" = ");
        let call = value.filter(|value| value.starts_with("new("));
        places.extend(call.map(|call| (found.file, (text.len() - call.len()) as u32)));
    }
    places
}

/// The calls of `keyword` in the constructors of `class`.
fn keyword_calls(r: &Resolver<'_>, class: DefRef, keyword: &str) -> Vec<(FileId, u32)> {
    let (index, file, opening) = (r.index, class.file, format!("{keyword}("));
    let mut places = Vec::new();
    for found in r.children(class).filter(|def| is_constructor(index, *def)).map(|def| def.get(index)) {
        let offsets =
            index.source(file).slice(found.at, found.end).match_indices(&opening).map(|(at, _)| found.at + at as u32);
        let is_code = |&at: &u32| index.source(file).word_at(at) == keyword && index.facts(file).span_at(at).is_none();
        places.extend(offsets.filter(is_code).map(|at| (file, at)));
    }
    places
}
