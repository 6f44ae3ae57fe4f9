//! Targets, grouping, filters and messages of `cx-def` and `cx-refs`.

use insta::assert_snapshot;

use crate::repo::Repo;

#[test]
fn the_definition_comes_first_then_uses_by_role() {
    let shop = Repo::shop();
    assert_snapshot!(shop.sh("cx-refs -p --symbol Memory.Reserve").transcript());
    assert_eq!(
        shop.sh("cx-refs --symbol Memory.Reserve --scope store/").column("path:role"),
        ["store/store.go:definition", "store/store.go:call", "store/store_test.go:call"]
    );
}

#[test]
fn a_record_has_every_key() {
    assert_snapshot!(Repo::shop().sh("cx-def Memory.ReserveOne").stdout);
}

#[test]
fn namesakes_are_grouped_and_each_gets_a_target() {
    assert_snapshot!(Repo::shop().sh("cx-refs -p Reserve").transcript());
}

#[test]
fn every_form_of_target_works() {
    let shop = Repo::shop();
    for target in [
        "Memory.Reserve",
        "store.Memory.Reserve",
        "Memory::Reserve",
        "Memory#Reserve",
        "store/store.go:25",
        "store/store.go:27",
        "main.go:12:8",
        "main.go:12:Reserve",
        "store/store.go#Memory.Reserve",
    ] {
        assert_eq!(
            shop.sh(&format!("cx-def '{target}'")).column("path:line:col"),
            ["store/store.go:25:18"],
            "{target}"
        );
    }
    assert_eq!(shop.sh("cd cart && cx-def NewMemory").column("path"), ["../store/store.go"]);
    assert_eq!(shop.sh("cx-def main.go:7:4").column("path:kind"), ["store/store.go:file"]);
}

#[test]
fn a_symbol_has_as_much_path_as_makes_it_unique() {
    let pod = "package v1\ntype Pod struct{}\n";
    let repo = Repo::new(&[
        ("core/v1/a.go", pod),
        ("old/core/v1/a.go", pod),
        ("apps/v1/a.go", pod),
        ("apps/v1/a_windows.go", pod),
        ("batch/v1/a.go", pod),
    ]);
    let run = repo.sh("cx-def Pod");
    assert_eq!(
        run.column("symbol"),
        ["apps/v1/a.go#Pod", "apps/v1/a_windows.go#Pod", "batch/v1.Pod", "core/v1.Pod", "old/core/v1.Pod"]
    );
    for (symbol, path) in run.column("symbol").iter().zip(run.column("path")) {
        assert_eq!(repo.sh(&format!("cx-def '{symbol}'")).column("path"), [path]);
    }
}

#[test]
fn a_name_may_hold_separators() {
    let script = "kube::log() { :; }\n";
    let repo = Repo::new(&[
        ("a/lib.sh", script),
        ("a/old.sh", script),
        ("b.js", "class A { #count = 0 }\n"),
        ("c.rb", "def ok?; end\n"),
    ]);
    for (name, count) in [("kube::log", 2), ("A.#count", 1), ("ok?", 1)] {
        let run = repo.sh(&format!("cx-def '{name}'"));
        assert_eq!(run.records().len(), count, "{name}");
        for (symbol, path) in run.column("symbol").iter().zip(run.column("path")) {
            assert_eq!(repo.sh(&format!("cx-def '{symbol}'")).column("path"), [path]);
        }
    }
}

#[test]
fn any_part_of_a_reopened_class_leads_to_all_of_it() {
    let repo = Repo::new(&[("a.rb", "class Shop; end\n"), ("b.rb", "class Shop; end\n")]);
    for symbol in repo.sh("cx-iface .").column("symbol") {
        assert_eq!(repo.sh(&format!("cx-def '{symbol}'")).column("path"), ["a.rb", "b.rb"], "{symbol}");
    }
}

#[test]
fn all_adds_what_only_has_the_word() {
    let extra =
        Repo::shop().sh("cx-refs Memory.Reserve --all --role comment,string,text").column("path:role:confidence");
    for wanted in ["store/store.go:comment:name", "store/store.go:string:name", "docs/stock.md:text:name"] {
        assert!(extra.iter().any(|row| row == wanted), "{extra:?}");
    }
}

#[test]
fn context_lines_surround_each_hit() {
    let rows = Repo::shop().sh("cx-refs NewMemory --scope main.go -C 1").column("line:role");
    assert_eq!(rows, ["10:context", "11:call", "12:context"]);
}

#[test]
fn nothing_found_comes_with_a_hint() {
    let shop = Repo::shop();
    shop.sh("cx-def NewMemroy").says(1, "nearest: NewMemory");
    shop.sh("cx-def Cart.Reserve").says(1, "store.Store.Reserve");
    shop.sh("cx-refs NewMemory --lang python").says(1, "all removed by --lang");
    shop.sh("cx-refs Println").says(1, "--all would add 1 line");
    shop.sh("cx-def main.go:13:Println").says(1, "not defined in the workspace");
}

#[test]
fn bad_targets_are_errors() {
    let shop = Repo::shop();
    shop.sh("cx-def store.go:3").says(2, "did you mean store/store.go?");
    shop.sh("cx-refs gone/away.go").says(2, "no such file");
    shop.sh("cx-def main.go:99").says(2, "has no line 99; give one from 1 to 14");
    shop.sh("cx-def Cart --area tests").says(2, "use one of: source, test");
    shop.sh("cx-refs Cart --scope nowhere").says(2, "nowhere: no such file");
    shop.sh("cx-def ''").says(2, "the target is empty");
}

#[test]
fn a_receiver_of_unknown_type_goes_by_its_name_or_is_counted_as_unresolved() {
    let types = "pub struct Document;\nimpl Document { pub fn cursor(&self) {} }\n\
        pub struct Menu;\nimpl Menu { pub fn cursor(&self) {} }\nevents! { Moved { doc: Document } }\nmod run;\n";
    let run = "use crate::Moved;\nfn run(event: Moved) {\n    let (doc, menu, it) = current!();\n    doc.cursor();\n\
        event.doc.cursor();\n    menu.cursor();\n    let cursor = it.cursor();\n}\n";
    let repo = Repo::new(&[("Cargo.toml", "[package]\nname = 'a'\n"), ("src/lib.rs", types), ("src/run.rs", run)]);
    let found = repo.sh("cx-refs Document.cursor").says(0, "first 1 unresolved use that may be of it");
    assert_eq!(found.column("line:confidence"), ["2:exact", "4:likely", "5:likely"]);
    assert_eq!(repo.sh("cx-refs Document.cursor --all").column("line:role:confidence")[3], "7:call:name");
    repo.commit();
    repo.write("src/lib.rs", types.replacen("cursor", "caret", 1));
    assert_eq!(repo.sh("cx-diff | cx-refs --untouched").column("line"), ["4", "5"]);
}
