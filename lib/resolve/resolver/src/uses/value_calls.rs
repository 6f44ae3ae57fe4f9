//! The uses of a method that runs when its object is called, as `invoke` does for `getUser(1)`.

use std::collections::BTreeSet;

use cx_record::{Confidence, Kind, Role};
use cx_store::{Field, FileId, Index};

use super::found::Use;
use crate::DefRef;
use crate::navigator::Navigator;
use crate::resolver::{Doubt, Operator, Resolver, Value};

/// Finds those calls, each with the position of its method among `targets`.
pub fn find(index: &Index, targets: &[DefRef]) -> Vec<(usize, Use)> {
    let navigator = Navigator::new(index);
    let r = &navigator.resolver;
    let mut found = Vec::new();
    for (nth, &method) in targets.iter().enumerate() {
        let Some(class) = r.parent(method).filter(|_| is_call_operator(r, method)) else { continue };
        for file in likely_callers(r, class) {
            for used in index.body(file).refs.iter().filter(|used| used.role == Role::Call) {
                let (callee, args) = navigator.callee(file, used.expr);
                let (called, doubt) = r.doubted(|| r.value(file, callee));
                let mut operators =
                    r.lineage(&called).into_iter().map(|holder| r.operator_method(Operator::Call, &holder));
                let overloads = operators.find(|overloads| !overloads.is_empty()).unwrap_or_default();
                let chosen =
                    args.map_or(overloads.clone(), |args| r.choose_overload(file, &overloads, args, args.len()));
                if chosen.iter().any(|hit| hit.def == method) {
                    let is_certain = doubt == Doubt::default() && chosen.len() == 1;
                    found.push((
                        nth,
                        Use::of(file, used, if is_certain { Confidence::Exact } else { Confidence::Likely }),
                    ));
                }
            }
        }
    }
    found
}

fn is_call_operator(r: &Resolver<'_>, method: DefRef) -> bool {
    r.def(method).kind == Kind::Method
        && r.rules(method.file).profile().operators.contains(&(Operator::Call, r.name_of(method)))
}

/// The files that name a class, or a variable or field that holds an instance of it.
fn likely_callers(r: &Resolver<'_>, class: DefRef) -> BTreeSet<FileId> {
    let users = |name: &str| r.index.files_with(Field::Used, name);
    let mut files = BTreeSet::from_iter(users(r.name_of(class)).into_iter().chain([class.file]));
    for file in files.clone() {
        let values =
            r.outline(file).defs().filter(|(_, def)| matches!(def.kind, Kind::Field | Kind::Variable | Kind::Constant));
        for holder in values.map(|(id, _)| DefRef { file, id }) {
            if r.declared(&holder.into()).is_same_type(&Value::object(class)) {
                files.extend(users(r.name_of(holder)));
            }
        }
    }
    files
}
