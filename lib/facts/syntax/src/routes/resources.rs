//! The calls that make the usual routes of a class.

use cx_facts::routing::{Condition, Mount, Piece, Route, Router};

use super::Resource;
use super::arguments::Call;
use super::reader::{Found, Reader};
use crate::prelude::*;

impl Reader<'_, '_> {
    pub fn resource(&mut self, call: Call<'_, '_>, on: Found, resource: &Resource) -> Option<Found> {
        let &[written, class, ..] = call.positional else { return None };
        let (name, class) = (self.texts(written).pop()?, self.handler(class));
        let parameter_of = |name: &str| {
            format!("{{{}}}", cruet::to_singular(name.rsplit('/').next().unwrap_or(name)).replace('-', "_"))
        };
        let parameter =
            resource.parameter.map_or_else(|| parameter_of(name.rsplit('.').next().unwrap_or(&name)), str::to_owned);
        // `photos.comments` are the comments of one photo.
        let mut steps = Vec::from_iter(
            name.split(|c| c == '.' && resource.parameter.is_none())
                .flat_map(|step| [step.to_owned(), parameter_of(step)]),
        );
        steps.pop();
        let own = Router::Made(call.name.start());
        let mut mounts =
            vec![Mount::new(on.router.clone(), own.clone(), written.start(), vec![Piece::Text(steps.join("/"))])];
        // Django's REST framework starts the names of the routes with that of the rows.
        if resource.needs_methods {
            let given = self.option(call.arguments, "basename").or(call.positional.get(2).copied());
            let given = given.and_then(|name| self.texts(name).pop());
            mounts[0].name = format!("{}-", given.unwrap_or_else(|| cruet::to_singular(&name).replace(['-', '_'], "")));
        }
        mounts.extend(
            resource.needs_methods.then(|| Mount::new(own.clone(), Router::Named(class), written.start(), Vec::new())),
        );
        self.b.routing.mounts.extend(mounts);
        let first = self.b.routing.routes.len();
        for &(verbs, below, action) in resource.actions {
            let mut route = Route::plain(own.clone(), call.whole.range(), &below.replace('*', &parameter));
            route.at = written.start();
            route.verbs = verbs.split(' ').map(str::to_owned).collect();
            if resource.needs_methods {
                (route.handler, route.condition) = (class, Condition::HasAction(action.to_owned()));
                route.name = if below.contains('*') { "detail" } else { "list" }.to_owned();
            } else {
                let instance = self.b.instance(class, &[]);
                (route.handler, route.name) =
                    (self.b.member(instance, action, Space::Callable), format!("{name}.{action}"));
            }
            self.b.routing.routes.push(route);
        }
        let added = Found { added: first..self.b.routing.routes.len(), ..on };
        for (key, keeps) in [("only", true), ("except", false)] {
            if let Some(actions) = self.option(call.arguments, key) {
                self.keep_actions(&added, &[actions], keeps);
            }
        }
        Some(Found { added: first..self.b.routing.routes.len(), ..added })
    }

    /// Keeps, of the routes of a resource, those for the listed actions or else the others.
    pub fn keep_actions(&mut self, on: &Found, lists: &[Node<'_>], keeps_listed: bool) {
        let actions = Vec::from_iter(lists.iter().flat_map(|list| self.texts(*list)));
        let mut added = self.b.routing.routes.split_off(on.added.start.min(self.b.routing.routes.len()));
        added
            .retain(|route| actions.iter().any(|action| route.name.rsplit('.').next() == Some(action)) == keeps_listed);
        self.b.routing.routes.extend(added);
    }
}
