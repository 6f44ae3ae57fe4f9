//! What `cx-publish` sends, and that readers see one commit or the next, whatever happens to it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::organisation::{Organisation, Server, http};
use super::proxy;

const NAME: &str = "team/api";

/// Commits a version of which two files have the mark, and a third has it in its name.
fn commit_version(organisation: &Organisation, mark: &str) -> String {
    organisation.repo.sh(&format!("rm -f {NAME}/only_*")).found();
    for file in ["a", "b", &format!("only_{mark}")] {
        organisation.repo.write(format!("{NAME}/{file}.py"), format!("version_{mark} = 1\n"));
    }
    organisation.repo.write(format!("{NAME}/same.py"), "version_any = 1\n");
    organisation.commit(NAME)
}

/// Checks that a reader sees exactly one version, and gives its mark and its commit.
#[track_caller]
fn version_seen(organisation: &Organisation, server: &Server) -> (String, String) {
    let run = organisation.ask(server, "cx-grep --remote version_").found();
    let mut rows = run.column("path:name");
    rows.sort();
    let mark = rows[0].rsplit('_').next().unwrap().to_owned();
    let mut whole = ["a", "b", &format!("only_{mark}")].map(|file| format!("{NAME}/{file}.py:version_{mark}")).to_vec();
    whole.push(format!("{NAME}/same.py:version_any"));
    assert_eq!(rows, whole);
    (mark, run.column("commit").remove(0))
}

#[test]
#[ignore = "needs OpenSearch"]
fn only_what_has_changed_is_sent_even_from_a_fresh_clone() {
    let organisation = Organisation::new(&[]);
    let first = commit_version(&organisation, "one");
    organisation.publish(NAME).says(0, "publishing: 4 of 4").says(0, &format!("is at {first}: 4 files, 4 sent"));
    organisation.publish(NAME).says(0, "unchanged");
    let server = organisation.serve();
    let earlier = organisation.ask(&server, "cx-def --remote version_any").stdout;
    for mark in ["two", "three", "four"] {
        let commit = commit_version(&organisation, mark);
        let clone = format!("rm -rf ../clone && git clone -q --depth 1 file://$PWD/{NAME} ../clone && cd ../clone");
        let origin = "git remote set-url origin https://ci:hunter2@git.example.com/team/api.git";
        let publish = format!("cx-publish --engine {} --prefix {}", organisation.engine, organisation.prefix);
        organisation.repo.sh(&format!("{clone} && {origin} && {publish}")).says(0, "3 sent, 1 removed");
        assert_eq!(version_seen(&organisation, &server), (mark.to_owned(), commit));
    }
    // Only the files of the last two publications are kept.
    assert_eq!(organisation.stored_files(), 7);
    organisation
        .ask(&server, &format!("echo '{}' | cx-pack --remote", earlier.trim()))
        .says(0, "from an earlier commit");

    organisation.remove(NAME).says(0, "is removed");
    organisation.ask(&server, "cx-grep --remote version_").says(2, "no repository");
    assert_eq!(organisation.stored_files(), 0);
    organisation.remove(NAME).says(1, "is not published");
    organisation.publish(NAME).says(0, "4 sent");
    assert_eq!(version_seen(&organisation, &server).0, "four");
    organisation
        .repo
        .sh(&format!(
            "cd {NAME} && cx-publish --engine {} --prefix {} --name team",
            organisation.engine, organisation.prefix
        ))
        .says(2, "could not be told from");
}

