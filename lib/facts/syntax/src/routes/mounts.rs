//! The calls that put one router inside another.

use cx_facts::routing::{Mount, Piece, Router};

use super::arguments::{Call, MIDDLEWARE_KEYS, PREFIX_KEYS};
use super::reader::{Found, Reader};
use super::{Action, Shape};
use crate::prelude::*;

/// The options under which frameworks take a router.
const ROUTER_KEYS: &str = "app router blueprint";

impl Reader<'_, '_> {
    pub fn group(&mut self, call: Call<'_, '_>, on: Found, own: Router) -> Option<Found> {
        let is_file = |node: &&Node<'_>| self.b.text(**node).trim_end_matches(['\'', '"', ')']).ends_with(".php");
        let file = call.positional.iter().find(is_file).copied();
        let is_prefix = |first: &Node<'_>| {
            file.is_none()
                && (self.is_path(*first)
                    || call.framework.facade.is_none()
                        && self.b.text(*first).chars().all(|c| c.is_uppercase() || c == '_'))
        };
        let (written, others) = call.positional.split_at(usize::from(call.positional.first().is_some_and(is_prefix)));
        let written = written.first().copied().or(self.option(call.arguments, PREFIX_KEYS));
        let is_function = |node: &Node<'_>| matches!(self.inner(*node).1, Shape::Function { .. });
        let (functions, mut others): (Vec<_>, Vec<_>) = others.iter().copied().partition(is_function);
        if !on.is_known && written.is_none() && functions.is_empty() {
            return None;
        }
        let prefix = written.and_then(|prefix| self.path(prefix)).unwrap_or_default();
        let name = self.option(call.arguments, "as").and_then(|name| self.texts(name).pop()).unwrap_or_default();
        others.extend(self.option(call.arguments, MIDDLEWARE_KEYS));
        let at = written.unwrap_or(call.name).start();
        // A name may be that of middleware, or of a function that adds the routes.
        let named = if file.is_some() { Vec::new() } else { self.middleware(&others) };
        self.b.routing.mounts.extend(
            named
                .iter()
                .map(|&function| Mount::new(own.clone(), Router::Parameter { function, position: 0 }, at, Vec::new())),
        );
        self.b.routing.mounts.push(Mount {
            name,
            middleware: named,
            ..Mount::new(on.router.clone(), own.clone(), at, prefix)
        });
        if let Some(file) = file {
            self.mount_file(own.clone(), file, "");
        }
        let group = Found { controller: on.controller, ..Found::known(own) };
        for function in functions {
            self.hand_to(function, &group);
            let outer = std::mem::replace(&mut self.current, group.clone());
            self.read(function);
            self.current = outer;
        }
        Some(group)
    }

    /// Mounts the file whose path ends with the last string of `node`.
    fn mount_file(&mut self, parent: Router, node: Node<'_>, prefix: &str) {
        if let Some(path) = self.b.text(node).rsplit(['\'', '"']).nth(1) {
            let path = path.trim_start_matches(['/', '.']).to_owned();
            self.b.routing.mounts.push(Mount::new(
                parent,
                Router::OtherFile(path),
                node.start(),
                vec![Piece::Text(prefix.to_owned())],
            ));
        }
    }

    pub fn mount_files(&mut self, call: Call<'_, '_>, files: &'static [(&'static str, &'static str)]) -> Option<Found> {
        for &(key, prefix) in files {
            let given = self
                .option(call.arguments, "apiPrefix")
                .filter(|_| !prefix.is_empty())
                .and_then(|it| self.texts(it).pop());
            let named =
                if key.is_empty() { call.positional.first().copied() } else { self.option(call.arguments, key) };
            for file in named.map(|files| self.items(files)).unwrap_or_default() {
                self.mount_file(self.current.router.clone(), file, given.as_deref().unwrap_or(prefix));
            }
        }
        None
    }

    pub fn mount(&mut self, call: Call<'_, '_>, on: Found, action: Action) -> Option<Found> {
        let named = self.option(call.arguments, ROUTER_KEYS);
        let (written, others) = match call.positional {
            [first, rest @ ..] if self.is_path(*first) && (named.is_some() || !rest.is_empty()) => {
                call.positional.split_at(1)
            }
            [_, last] if matches!(self.inner(*last).1, Shape::Text) => (&call.positional[1..], &call.positional[..1]),
            others => (&[][..], others),
        };
        let written = written.first().copied().or(self.option(call.arguments, PREFIX_KEYS));
        let prefixes = written.map(|it| Vec::from_iter(self.items(it).into_iter().filter_map(|item| self.path(item))));
        let others = &[others, &Vec::from_iter(named)].concat();
        let (last, before) = others.split_last()?;
        let at = written.unwrap_or(call.name).start();
        let own = Found::known(Router::Made(call.name.start()));
        let child = match (action, self.inner(*last).1) {
            (Action::Plugin, Shape::Function { .. }) => {
                self.hand_to(*last, &own);
                self.read(*last);
                Some(own.router)
            }
            (Action::Plugin, _) if let Router::Named(function) = self.read(*last)?.router => {
                Some(Router::Parameter { function, position: 0 })
            }
            _ => self.read(*last).map(|child| child.router),
        };
        let middleware =
            self.middleware(&[before, &Vec::from_iter(self.option(call.arguments, MIDDLEWARE_KEYS))].concat());
        for (child, prefix) in child
            .iter()
            .flat_map(|child| prefixes.clone().unwrap_or(vec![Vec::new()]).into_iter().map(move |it| (child, it)))
        {
            let replaces_prefix = matches!(action, Action::MountInstead) && written.is_some();
            let mount = Mount::new(on.router.clone(), child.clone(), at, prefix);
            self.b.routing.mounts.push(Mount { replaces_prefix, middleware: middleware.clone(), ..mount });
        }
        // Only the query can tell a router from middleware.
        if written.is_none() && matches!(action, Action::Mount) {
            self.guard(&on.router, at, others);
        }
        Some(Found { added: 0..0, ..on })
    }
}
