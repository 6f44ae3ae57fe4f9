//! The members that other files can use though no symbol defines them: the keys of an exported or returned object, a
//! component's props, and what a framework's directive makes.

use cx_facts::{Def, Flags, NameId};
use cx_language::conventions::keywords::RETURN;
use cx_record::{Area, Kind};
use cx_text::words::is_identifier_char;
use rustc_hash::FxHashSet;

use super::file_diff::FileDiff;
use super::version::Version;

pub struct Member<'a> {
    pub at: u32,
    pub name: &'a str,
    pub kind: Kind,
}

impl<'a> Member<'a> {
    /// Its name, after those of the definitions that hold it.
    pub fn qualified_name(&self, version: &'a Version) -> Vec<&'a str> {
        let outline = &version.outline;
        let mut around = outline.around(outline.enclosing(self.at));
        let holder = around.find(|&id| outline.def(id).is_symbol() && outline.def(id).at != self.at);
        let holder = holder.filter(|_| !version.lang.spec().frameworks.directives_serve_other_type);
        holder.into_iter().flat_map(|id| outline.qualified(id)).chain([self.name]).collect()
    }
}

/// The members of the old version that the new one no longer has.
pub fn removed(file: &FileDiff) -> Vec<Member<'_>> {
    let (old, new) = (&file.old, &file.new);
    let mut members = all(old);
    members.retain(|member| old.area != Area::Test && file.is_edited(old.source.line_of(member.at)));
    if !members.is_empty() {
        // A definition at the top level is no member, as `helper` is none once `module.exports` has dropped it.
        let defined = new.outline.defs.iter().filter(|def| def.parent.is_some()).map(|def| new.outline.name(def.name));
        let kept: FxHashSet<_> = defined.chain(all(new).iter().map(|member| member.name)).collect();
        members.retain(|member| !kept.contains(member.name));
    }
    members
}

fn all(version: &Version) -> Vec<Member<'_>> {
    let mut members = made_by_directives(version);
    if version.lang.spec().members.may_be_literal_keys {
        let keys = version.outline.defs.iter().filter(|def| is_public_key(version, def));
        members.extend(keys.map(|def| Member { at: def.at, name: version.outline.name(def.name), kind: Kind::Field }));
        let props = version.body.locals.iter().map(|local| local.at).filter(|&at| is_prop(version, at));
        members.extend(props.map(|at| Member { at, name: version.source.word_at(at), kind: Kind::Field }));
    }
    members
}

fn made_by_directives(version: &Version) -> Vec<Member<'_>> {
    let text = version.source.text();
    let mut members = Vec::new();
    for directive in version.lang.spec().frameworks.member_directives {
        for (start, _) in text.match_indices(directive).filter(|(at, _)| !text[..*at].ends_with(is_identifier_char)) {
            let at = (start + directive.len()) as u32;
            members.push(Member { at, name: version.source.word_at(at), kind: Kind::Method });
        }
    }
    members.retain(|member| !member.name.is_empty());
    members
}

/// Whether `key` is in a literal that is returned or exported.
fn is_public_key(version: &Version, key: &Def) -> bool {
    let (outline, source) = (&version.outline, &version.source);
    let Some(literal) = key.parent.filter(|id| outline.def(*id).name == NameId::NONE) else { return false };
    if !key.flags.has(Flags::IMPLIED) || key.name == NameId::NONE {
        return false;
    }
    if outline.inherits(literal, Flags::LOCAL) {
        return source.slice(0, outline.def(literal).head).trim_end().ends_with(RETURN);
    }
    let outermost = outline.lineage(literal).last().unwrap_or(literal);
    let statement = source.line(source.line_of(outline.def(outermost).head));
    // A method of a literal outside functions is a symbol, and has a record of its own.
    !key.kind.is_callable() && version.lang.spec().modules.export_starts.iter().any(|it| statement.starts_with(it))
}

/// Whether the local at `at` is one of the names in `function Button({ label })`.
fn is_prop(version: &Version, at: u32) -> bool {
    let outline = &version.outline;
    let Some(function) = outline.enclosing(at).map(|id| outline.def(id)) else { return false };
    let list = version.source.slice(function.at, at).split_once('(').map_or("", |(_, list)| list.trim_start());
    let is_in_pattern = list.starts_with('{') && !list.contains('}') && list.trim_end().ends_with(['{', ',']);
    is_in_pattern && at < function.body && outline.name(function.name).starts_with(char::is_uppercase)
}