#[test]
#[ignore = "needs OpenSearch"]
fn a_publisher_that_dies_at_any_step_leaves_one_whole_commit() {
    let organisation = Organisation::new(&[]);
    commit_version(&organisation, "0");
    organisation.publish(NAME);
    let server = organisation.serve();
    let (mut current, mut outcomes) = ("0".to_owned(), Vec::new());
    for steps in 1.. {
        let mark = steps.to_string();
        commit_version(&organisation, &mark);
        let left = AtomicUsize::new(steps);
        // A refusal ends it at once, with no chance to tidy up.
        let engine = proxy::start(&organisation.engine, move |request| {
            let is_alive = left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_ok();
            if is_alive { request.forward() } else { Some((400, String::new())) }
        });
        let run = organisation.publish_to(&engine, NAME);
        let seen = version_seen(&organisation, &server).0;
        assert!(seen == mark || seen == current && run.code == 2, "{steps}: {seen}");
        outcomes.push((run.code, seen == mark));
        current = seen;
        if run.code == 0 {
            break;
        }
    }
    assert!(outcomes.contains(&(2, false)) && outcomes.contains(&(2, true)), "{outcomes:?}");
    assert_eq!(organisation.stored_files(), 7);
}

#[test]
#[ignore = "needs OpenSearch"]
fn of_two_racing_publishers_the_older_commit_does_not_replace_the_newer() {
    let organisation = Arc::new(Organisation::new(&[]));
    commit_version(&organisation, "one");
    organisation.publish(NAME);
    let server = organisation.serve();
    // The other publisher runs from start to end just before this one commits.
    let overtaken_by = |rival: fn(&Organisation)| {
        let (shared, is_first) = (organisation.clone(), AtomicBool::new(true));
        let engine = proxy::start(&organisation.engine, move |request| {
            if request.is_commit() && is_first.swap(false, Ordering::Relaxed) {
                rival(&shared);
            }
            request.forward()
        });
        organisation.publish_to(&engine, NAME)
    };
    commit_version(&organisation, "two");
    let run = overtaken_by(|organisation| {
        commit_version(organisation, "three");
        organisation.publish(NAME);
    });
    run.says(2, "another publisher has published");
    assert_eq!(version_seen(&organisation, &server).0, "three");

    commit_version(&organisation, "four");
    commit_version(&organisation, "five");
    let run = overtaken_by(|organisation| {
        organisation.repo.sh(&format!("cd {NAME} && git checkout -q HEAD~1")).found();
        organisation.publish(NAME);
    });
    run.found();
    assert_eq!(version_seen(&organisation, &server).0, "five");

    commit_version(&organisation, "six");
    overtaken_by(|organisation| drop(organisation.remove(NAME))).says(2, "was removed meanwhile");
}

#[test]
#[ignore = "needs OpenSearch"]
fn a_query_outlives_publications_in_its_middle() {
    for (publications, expected) in [(1, "0"), (2, "2")] {
        let organisation = Arc::new(Organisation::new(&[]));
        commit_version(&organisation, "0");
        organisation.publish(NAME);
        let (shared, is_first) = (organisation.clone(), AtomicBool::new(true));
        let engine = proxy::start(&organisation.engine, move |request| {
            if String::from_utf8_lossy(&request.body).contains("trigrams") && is_first.swap(false, Ordering::Relaxed) {
                for mark in 1..=publications {
                    commit_version(&shared, &mark.to_string());
                    shared.publish(NAME);
                }
                shared.stored_files();
            }
            request.forward()
        });
        assert_eq!(version_seen(&organisation, &organisation.serve_with(&engine, "")).0, expected);
    }
}

