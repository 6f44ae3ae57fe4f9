//! Members that a file offered to others without defining a symbol, and no longer does: the keys of an exported or
//! returned object, a component's props, and what a framework's directive makes.

use cx_facts::{Def, Flags, NameId};
use cx_language::Lang;
use cx_record::{Area, Kind, Role};
use cx_text::words::is_identifier_char;

use super::Compared;
use super::bindings::Unbound;
use super::version::Version;

/// What stands before a name that a framework makes a member of.
const DIRECTIVES: [(Lang, &str); 7] = [
    (Lang::Ruby, "scope :"),
    (Lang::Ruby, "has_many :"),
    (Lang::Ruby, "has_one :"),
    (Lang::Ruby, "belongs_to :"),
    (Lang::Ruby, "has_and_belongs_to_many :"),
    (Lang::Python, "related_name='"),
    (Lang::Python, "related_name=\""),
];

/// A member, by its offset.
type Member<'a> = (u32, &'a str, Kind);

pub fn withdrawn(file: &Compared) -> Vec<Unbound> {
    let (old, new) = (&file.old, &file.new);
    let mut members = offered(old);
    members.retain(|(at, ..)| file.edits.iter().any(|edit| edit.old.contains(&old.source.line_of(*at))));
    if members.is_empty() || old.area == Area::Test {
        return Vec::new();
    }
    // A definition at the top level is no member, as `helper` is none once `module.exports` has dropped it.
    let defined = new.outline.defs.iter().filter(|def| def.parent.is_some()).map(|def| new.outline.name(def.name));
    let kept: rustc_hash::FxHashSet<_> = defined.chain(offered(new).into_iter().map(|(_, name, _)| name)).collect();
    let unbound = |(at, name, kind): Member<'_>| {
        let mut around = old.outline.around(old.outline.enclosing(at));
        // The other side of a Django relation gets the member.
        let holder = around
            .find(|id| old.outline.def(*id).is_symbol() && old.outline.def(*id).at != at && old.lang != Lang::Python);
        let names = holder.map(|id| old.outline.qualified(id)).unwrap_or_default().into_iter().chain([name]);
        Unbound {
            names: names.map(str::to_owned).collect(),
            role: Role::Definition,
            kind: Some(kind),
            line: old.source.line_of(at),
        }
    };
    members.into_iter().filter(|(_, name, _)| !kept.contains(name)).map(unbound).collect()
}

fn offered(version: &Version) -> Vec<Member<'_>> {
    let mut members = by_directives(version);
    if matches!(version.lang, Lang::JavaScript | Lang::TypeScript | Lang::Vue | Lang::Svelte) {
        let keys = version.outline.defs.iter().filter(|def| is_offered_key(version, def));
        members.extend(keys.map(|def| (def.at, version.outline.name(def.name), Kind::Field)));
        members.extend(props(version));
    }
    members
}

fn by_directives(version: &Version) -> Vec<Member<'_>> {
    let text = version.source.text();
    let mut members = Vec::new();
    for (_, directive) in DIRECTIVES.iter().filter(|(lang, _)| *lang == version.lang) {
        for (start, _) in text.match_indices(directive).filter(|(at, _)| !text[..*at].ends_with(is_identifier_char)) {
            let at = (start + directive.len()) as u32;
            members.push((at, version.source.word_at(at), Kind::Method));
        }
    }
    members.retain(|(_, name, _)| !name.is_empty());
    members
}

/// A method of a literal outside functions is a symbol, and has a record of its own.
fn is_offered_key(version: &Version, key: &Def) -> bool {
    let (outline, source) = (&version.outline, &version.source);
    let Some(literal) = key.parent.filter(|id| outline.def(*id).name == NameId::NONE) else { return false };
    let is_local = outline.inherits(literal, Flags::LOCAL);
    if !key.flags.has(Flags::IMPLIED) || key.name == NameId::NONE || key.kind.is_callable() && !is_local {
        return false;
    }
    if is_local {
        return source.slice(0, outline.def(literal).head).trim_end().ends_with("return");
    }
    let outermost = outline.lineage(literal).last().unwrap_or(literal);
    let statement = source.line(source.line_of(outline.def(outermost).head));
    statement.starts_with("export ") || statement.starts_with("module.exports")
}

/// The names in `function Button({ label })`.
fn props(version: &Version) -> impl Iterator<Item = Member<'_>> {
    let (outline, source) = (&version.outline, &version.source);
    let is_prop = |at: u32| {
        let Some(function) = outline.enclosing(at).map(|id| outline.def(id)) else { return false };
        let list = source.slice(function.at, at).split_once('(').map_or("", |(_, list)| list.trim_start());
        let is_in_pattern = list.starts_with('{') && !list.contains('}') && list.trim_end().ends_with(['{', ',']);
        is_in_pattern && at < function.body && outline.name(function.name).starts_with(char::is_uppercase)
    };
    let props = version.body.locals.iter().filter(move |local| is_prop(local.at));
    props.map(|local| (local.at, source.word_at(local.at), Kind::Field))
}
