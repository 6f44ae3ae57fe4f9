//! Tells when a function cannot take the arguments of a call, which must then be of an overload that cx does not see.
//!
//! The tables of conversions only rank overloads and lack much, so a missing conversion alone proves nothing.

use cx_facts::ExprId;
use cx_record::Kind;
use cx_store::FileId;

use super::library::Group;
use super::overloads::MISFIT;
use super::{Hit, Resolver, Value};
use crate::DefRef;

/// Values of different sorts do not convert to each other by themselves.
#[derive(PartialEq)]
enum Sort {
    Number,
    Text,
    Own(DefRef),
}

impl<'a> Resolver<'a> {
    pub fn misfits(&self, file: FileId, hit: &Hit<'a>, args: &[ExprId]) -> bool {
        self.without_doubt(|| {
            let Some(signature) = self.signature(hit) else { return false };
            let placed = self.placed(file, &signature, args, args.len());
            let Some(placed) = placed.filter(|_| self.takes_count(hit, &signature, args.len())) else { return true };
            // Where one may be left out, only the names of the parameters tell which an argument goes to.
            let is_left_out = args.len() != signature.params.len() && self.named_parameters(file, &signature).is_none();
            if is_left_out || signature.is_variadic {
                return false;
            }
            let lang = self.index.info(file).code;
            let has_no_conversion = || {
                lang == self.index.info(hit.def.file).code && self.cost(file, &signature, args, args.len()) == MISFIT
            };
            placed.iter().any(|(place, arg)| signature.param(*place).is_some_and(|param| self.clash(file, param, arg)))
                || self.has_base_in_library(hit.def) && has_no_conversion()
        })
    }

    fn has_base_in_library(&self, method: DefRef) -> bool {
        let is_in_library = |ancestor: &Value<'a>| match ancestor {
            Value::Builtin(..) => !self.rules(method.file).library().is_in(Group::Root, ancestor),
            other => !other.is_known(),
        };
        self.owner(method).is_some_and(|owner| self.lineage(&owner).iter().any(is_in_library))
    }

    fn sort_of(&self, file: FileId, value: &Value<'a>) -> Option<Sort> {
        let library = self.rules(file).library();
        match *value {
            Value::Object(def, _) => matches!(self.def(def).kind, Kind::Class | Kind::Struct).then_some(Sort::Own(def)),
            _ if library.is_in(Group::Text, value) => Some(Sort::Text),
            _ => library.is_in(Group::Number, value).then_some(Sort::Number),
        }
    }

    /// Whether `arg` plainly cannot be passed for `param`.
    fn clash(&self, file: FileId, param: &Value<'a>, arg: &Value<'a>) -> bool {
        let (Some(wanted), Some(given)) = (self.sort_of(file, param), self.sort_of(file, arg)) else { return false };
        // A type that is made from one value may as well define conversions.
        let may_convert = |value: &Value<'a>| {
            let takes_one = |hit: &Hit<'a>| self.signature(hit).is_some_and(|it| self.takes_count(hit, &it, 1));
            self.index.info(file).code.spec().types.have_user_conversions
                && self.constructors(value).iter().any(takes_one)
        };
        let may_be_it = |ancestor: &Value<'a>| match (ancestor, &wanted) {
            (Value::Object(def, _), Sort::Own(wanted)) => self.name_of(*def) == self.name_of(*wanted),
            (other, _) => !other.is_known(),
        };
        wanted != given && !self.lineage(arg).iter().any(may_be_it) && !may_convert(param) && !may_convert(arg)
    }
}
