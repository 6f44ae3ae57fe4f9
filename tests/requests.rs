//! Requests and responses lose nothing when they are sent as JSON.

use cx_query::{Context, Request, Response, Results};
use cx_record::{Format, Writer};
use cx_workspace::Workspace;
use serde_json::{Value, json};

use crate::repo::Repo;

fn printed(response: Response) -> String {
    match response.results.unwrap() {
        Results::Pack(pack) => pack.unwrap().markdown(&cx_note::CommandLine),
        Results::Rows(rows) => {
            let mut bytes = Vec::new();
            let mut writer = Writer::new(&mut bytes, Format::Text);
            rows.write_to(&mut writer).unwrap();
            writer.finish(&Vec::from_iter(response.notes.warnings.iter().map(ToString::to_string))).unwrap();
            String::from_utf8(bytes).unwrap()
        }
    }
}

fn sent(question: &Value, context: &Context) -> Response {
    let request: Request = serde_json::from_value(json!({"question": question, "format": "Text"})).unwrap();
    serde_json::from_str(&serde_json::to_string(&request.respond(context)).unwrap()).unwrap()
}

fn indexed_shop() -> (Repo, Context) {
    let shop = Repo::shop();
    shop.commit();
    shop.sh("sed -i s/ReserveOne/HoldOne/ store/store.go && sed -i 's/Checkout(/Pay(/' cart/cart.go").found();
    // Files that were written just now are compared again by every query, which would start cx-index.
    shop.sh("find . -exec touch -t 202001010000 {} + && cx-index").found();
    let workspace = Workspace::find_from(&shop.path("")).unwrap();
    (shop, Context { workspace, session: Default::default(), cancel: Default::default() })
}

#[test]
fn a_request_in_json_gets_the_answer_of_the_tool() {
    let (shop, context) = indexed_shop();
    let named = |name: &str| json!({"named": [name]});
    let reserve = json!({"operands": named("Store.Reserve")});
    let work_tree = json!({"WorkTree": null});
    for (tool, question) in [
        ("cx-grep -p e", json!({"Grep": {"patterns": ["e"]}})),
        ("cx-grep -pc Reserve", json!({"Grep": {"patterns": ["Reserve"], "tally": "Counts"}})),
        ("cx-grep -p --summary e", json!({"Grep": {"patterns": ["e"], "tally": "Summary"}})),
        (
            "cx-sem -p backoff",
            json!({"Search": {"sought": {"Words": "backoff"}, "within": {}, "mode": "hybrid", "per_file": 1, "explain": false}}),
        ),
        ("cx-def -p Store.Reserve", json!({"Definitions": {"targets": reserve}})),
        (
            "cx-refs -p Store.Reserve --depth 2",
            json!({"References": {"targets": reserve, "wanted": {"Callers": {"depth": 2}}}}),
        ),
        ("cx-iface -p store", json!({"Interface": {"files": named("store")}})),
        ("cx-iface -p . --tokens 300", json!({"Map": {"files": named("."), "tokens": 300, "focus": []}})),
        ("cx-related -p store/store.go", json!({"Related": {"files": named("store/store.go"), "relations": []}})),
        ("cx-related -p --pattern store/store.go", json!({"Pattern": {"path": "store/store.go", "relations": []}})),
        ("cx-gather -p 'rename Store.Reserve'", json!({"Gather": {"task": "rename Store.Reserve"}})),
        ("cx-pack . --tokens 400", json!({"Pack": {"contents": named("."), "tokens": 400}})),
        ("cx-diff -p", json!({"Changes": {"comparison": work_tree, "kinds": []}})),
        ("cx-diff -p --check", json!({"Check": {"comparison": work_tree}})),
    ] {
        let expected = shop.sh(tool);
        let response = sent(&question, &context);
        let notes = Vec::from_iter(response.notes.iter().map(ToString::to_string));
        assert!(notes.iter().all(|note| expected.stderr.contains(note)), "{tool}: {notes:?}");
        assert_eq!(printed(response), expected.stdout, "{tool}");
        assert_ne!(expected.stdout, "", "{tool}");
    }
}

#[test]
fn a_failure_is_data_too() {
    let (_shop, context) = indexed_shop();
    let failure = sent(&json!({"Grep": {"patterns": ["("]}}), &context).results.unwrap_err();
    assert!(failure.say(&cx_note::CommandLine).contains("add -F"), "{failure:?}");
}

#[test]
fn a_request_cannot_bring_a_command_to_run() {
    let (shop, context) = indexed_shop();
    let ask = json!({"command": "touch made", "rounds": 1, "time_limit": {"secs": 9, "nanos": 0}});
    let response = sent(&json!({"Gather": {"task": "backoff", "ask": ask}}), &context);
    assert!(response.notes.warnings.is_empty() && !shop.path("made").exists());
    assert!(printed(response).contains("retry/retry.go"));
}
