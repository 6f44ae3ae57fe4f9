//! `cx-index --scip`. `make test-scip` runs the ignored test, which uses a real indexer.

use protobuf::Message;
use scip::types::{Document, Index, Occurrence, PositionEncoding};

use crate::repo::{Repo, Run};

/// Only a type checker can tell which `run` this is.
const FILES: [(&str, &str); 3] = [
    ("jobs.ts", "export class A { run() {} }\nexport class B { run() {} }\nexport declare function make(): B;\n"),
    (
        "main.ts",
        "import { make } from './jobs';\ndeclare const job: typeof make extends (() => infer R) ? R : never;\n'é🙂'; job.run();\n",
    ),
    ("tsconfig.json", "{}"),
];
const QUERY: &str = "cx-def main.ts:3:run";

fn write_index(repo: &Repo, encoding: PositionEncoding, column: i32) {
    let document = |path: &str, range: [i32; 3], symbol_roles| Document {
        relative_path: path.into(),
        position_encoding: encoding.into(),
        occurrences: vec![Occurrence {
            range: range.into(),
            symbol: "test . . . B#run().".into(),
            symbol_roles,
            ..Default::default()
        }],
        ..Default::default()
    };
    let documents = vec![document("jobs.ts", [1, 17, 20], 1), document("main.ts", [2, column, column + 3], 0)];
    repo.write("../index.scip", Index { documents, ..Default::default() }.write_to_bytes().unwrap());
}

fn assert_compiler_wins_until_an_edit(repo: &Repo) {
    assert_eq!(repo.sh(QUERY).column("line:confidence"), ["2:exact"]);
    assert_eq!(repo.sh("rm -r .cx/v1; cx-refs B.run --role call").column("path:line:confidence"), ["main.ts:3:exact"]);
    assert_eq!(repo.sh(&format!("echo >> main.ts; {QUERY}")).column("confidence"), ["name", "name"]);
}

#[test]
fn each_position_encoding_is_understood() {
    use PositionEncoding::*;
    for (encoding, column) in [
        (UTF8CodeUnitOffsetFromLineStart, 14),
        (UTF16CodeUnitOffsetFromLineStart, 11),
        (UTF32CodeUnitOffsetFromLineStart, 10),
        (UnspecifiedPositionEncoding, 14),
    ] {
        let repo = Repo::new(&FILES);
        write_index(&repo, encoding, column);
        repo.sh("cx-index --scip ../index.scip").says(0, "2 files of the SCIP index taken");
        assert_compiler_wins_until_an_edit(&repo);
    }
}

#[test]
fn what_does_not_fit_is_not_taken() {
    let repo = Repo::new(&FILES);
    write_index(&repo, PositionEncoding::UTF8CodeUnitOffsetFromLineStart, 15);
    repo.sh("cx-index --scip ../index.scip").says(0, "1 changed since or not indexed");
    assert_eq!(repo.sh(QUERY).column("confidence"), ["name", "name"]);
    repo.sh("cx-index --scip main.ts").says(2, "is no SCIP index");
    repo.sh("cx-index --scip nowhere").says(2, "cannot read nowhere");
    repo.sh(&format!("for file in .cx/*.compiled; do echo > $file; done; {QUERY}"))
        .says(0, "run `cx-index --scip` again");
}

#[test]
#[ignore = "needs npm and the network"]
fn a_real_indexer_is_understood() {
    let repo = Repo::new(&FILES);
    repo.write("package.json", r#"{"name": "jobs", "version": "1.0.0"}"#);
    Run::of(repo.shell("npx --yes @sourcegraph/scip-typescript@0.4.0 index").envs(std::env::vars())).found();
    repo.sh("cx-index --scip index.scip").says(0, "2 files of the SCIP index taken");
    assert_compiler_wins_until_an_edit(&repo);
}
