//! Tables that make look-ups in a file's facts cheap. Each is made when first needed, and none is stored.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};
use bincode::{Decode, Encode};
use cx_record::Kind;

use crate::{Body, Def, DefId, Facts, Flags, Import, LocalId, NameId, Outline, Ref};

/// Sorting a list costs about as much as going through it this often.
const SCANS_BEFORE_SORTING: u8 = 16;

/// Something that follows from the data beside it, and so is no part of that data's value or encoding.
#[derive(Default)]
pub struct Derived<T> {
    value: OnceLock<Box<T>>,
    scans: AtomicU8,
}

impl<T> Derived<T> {
    pub(crate) fn get(&self, make: impl FnOnce() -> T) -> &T {
        self.value.get_or_init(|| Box::new(make()))
    }

    /// `None` the first few times, when the caller does better to scan.
    pub(crate) fn get_if_often(&self, make: impl FnOnce() -> T) -> Option<&T> {
        let is_often = self.value.get().is_some() || self.scans.fetch_add(1, Ordering::Relaxed) >= SCANS_BEFORE_SORTING;
        is_often.then(|| self.get(make))
    }
}

impl<T: Default> Clone for Derived<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> std::fmt::Debug for Derived<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("_")
    }
}

impl<T> Encode for Derived<T> {
    fn encode<E: Encoder>(&self, _: &mut E) -> Result<(), EncodeError> {
        Ok(())
    }
}

impl<T: Default, Context> Decode<Context> for Derived<T> {
    fn decode<D: Decoder<Context = Context>>(_: &mut D) -> Result<Self, DecodeError> {
        Ok(Self::default())
    }
}

impl<'de, T: Default, Context> bincode::BorrowDecode<'de, Context> for Derived<T> {
    fn borrow_decode<D: bincode::de::BorrowDecoder<'de, Context = Context>>(_: &mut D) -> Result<Self, DecodeError> {
        Ok(Self::default())
    }
}

/// The positions of a list's items, sorted by a key, and where keys are equal by position.
pub type Order = Vec<u32>;

pub(crate) fn order_by<K: Ord>(count: usize, key: impl Fn(usize) -> K) -> Order {
    let mut order: Order = (0..count as u32).collect();
    order.sort_by_key(|&position| key(position as usize));
    order
}

/// The part of `order` whose key is `wanted`.
pub(crate) fn having<K: Ord>(order: &[u32], wanted: K, key: impl Fn(usize) -> K) -> &[u32] {
    let rest = &order[order.partition_point(|&position| key(position as usize) < wanted)..];
    &rest[..rest.partition_point(|&position| key(position as usize) == wanted)]
}

/// The part of `order`, which is by offset, that has the last offset up to `offset`.
fn last_before(order: &[u32], offset: u32, at: impl Fn(usize) -> u32) -> &[u32] {
    let before = &order[..order.partition_point(|&position| at(position as usize) <= offset)];
    before.last().map_or(&[], |&last| having(before, at(last as usize), &at))
}

#[derive(Default)]
pub struct OutlineTables {
    by_parent: OnceLock<Order>,
    by_name: OnceLock<Order>,
    by_offset: OnceLock<Order>,
    imports_by_alias: OnceLock<Order>,
    /// From each of these offsets up to the next, one definition is the innermost.
    stretches: OnceLock<Vec<(u32, Option<DefId>)>>,
}

impl Outline {
    fn tables(&self) -> &OutlineTables {
        self.tables.get(OutlineTables::default)
    }

