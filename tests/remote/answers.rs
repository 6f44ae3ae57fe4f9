//! The answers about published repositories are those of a local workspace of the same.

use serde_json::json;

use super::organisation::Organisation;
use crate::repo::{Run, fixtures};

/// Publishes the shop and some fixtures, each as a repository, and makes them the roots of one workspace.
fn published(fixture_names: &[&str]) -> Organisation {
    let organisation = Organisation::new(&[]);
    organisation.repo.sh(&format!("mkdir team && cp -R '{}/shop' team", fixtures().display())).found();
    let marks = regex::Regex::new("[«‹].*?[»›]").unwrap();
    for name in fixture_names {
        let fixture = std::fs::read_to_string(fixtures().join(format!("{name}.txt"))).unwrap();
        for (path, text) in fixture.split("//- ").skip(1).filter_map(|file| file.split_once('\n')) {
            organisation.repo.write(format!("{name}/{path}"), &*marks.replace_all(text, ""));
        }
    }
    let names = [&["team/shop"], fixture_names].concat();
    organisation.repo.sh(&format!("cx-index {}", names.join(" "))).found();
    for name in names {
        organisation.publish(name);
    }
    organisation
}

fn without_commits(run: &Run) -> String {
    regex::Regex::new(r#","commit":"\w+""#).unwrap().replace_all(&run.stdout, "").into_owned()
}

#[test]
#[ignore = "needs OpenSearch"]
fn generated_queries_get_the_records_of_a_local_workspace() {
    let languages = ["go", "java", "kotlin", "csharp", "cpp", "rust", "python", "typescript", "javascript", "ruby"];
    let organisation = published(&languages.map(|name| format!("navigation/{name}")).each_ref().map(String::as_str));
    // Without a cache, every term is looked up in the engine and none in a table.
    let servers = [organisation.serve(), organisation.serve_with(&organisation.engine, "--cache-memory 0")];
    let mut chance = fastrand::Rng::with_seed(17);
    let calls = organisation.repo.sh(r"cx-grep '\b\w{4,}\(' --role call --limit 0").column("name:path:line:col");
    let mut found = 0;
    for (nth, call) in chance.choose_multiple(calls, 50).iter().enumerate() {
        let (name, place) = call.split_once(':').unwrap();
        let part = &name[1..];
        for query in [
            format!("cx-grep -w '{name}' --limit 0"),
            format!("cx-grep -i '{part}\\W|zz{part}' --limit 0"),
            format!("cx-def --symbol '{name}'"),
            format!("cx-def '{place}'"),
            format!("cx-refs '{place}' --all --limit 0"),
        ] {
            let local = organisation.repo.sh(&query);
            let remote = organisation.ask(&servers[nth % 2], &format!("{query} --remote"));
            assert_eq!(
                (without_commits(&remote), remote.code),
                (local.stdout.clone(), local.code),
                "{query}: {}",
                remote.stderr
            );
            found += local.records().len();
        }
    }
    assert!(found > 500, "{found}");
}

#[test]
#[ignore = "needs OpenSearch"]
fn searches_maps_and_pipes_work_as_they_do_locally() {
    let organisation = published(&["routes/express"]);
    let server = organisation.serve();
    let flag = regex::Regex::new(r" R\b").unwrap();
    for script in [
        "cx-sem R 'retry with backoff' --limit 5",
        "cx-sem R --like Checkout --limit 3",
        "cx-gather R 'fix the total in checkout' | cx-pack R --tokens 3000",
        "cx-sem R -p 'reserve stock' --limit 3 | cx-refs R -p | cx-pack R --tokens 2000",
        "cx-def R Checkout --callees --depth 2",
        "cx-refs R Store.Reserve --family -C 1",
        "cx-refs R -p Store.Reserve --depth 2",
        "cx-grep R Reserve --summary; cx-grep R -c -t go Reserve team/shop/cart",
        "cx-iface R routes/express --kind route --limit 1 | cx-refs R",
        "echo team/shop/cart/cart.go:12 | cx-pack R; cx-grep R -l Reserve -p | cx-iface R",
        "cx-grep R --summary -p Reserve | cx-pack R --tokens 500",
        "cx-iface R -p team/shop/cart; cx-iface R -p team/shop --tokens 400",
        "cx-pack R team/shop/cart/cart.go:3-9 --json",
        "cx-pack R team/shop/cart --seen \"$TMPDIR/seenR\" >/dev/null; cx-pack R team/shop/cart --seen \"$TMPDIR/seenR\"",
    ] {
        let local = organisation.repo.sh(&flag.replace_all(script, "").replace("seenR", "local"));
        let remote = organisation.ask(&server, &flag.replace_all(script, " --remote")).found();
        assert_eq!(without_commits(&remote).replace(" --remote", ""), local.stdout, "{script}");
    }
    organisation.ask(&server, "cx-def --remote Chekout").says(1, "nearest: Checkout");
}

#[test]
#[ignore = "needs OpenSearch"]
fn a_search_of_many_files_ranks_some_and_says_so() {
    let organisation = Organisation::new(&[
        ("team/net/retry.py", "def retry_with_backoff(call):\n    \"\"\"Retries a failed call.\"\"\"\n"),
        ("team/far/use.py", "from retry import retry_with_backoff\n\nretry_with_backoff(print)\n"),
    ]);
    for nth in 0..1100 {
        organisation
            .repo
            .write(format!("team/net/jobs/job{nth}.py"), format!("def job{nth}(call):\n    return call()\n"));
    }
    organisation.publish("team/net");
    organisation.publish("team/far");
    let server = organisation.serve();
    let run = organisation.ask(&server, "cx-sem --remote 'retry a failed call'").says(0, "ranked the 400 files");
    assert_eq!(run.column("path")[0], "team/net/retry.py");
    let in_scope = organisation.ask(&server, "cx-sem --remote 'retry a failed call' --scope team/net/jobs --limit 3");
    assert!(in_scope.column("path").iter().filter(|path| path.starts_with("team/net/jobs/")).count() == 3);
    let rename = organisation.ask(&server, "cx-gather --remote 'rename retry_with_backoff to retry'");
    assert!(rename.column("path:line").contains(&"team/far/use.py:3".to_owned()));
    // These are more hits than one page of the engine has.
    assert_eq!(organisation.ask(&server, "cx-grep --remote -l 'return call'").records().len(), 1100);

    let small = organisation.serve_with(&organisation.engine, "--query-memory 1");
    let run = organisation.ask(&small, "cx-grep --remote call --limit 0").says(2, "limit of 1 MiB of memory");
    assert!(run.stdout.is_empty());
}

#[test]
#[ignore = "needs OpenSearch"]
fn an_agent_is_served_over_http() {
    let organisation = Organisation::new(&[("team/api/total.go", "package api\n\nfunc Total() int { return 1 }\n")]);
    organisation.publish("team/api");
    let server = organisation.serve();
    let client =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    assert_eq!(server.mcp("team", "initialize", &client)["result"]["serverInfo"]["name"], "cx-serve");
    assert_eq!(server.mcp("team", "tools/list", &json!({}))["result"]["tools"].as_array().unwrap().len(), 7);
    assert!(server.call("team", "definition", &json!({"target": "Total"})).starts_with("team/api/total.go:3:6:"));
    assert!(server.call("team", "gather", &json!({"text": "fix Total"})).contains("## team/api/total.go"));
    assert!(server.mcp("team", "tools/call", &json!({"name": "related", "arguments": {}}))["error"].is_object());
}
