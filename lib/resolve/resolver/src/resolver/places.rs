//! Which parameter each argument of a call goes to, where arguments may name theirs or leave some out.

use cx_facts::{Expr, ExprId, Label, TRAILING};
use cx_store::FileId;

use super::calls::{NOWHERE, Signature};
use super::{Resolver, Value};

/// Arguments by the position of their parameter.
pub type Placed<'a> = Vec<(usize, Value<'a>)>;

impl<'a> Resolver<'a> {
    pub(super) fn label_of(&self, file: FileId, arg: ExprId) -> Option<&'a str> {
        if let Expr::Labelled { label, .. } = self.expr(file, arg) { Some(self.name(file, *label)) } else { None }
    }

    /// Whether `args` end with a mere label, which stands for the argument that is asked about.
    pub(super) fn ends_with_label(&self, file: FileId, args: &[ExprId]) -> bool {
        let last = args.last().map(|last| self.expr(file, *last));
        matches!(last, Some(Expr::Labelled { value, .. }) if *self.expr(file, *value) == Expr::Nothing)
    }

    /// The parameters with their names, if `file` can name them.
    pub(super) fn named_parameters(&self, file: FileId, of: &Signature<'a>) -> Option<(FileId, &'a [Label])> {
        let function = of.function.filter(|_| self.rules(file).profile().has_named_arguments)?;
        let labels = self.outline(function.file).labels_of(function.id);
        // The receiver of an extension method is no parameter of its signature.
        let skipped = labels.len().checked_sub(of.params.len()).filter(|_| !labels.is_empty())?;
        Some((function.file, &labels[skipped..]))
    }

    /// The position of the parameter for each of `args`, which are the first of `count`. It gives nothing if the names
    /// of the parameters show that the function cannot be called so.
    pub(super) fn places(&self, file: FileId, of: &Signature<'a>, args: &[ExprId], count: usize) -> Option<Vec<usize>> {
        let last = of.params.len().checked_sub(1);
        let Some((home, parameters)) = self.named_parameters(file, of) else {
            let place = |(position, arg): (usize, &ExprId)| match self.label_of(file, *arg) {
                None => position,
                Some(TRAILING) => last.unwrap_or(NOWHERE),
                Some(_) => NOWHERE,
            };
            return Some(args.iter().enumerate().map(place).collect());
        };
        let (mut places, mut is_given, mut next) = (Vec::new(), vec![false; parameters.len()], 0);
        for arg in args {
            let place = match self.label_of(file, *arg) {
                None => next,
                Some(TRAILING) => last?,
                Some(name) => parameters.iter().position(|parameter| self.name(home, parameter.name) == name)?,
            };
            let repeats = parameters.get(place)?.repeats;
            if std::mem::replace(&mut is_given[place], true) && !repeats {
                return None;
            }
            next += usize::from(place == next && !repeats);
            places.push(place);
        }
        let missing =
            parameters.iter().zip(is_given).filter(|(parameter, is_given)| !is_given && !parameter.is_optional);
        (missing.count() + args.len() <= count).then_some(places)
    }

    /// The values of those arguments whose parameter is known.
    pub(super) fn placed(&self, file: FileId, of: &Signature<'a>, args: &[ExprId], count: usize) -> Option<Placed<'a>> {
        let pairs = self.places(file, of, args, count)?.into_iter().zip(args).filter(|(place, _)| *place != NOWHERE);
        Some(pairs.map(|(place, arg)| (place, self.value(file, *arg))).collect())
    }
}