#[test]
#[ignore = "needs OpenSearch"]
fn secrets_and_what_is_not_committed_are_never_sent() {
    let secret = "Zq81xKv93LmPw7Rt";
    let organisation = Organisation::new(&[
        ("api/settings.py", &format!("password = \"{secret}\"\nshared = 1\n")),
        ("api/.env", &format!("TOKEN={secret}\nshared=1\n")),
        ("api/.cxignore", "private/\n"),
        ("api/private/plan.md", "shared unwanted\n"),
        ("api/.cx.toml", "exclude = [\"*.csv\"]\n"),
        ("api/data/people.csv", "shared,unwanted\n"),
        ("api/docs/.ignore", "draft.md\n"),
        ("api/docs/draft.md", "shared unwanted\n"),
        ("api/main.cc", "bool operator|(A a, A b) { return shared; }\n"),
    ]);
    organisation.commit("api");
    let amend = format!(
        "git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m 'password = \"{secret}\"'"
    );
    organisation.repo.sh(&format!("cd api && {amend} && rm .cxignore main.cc")).found();
    organisation.repo.write("api/notes.md", "shared unwanted\n");
    organisation.repo.write("api/settings.py", "shared = unwanted\n");
    let sent = Arc::new(Mutex::new(Vec::new()));
    let shared = sent.clone();
    let engine = proxy::start(&organisation.engine, move |request| {
        shared.lock().unwrap().extend(&request.body);
        request.forward()
    });
    organisation.publish_to(&engine, "api").found();

    let mut sent = String::from_utf8(sent.lock().unwrap().clone()).unwrap();
    for part in regex::Regex::new(r#""data":"([^"]*)""#).unwrap().captures_iter(&sent.clone()) {
        let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, &part[1]).unwrap();
        sent += &String::from_utf8_lossy(&zstd::decode_all(&*bytes).unwrap_or(bytes));
    }
    assert_eq!(sent.matches("password = \"***").count(), 2);
    assert!(!sent.to_lowercase().contains(&secret.to_lowercase()) && !sent.contains("unwanted"));
    let server = organisation.serve();
    assert_eq!(
        organisation.ask(&server, "cx-grep --remote -w shared").column("path"),
        ["api/settings.py", "api/main.cc"]
    );
    organisation.ask(&server, "cx-pack --remote api/settings.py").says(0, "secrets are masked");
}

#[test]
#[ignore = "needs OpenSearch"]
fn a_file_that_is_too_large_is_said_to_be_left_out() {
    let organisation =
        Organisation::new(&[("api/a.py", "total = 1\n"), ("api/dump.sql", &"select total;\n".repeat(1_300_000))]);
    organisation.publish("api").says(0, "not in this clone: dump.sql");
    organisation.ask(&organisation.serve(), "cx-grep --remote total").says(0, "never published: 1 file of api");
}

#[test]
#[ignore = "needs OpenSearch"]
fn the_area_of_an_unchanged_fake_follows_its_users() {
    let organisation = Organisation::new(&[
        ("api/fake_clock.go", "package api\n\nfunc NewFakeClock() {}\n"),
        ("api/api_test.go", "package api\n\nfunc TestIt() { NewFakeClock() }\n"),
    ]);
    let server = organisation.serve();
    for (user, area) in [("", "test"), ("func Run() { NewFakeClock() }", "source"), ("func Run() {}", "test")] {
        organisation.repo.write("api/run.go", format!("package api\n\n{user}\n"));
        organisation.publish("api");
        assert_eq!(organisation.ask(&server, "cx-def --remote NewFakeClock").column("area"), [area], "{user}");
    }
}

#[test]
#[ignore = "needs OpenSearch"]
fn a_repository_that_has_lost_files_or_is_of_another_release_is_named_until_it_is_published_again() {
    let organisation = Organisation::new(&[("team/other/a.py", "other = 1\n")]);
    commit_version(&organisation, "one");
    organisation.publish(NAME);
    let indices = format!("{}/{}", organisation.engine, organisation.prefix);
    let everything = br#"{"query": {"match_all": {}}}"#;
    assert_eq!(http("POST", &format!("{indices}-*-files/_delete_by_query?refresh=true"), &[], everything).0, 200);
    let older = br#"{"id": 1, "version": "v0.1", "generation": 1, "stamp": 1, "name": "team/old", "published": 7}"#;
    assert_eq!(http("PUT", &format!("{indices}-repositories/_doc/1-v0.1?refresh=true"), &[], older).0, 201);
    organisation.publish("team/other");
    let server = organisation.serve();
    organisation.ask(&server, "cx-grep --remote version_").says(1, "runs again: team/api, team/old");
    organisation.publish(NAME).says(0, "4 sent");
    assert_eq!(version_seen(&organisation, &server).0, "one");
}
