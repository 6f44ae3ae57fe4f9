//! Values and names that may be one of several things, and the doubts that come of that.

use cx_facts::ExprId;
use cx_store::FileId;

use super::{Doubt, Meaning, Resolver, Value};

impl<'a> Resolver<'a> {
    /// Adds a doubt to the answer that is being worked out.
    pub fn doubt(&self, doubt: Doubt) {
        self.limits.add_doubt(doubt);
    }

    /// The result of `work` with its doubts, which do not pass on.
    pub fn doubted<T>(&self, work: impl FnOnce() -> T) -> (T, Doubt) {
        let outer = self.limits.doubt.take();
        let result = work();
        (result, self.limits.doubt.replace(outer))
    }

    /// Does work that the answer does not rest on.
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
            if value.is_known() {
                self.widen(&mut so_far, value);
            } else {
                self.doubt(Doubt::OPEN);
            }
        }
        so_far
    }

    /// The value of an `Either`. An alternative that leads back to it, as `node = node.next` does, sees those before.
    pub(super) fn either(&self, file: FileId, id: ExprId, parts: &[ExprId]) -> Value<'a> {
        let mut so_far = Value::Unknown;
        for part in parts {
            let (value, is_cyclic) = self.limits.watching_cycles(|| self.value(file, *part));
            // One more round might bring yet another type.
            let is_open = if value.is_known() { self.widen(&mut so_far, value) && is_cyclic } else { !is_cyclic };
            if is_open {
                self.doubt(Doubt::OPEN);
            }
            self.caches.unfinished.borrow_mut().insert((file, id), so_far.clone());
        }
        self.caches.unfinished.borrow_mut().remove(&(file, id));
        so_far
    }

    /// What is known so far of an `Either` that is being worked out.
    pub(super) fn so_far(&self, file: FileId, id: ExprId) -> Value<'a> {
        self.caches.unfinished.borrow().get(&(file, id)).cloned().unwrap_or_default()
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