    /// The definitions directly inside `parent`, in order.
    pub fn children(&self, parent: DefId) -> impl Iterator<Item = DefId> + use<'_> {
        let key = |position: usize| self.defs[position].parent;
        let order = self.tables().by_parent.get_or_init(|| order_by(self.defs.len(), key));
        having(order, Some(parent), key).iter().map(|&position| DefId(position))
    }

    /// The definitions with this parent, owner and name, in order, but declarations last.
    pub fn named(&self, parent: Option<DefId>, owner: NameId, name: NameId) -> impl Iterator<Item = DefId> + use<'_> {
        let key = |position: usize| {
            let def = &self.defs[position];
            (def.name, def.parent, def.owner)
        };
        let with_declarations_last =
            |position: usize| (key(position), self.defs[position].flags.has(Flags::DECLARATION));
        let order = self.tables().by_name.get_or_init(|| order_by(self.defs.len(), with_declarations_last));
        having(order, (name, parent, owner), key).iter().map(|&position| DefId(position))
    }

    /// The imports that bind `alias`, in order.
    pub fn imports_as<'a>(&'a self, alias: &str) -> impl Iterator<Item = &'a Import> + use<'a> {
        let key = |position: usize| self.name(self.imports[position].alias);
        let order = self.tables().imports_by_alias.get_or_init(|| order_by(self.imports.len(), key));
        having(order, alias, key).iter().map(|&position| &self.imports[position as usize])
    }

    /// The definitions that have a name, by where it stands.
    fn by_offset(&self) -> &[u32] {
        self.tables().by_offset.get_or_init(|| {
            let mut order = order_by(self.defs.len(), |position| self.defs[position].at);
            order.retain(|&position| {
                let def = &self.defs[position as usize];
                def.name != NameId::NONE && def.kind != Kind::Impl
            });
            order
        })
    }

    /// The definitions whose name starts in `range`, in the order of the text.
    pub fn named_within(&self, range: std::ops::Range<u32>) -> impl Iterator<Item = DefId> + use<'_> {
        let order = self.by_offset();
        let rest = &order[order.partition_point(|&position| self.defs[position as usize].at < range.start)..];
        rest.iter().map(|&position| DefId(position)).take_while(move |&id| self.def(id).at < range.end)
    }

    /// The innermost definition around `offset`. One inside a function counts only if it is a function or a type.
    pub fn enclosing(&self, offset: u32) -> Option<DefId> {
        let stretches = self.tables().stretches.get_or_init(|| self.stretches());
        stretches[..stretches.partition_point(|(start, _)| *start <= offset)].last()?.1
    }

    fn can_enclose(&self, id: DefId, def: &Def) -> bool {
        let is_block = def.kind.is_callable() || def.kind.is_container();
        let in_function = || self.lineage(id).any(|outer| self.def(outer).kind.is_callable());
        let is_statement = || !def.flags.has(Flags::IMPLIED) && !in_function();
        def.name != NameId::NONE && def.kind != Kind::TypeParameter && (is_block || is_statement())
    }

    /// Definitions may overlap without nesting, so the open ones are kept by length and not on a stack.
    fn stretches(&self) -> Vec<(u32, Option<DefId>)> {
        let mut defs: Vec<_> = self.defs().filter(|(id, def)| self.can_enclose(*id, def)).collect();
        defs.sort_by_key(|(_, def)| def.start);
        let mut bounds: Vec<_> = defs.iter().flat_map(|(_, def)| [def.start, def.end]).collect();
        bounds.sort_unstable();
        bounds.dedup();
        let mut ahead = defs.into_iter().peekable();
        let mut open = BinaryHeap::new();
        let mut stretches = Vec::with_capacity(bounds.len());
        for bound in bounds {
            while let Some((id, def)) = ahead.next_if(|(_, def)| def.start <= bound) {
                open.push((Reverse(def.end.saturating_sub(def.start)), id));
            }
            while open.peek().is_some_and(|(_, id)| self.def(*id).end <= bound) {
                open.pop();
            }
            stretches.push((bound, open.peek().map(|(_, id)| *id)));
        }
        stretches
    }
}

#[derive(Default)]
pub struct BodyTables {
    refs_by_name: Derived<Order>,
    locals_by_offset: OnceLock<Order>,
}

impl Body {
    fn tables(&self) -> &BodyTables {
        self.tables.get(BodyTables::default)
    }

    /// The uses of a name, in the order of the text.
    pub fn refs_named(&self, name: NameId) -> Vec<&Ref> {
        let key = |position: usize| self.refs[position].name;
        match self.tables().refs_by_name.get_if_often(|| order_by(self.refs.len(), key)) {
            Some(order) => having(order, name, key).iter().map(|&position| &self.refs[position as usize]).collect(),
            None => self.refs.iter().filter(|used| used.name == name).collect(),
        }
    }

    /// The uses that start in `range`.
    pub fn refs_within(&self, range: std::ops::Range<u32>) -> &[Ref] {
        let rest = &self.refs[self.refs.partition_point(|used| used.at < range.start)..];
        &rest[..rest.partition_point(|used| used.at < range.end)]
    }
}

impl Facts<'_> {
    /// The definition whose name covers `offset`.
    pub fn def_at(self, offset: u32) -> Option<DefId> {
        let defs = &self.outline.defs;
        let nearest = last_before(self.outline.by_offset(), offset, |position| defs[position].at);
        let mut ids = nearest.iter().map(|&position| DefId(position));
        ids.find(|id| self.covers(defs[id.index()].at, defs[id.index()].name, offset))
    }

    pub fn local_at(self, offset: u32) -> Option<LocalId> {
        let locals = &self.body.locals;
        let at = |position: usize| locals[position].at;
        let order = self.body.tables().locals_by_offset.get_or_init(|| order_by(locals.len(), at));
        let mut ids = last_before(order, offset, at).iter().map(|&position| LocalId(position));
        ids.find(|id| self.covers(locals[id.index()].at, locals[id.index()].name, offset))
    }
}
