//! What an answer rests on that the code does not settle. A doubt passes to every answer that uses the doubtful one.

use cx_facts::ExprId;
use cx_store::FileId;

use super::{Meaning, Resolver, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Doubt(u8);

impl Doubt {
    /// A value has one of several types, as the run or the build decides.
    pub const SEVERAL: Self = Self(1);
    /// Something other than what was found may be meant: an alternative is unknown, or a file was guessed.
    pub const OPEN: Self = Self(1 << 1);
    /// A module or name was taken to be outside the workspace only because it was not found.
    pub const UNFOUND: Self = Self(1 << 2);

    pub fn has(self, doubt: Self) -> bool {
        self.0 & doubt.0 != 0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<'a> Resolver<'a> {
    pub fn doubt(&self, doubt: Doubt) {
        self.bounds.add_doubt(doubt);
    }

    /// The result of `work` with its doubts, which do not pass on.
    pub fn doubted<T>(&self, work: impl FnOnce() -> T) -> (T, Doubt) {
        let outer = self.bounds.doubt.take();
        let result = work();
        (result, self.bounds.doubt.replace(outer))
    }

    /// For work that an answer does not rest on.
    pub fn without_doubt<T>(&self, work: impl FnOnce() -> T) -> T {
        self.doubted(work).0
    }

    /// A name that was not found, and that no library is known to have.
    pub fn unfound(&self, name: &'a str) -> Meaning<'a> {
        self.doubt(Doubt::UNFOUND);
        Meaning::outside(name)
    }

    /// Adds one more alternative to a value, and says whether its type is new.
    fn widen(&self, so_far: &mut Value<'a>, value: Value<'a>) -> bool {
        let is_known = |one: &Value<'a>| so_far.alternatives().iter().any(|known| known.is_same_type(one));
        let is_same_kind = |one: &Value<'a>| matches!(one, Value::Object(..) | Value::Builtin(..)) && is_known(one);
        let is_old = |one: &Value<'a>| is_same_kind(one) || so_far.alternatives().contains(one);
        let is_new = so_far.is_known() && !value.alternatives().iter().all(is_old);
        if is_new {
            self.doubt(Doubt::SEVERAL);
        }
        *so_far = Value::union([std::mem::take(so_far), value]);
        is_new
    }

    /// A value that is one of these.
    pub fn one_of(&self, values: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        let mut so_far = Value::Unknown;
        for value in values {
            match value {
                Value::Unknown => self.doubt(Doubt::OPEN),
                value => _ = self.widen(&mut so_far, value),
            }
        }
        so_far
    }

    /// The value of an `Either`. An alternative that leads back to it, as `node = node.next` does, sees those before.
    pub(super) fn either(&self, file: FileId, id: ExprId, parts: &[ExprId]) -> Value<'a> {
        let mut so_far = Value::Unknown;
        for part in parts {
            let (value, is_cyclic) = self.bounds.watching_cycles(|| self.value(file, *part));
            // One more round might bring yet another type.
            let is_open = if value.is_known() { self.widen(&mut so_far, value) && is_cyclic } else { !is_cyclic };
            if is_open {
                self.doubt(Doubt::OPEN);
            }
            self.unfinished.borrow_mut().insert((file, id), so_far.clone());
        }
        self.unfinished.borrow_mut().remove(&(file, id));
        so_far
    }

    /// What is known so far of an `Either` that is being worked out.
    pub(super) fn so_far(&self, file: FileId, id: ExprId) -> Value<'a> {
        self.unfinished.borrow().get(&(file, id)).cloned().unwrap_or_default()
    }

    /// What a name means that has each of these meanings under some condition.
    pub fn any_of(&self, meanings: impl IntoIterator<Item = Meaning<'a>>) -> Meaning<'a> {
        let (mut inside, mut others) = (Vec::new(), Vec::new());
        for meaning in meanings {
            let list = if meaning.is_inside() { &mut inside } else { &mut others };
            if !list.contains(&meaning) {
                list.push(meaning);
            }
        }
        if inside.is_empty() {
            return others.into_iter().find_map(Meaning::known).unwrap_or_default();
        }
        if inside.len() > 1 {
            self.doubt(Doubt::SEVERAL);
        }
        if !others.is_empty() {
            self.doubt(Doubt::OPEN);
        }
        let defs = Meaning::of(inside.iter().flat_map(Meaning::hits).cloned());
        defs.unwrap_or_else(|| Meaning::Value(Value::union(inside.into_iter().map(|module| self.value_of(module)))))
    }
}
