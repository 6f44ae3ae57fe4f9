//! Tells the operands that are of the checkout from those that are of published repositories.

use std::cell::OnceCell;

use anyhow::Result;
use cx_navigate::{Target, look_up};
use cx_note::Notes;
use cx_record::Incoming;
use cx_record::path::{is_within, join, locate};

use super::server::Server;
use crate::anchors::{Anchors, is_own};
use crate::filters::Filters;
use crate::operands::{Operands, Targets};
use crate::query::{Answer, Context};
use crate::questions::{Definitions, Gather, Grep, Interface, Map, Pack, Question, References, Search, Wanted};
use crate::response::{Response, Results};

/// Neither side gets less than this share of a pack that both have files for.
const MIN_PACK_SHARE: f64 = 0.25;

/// The part for the checkout, and the part for the server.
type Halves<T> = (Option<T>, Option<T>);

/// A question that a server can answer.
pub trait Divisible: Answer + Clone + Into<Question> {
    fn divide(&self, sides: &Sides<'_>) -> Result<Halves<Self>>;

    /// The checkout's part, once the server has answered its own.
    fn after(self, _remote: Option<&Response>) -> Self {
        self
    }
}

pub struct Sides<'a> {
    server: &'a dyn Server,
    checkout: Option<&'a Context>,
    /// The names of the published repositories. They are fetched only if a path could be of either side.
    names: OnceCell<Vec<String>>,
}

impl<'a> Sides<'a> {
    pub(super) fn new(server: &'a dyn Server, checkout: Option<&'a Context>) -> Self {
        Self { server, checkout, names: OnceCell::new() }
    }

    fn names(&self) -> Result<&[String]> {
        if let Some(names) = self.names.get() {
            return Ok(names);
        }
        let names = self.server.repositories()?.into_iter().map(|repository| repository.name).collect();
        Ok(self.names.get_or_init(|| names))
    }

    /// Whether a path, which may be followed by a place, is in the checkout and not in a published repository.
    /// `.` is all that is published.
    fn is_local(&self, operand: &str) -> Result<bool> {
        let Some(checkout) = self.checkout else { return Ok(false) };
        let mut starts = operand.match_indices(':').map(|(at, _)| &operand[..at]).chain([operand]);
        let Some(path) = starts.find(|path| !path.is_empty() && locate(&checkout.workspace.current, path).exists())
        else {
            return Ok(false);
        };
        let tidy = join("", path);
        Ok(path.starts_with('/') || !self.names()?.iter().any(|name| is_within(&tidy, name) || is_within(name, &tidy)))
    }

    fn is_local_record(&self, incoming: &Incoming) -> Result<bool> {
        Ok(incoming.record.commit.is_none() && self.is_local(&incoming.record.path)?)
    }

    /// With no operand at all, the question is the server's.
    fn operands(&self, operands: &Operands) -> Result<Halves<Operands>> {
        let (local_paths, remote_paths) = partition(&operands.named, |path| self.is_local(path))?;
        let (local, remote) = partition(operands.piped.as_deref().unwrap_or_default(), |it| self.is_local_record(it))?;
        let half = |named: Vec<String>, piped: Vec<Incoming>| {
            let piped = (!piped.is_empty()).then_some(piped);
            (!named.is_empty() || piped.is_some()).then_some(Operands { named, piped })
        };
        Ok(match half(local_paths, local) {
            None => (None, Some(operands.clone())),
            local => (local, half(remote_paths, remote)),
        })
    }

    /// A side that has none of the wanted scopes is not asked.
    pub(super) fn filters(&self, filters: &Filters) -> Result<Halves<Filters>> {
        let scopes = Vec::from_iter(filters.scope.iter().flat_map(|list| list.split(',')).map(str::to_owned));
        let (local, remote) = partition(&scopes, |scope| self.is_local(scope.trim_start_matches('!')))?;
        let wants_any = |scopes: &[String]| scopes.iter().any(|scope| !scope.starts_with('!'));
        let half = |scope: Vec<String>| {
            (wants_any(&scope) || !wants_any(&scopes)).then(|| Filters { scope, ..filters.clone() })
        };
        Ok(if local.is_empty() { (half(local), Some(filters.clone())) } else { (half(local), half(remote)) })
    }

    /// The checkout's targets are also anchors for the server. A name is the checkout's only if `takes_names`.
    fn targets(&self, targets: &Targets, takes_names: bool) -> Result<(Option<Targets>, Targets)> {
        let Some(Context { workspace, session, cancel }) = self.checkout else { return Ok((None, targets.clone())) };
        // A bare word is a name, even beside a folder that is called the same.
        let is_local_place = |operand: &String| Ok(operand.contains([':', '/', '.']) && self.is_local(operand)?);
        let (places, others) = partition(&targets.operands.named, is_local_place)?;
        let (records, remote_records) =
            partition(targets.operands.piped.as_deref().unwrap_or_default(), |it| self.is_local_record(it))?;
        let has_names = takes_names && !(others.is_empty() && targets.symbols.is_empty());
        if places.is_empty() && records.is_empty() && !has_names {
            return Ok((None, targets.clone()));
        }
        session.run(workspace, cancel, &mut Notes::default(), |index| {
            index.allow_installed();
            let is_defined_here = |text: &String| {
                let name = Target::symbol(text).ok().filter(|name| takes_names && matches!(name, Target::Symbol(_)));
                let defs = name.and_then(|name| look_up(index, &name).ok()).unwrap_or_default();
                Ok(defs.into_iter().any(|def| is_own(index, def)))
            };
            let (names, remote_named) = partition(&others, is_defined_here)?;
            let (symbols, remote_symbols) = partition(&targets.symbols, is_defined_here)?;
            let half = |named, symbols, piped: &Vec<Incoming>| Targets {
                operands: Operands { named, piped: (!piped.is_empty()).then(|| piped.clone()) },
                symbols,
                anchors: Anchors::default(),
            };
            let local = half(places.clone(), [names, symbols].concat(), &records);
            if local.is_empty() {
                return Ok((None, targets.clone()));
            }
            let located = local.locate(index, &mut Notes::default())?;
            let anchors = Anchors::of(index, &located);
            Ok((Some(local), Targets { anchors, ..half(remote_named, remote_symbols, &remote_records) }))
        })
    }
}

