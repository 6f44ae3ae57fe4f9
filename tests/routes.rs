//! HTTP routes: each framework against the lists in `fixtures/routes`, and then what the tools do with a route.

use crate::repo::{Repo, fixtures, test_each};

/// The repository of a fixture, and the routes that stand before its first file.
fn load(name: &str) -> (Repo, Vec<String>) {
    let fixture = std::fs::read_to_string(fixtures().join(format!("routes/{name}.txt"))).unwrap();
    let mut parts = fixture.split("//- ");
    let routes = parts.next().unwrap().lines().map(str::to_owned).collect();
    (Repo::new(&Vec::from_iter(parts.map(|file| file.split_once('\n').unwrap()))), routes)
}

fn check(name: &str) {
    let (repo, mut wanted) = load(name);
    let mut listed = repo.sh("cx-iface --kind route .").found().column("text");
    listed.sort();
    wanted.sort();
    assert_eq!(listed, wanted);
}

test_each! { check: aspnet axum django express fastapi_and_flask go inherited laravel nest next python_extensions rails spring }

#[test]
fn a_request_leads_to_its_handler() {
    let (repo, _) = load("express");
    for request in ["POST /api/crates/42/move", "post https://yard.example/api/crates/{id}/move/?fast=1"] {
        let found = repo.sh(&format!("cx-def '{request}'")).column("kind:name:confidence");
        assert_eq!(found, ["function:move:exact", "route:POST /api/crates/:id/move:exact"]);
    }
    assert_eq!(repo.sh("cx-def 'GET /api/crates/new'").column("name")[0], "blank");
    assert_eq!(repo.sh("cx-def /api/crates/7").column("name")[0], "show");
    assert_eq!(repo.sh("cx-def 'POST /proxy/api/crates/42/move'").column("name:confidence")[0], "move:likely");
    repo.sh("cx-def 'PUT /api/crates/42/move'").says(1, "nearest: POST /api/crates/:id/move");
}

#[test]
fn the_uses_of_a_route_are_its_clients_in_any_language() {
    let (repo, _) = load("express");
    repo.write(
        "cli/yard.py",
        "requests.post(f\"{BASE}/api/crates/{crate.id}/move\")\nrequests.get(\"/api/crates/1/move\")\n",
    );
    repo.write(
        "cli/yard.go",
        "package cli\nfunc f() { http.NewRequest(\"POST\", \"/api/crates/\"+id+\"/move\", nil) }\n",
    );
    repo.write(
        "web/a.js",
        "api.post(`/crates/${id}/move`);\n// POST '/api/crates/1/move'\napi.post('/api/posts/move');\n",
    );
    repo.write("web/b.js", "fetch('/api/crates/1/move', {\n  method: 'POST',\n});\nfetch('/api/crates/1/move');\n");
    let wanted = ["cli/yard.go:2:likely", "cli/yard.py:1:likely", "web/a.js:1:likely", "web/b.js:1:likely"];
    assert_eq!(repo.sh("cx-refs 'POST /api/crates/:id/move' --role call").column("path:line:confidence"), wanted);
    for format in ["", "-p"] {
        let piped = repo.sh(&format!("cx-iface {format} --kind route . | grep move | cx-refs --role call"));
        assert_eq!(piped.column("path:line:confidence"), wanted);
    }
}

#[test]
fn a_route_is_used_by_its_name() {
    let (repo, _) = load("django");
    repo.write("shop/templates/a.html", "<a href=\"{% url 'shop:order' 1 %}\">order</a>\n{% url 'order' %}\n");
    assert_eq!(repo.sh("cx-refs /shop/orders/1/ --role reference").column("path:line"), ["shop/templates/a.html:1"]);
    assert_eq!(repo.sh("cx-def 'POST /shop/orders/1/'").column("within:name")[0], "OrderView:post");
}

#[test]
fn a_view_set_has_its_extra_actions_and_their_names() {
    let urls = r#"from django.urls import include, path
from rest_framework.decorators import action
class Notes(ViewSet):
    @action(methods=["post"], detail=True)
    def mark_read(self, request, pk): ...
router = DefaultRouter()
router.register("notes", Notes, basename="note")
urlpatterns = [path("api/", include(router.urls))]
urlpatterns = [path("", include((urlpatterns, "site")))]
if settings.PREFIX:
    urlpatterns = [path(settings.PREFIX, include(urlpatterns))]
"#;
    let repo = Repo::new(&[("urls.py", urls), ("use.py", "reverse('site:note-mark-read')\n")]);
    let found = repo.sh("cx-refs 'POST /api/notes/1/mark_read/'").column("path:line:confidence");
    assert_eq!(found, ["urls.py:4:exact", "use.py:1:likely"]);
}

#[test]
fn the_verb_of_a_request_is_no_kind_of_task() {
    load("express").0.sh("cx-gather 'DELETE /api/crates/1/label'").says(0, "task: understand");
}

#[test]
fn gathering_a_request_adds_its_middleware() {
    let (repo, _) = load("express");
    for task in ["POST /api/crates/42/move", "Why does `POST /api/crates/42/move` answer 403 for visitors?"] {
        let names = repo.sh(&format!("cx-gather '{task}'")).column("name");
        assert!(["move", "staffOnly", "signedIn"].iter().all(|name| names.contains(&name.to_string())), "{names:?}");
    }
}

#[test]
fn routers_that_are_mounted_in_each_other_end() {
    let code = "const a = express.Router(), b = express.Router();\na.use('/b', b); b.use('/a', a);\nb.get('/x', f);\n";
    assert_eq!(Repo::new(&[("app.js", code)]).sh("cx-iface --kind route .").found().records().len(), 1);
}