/// Those that pass `is_local`, and the others.
fn partition<T: Clone>(items: &[T], is_local: impl Fn(&T) -> Result<bool>) -> Result<(Vec<T>, Vec<T>)> {
    let (mut local, mut remote) = (Vec::new(), Vec::new());
    for item in items {
        if is_local(item)? { &mut local } else { &mut remote }.push(item.clone());
    }
    Ok((local, remote))
}

macro_rules! divided_by_operands {
    ($($question:ident.$operands:ident),*) => {$(
        impl Divisible for $question {
            fn divide(&self, sides: &Sides<'_>) -> Result<Halves<Self>> {
                let (local, remote) = sides.operands(&self.$operands)?;
                let with = |$operands| Self { $operands, ..self.clone() };
                Ok((local.map(with), remote.map(with)))
            }
        }
    )*};
}

divided_by_operands!(Grep.within, Search.within, Map.files);

impl Divisible for Interface {
    fn divide(&self, sides: &Sides<'_>) -> Result<Halves<Self>> {
        let (local, remote) = sides.operands(&self.files)?;
        Ok((local.map(|files| Self { files }), remote.map(|files| Self { files })))
    }
}

impl Divisible for Gather {
    fn divide(&self, _: &Sides<'_>) -> Result<Halves<Self>> {
        Ok((None, Some(self.clone())))
    }
}

/// A name is looked for in all repositories. What a place in the checkout refers to is too, unless it is defined there.
impl Divisible for Definitions {
    fn divide(&self, sides: &Sides<'_>) -> Result<Halves<Self>> {
        let (local, mut remote) = sides.targets(&self.targets, false)?;
        remote.anchors = remote.anchors.of_outside_names();
        let with = |targets| Self { targets, ..self.clone() };
        let remote = Some(remote).filter(|remote| local.is_none() || !remote.is_empty());
        Ok((local.map(with), remote.map(with)))
    }
}

impl Divisible for References {
    fn divide(&self, sides: &Sides<'_>) -> Result<Halves<Self>> {
        let (local, remote) = sides.targets(&self.targets, true)?;
        let with = |targets| Self { targets, ..self.clone() };
        let remote = Some(remote).filter(|remote| local.is_none() || !remote.is_empty());
        // A tree or a chain runs through several repositories, and so must be of the published ones alone.
        let local =
            local.filter(|_| remote.is_none() || !matches!(self.wanted, Wanted::Callers { .. } | Wanted::ChainTo(_)));
        Ok((local.map(with), remote.map(with)))
    }
}

/// The server gets its share of the budget, and the checkout what is left after that.
impl Divisible for Pack {
    fn divide(&self, sides: &Sides<'_>) -> Result<Halves<Self>> {
        let (local, remote) = sides.operands(&self.contents)?;
        let (local_pins, remote_pins) = partition(&self.pins, |pin| sides.is_local(pin))?;
        let local = local.or_else(|| (!local_pins.is_empty()).then(Operands::default));
        let remote = remote.or_else(|| (!remote_pins.is_empty()).then(Operands::default));
        let configured = sides.checkout.and_then(|checkout| checkout.workspace.config.tokens);
        let tokens = self.tokens.or(configured).unwrap_or(cx_pack::DEFAULT_TOKENS as u32);
        let share = match (&local, &remote) {
            (Some(local), Some(remote)) => {
                let share = remote.count() as f64 / (local.count() + remote.count()).max(1) as f64;
                share.clamp(MIN_PACK_SHARE, 1.0 - MIN_PACK_SHARE)
            }
            _ => 1.0,
        };
        let names = if self.seen.is_empty() { &[] } else { sides.names()? };
        let remote = remote.map(|contents| Self {
            contents,
            tokens: Some((f64::from(tokens) * share) as u32),
            pins: remote_pins,
            seen: self.seen.only(|path| names.iter().any(|name| is_within(path, name))),
            ..self.clone()
        });
        Ok((local.map(|contents| Self { contents, tokens: Some(tokens), pins: local_pins, ..self.clone() }), remote))
    }

    fn after(self, remote: Option<&Response>) -> Self {
        let Some(Response { results: Ok(Results::Pack(Some(pack))), .. }) = remote else { return self };
        Self { tokens: self.tokens.map(|tokens| tokens.saturating_sub(pack.tokens as u32 + 1)), ..self }
    }
}
