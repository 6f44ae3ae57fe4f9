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
    let found = repo.sh("cx-refs Document.cursor").says(0, "2 unresolved uses may also be of cursor");
    assert_eq!(found.column("line:confidence"), ["2:exact", "4:likely", "5:likely"]);
    assert_eq!(
        repo.sh("cx-refs Document.cursor --all").column("line:role:confidence")[3..5],
        ["6:call:name", "7:call:name"]
    );
    repo.commit();
    repo.write("src/lib.rs", types.replacen("cursor", "caret", 1));
    assert_eq!(repo.sh("cx-diff | cx-refs --untouched").column("line"), ["4", "5"]);
}

/// The lines that `--all` marks as unresolved, after checking that the plain answer counts them on stdout.
fn unresolved(repo: &Repo, target: &str) -> Vec<String> {
    let rows = repo.sh(&format!("cx-refs {target} --all")).column("path:line:why");
    let lines: Vec<_> = rows.iter().filter_map(|row| row.strip_suffix(":unresolved; may be a use")).collect();
    let text = repo.sh(&format!("cx-refs {target} -p")).stdout;
    assert_eq!(text.contains(&format!("# {} unresolved use", lines.len())), !lines.is_empty(), "{text}");
    lines.into_iter().map(str::to_owned).collect()
}

#[test]
fn templates_strings_and_settings_are_counted_but_not_comments_and_prose() {
    let repo = Repo::new(&[
        ("app.py", "class Order:\n    def total(self): pass\n# total\ngetattr(o, 'total')\nprint('the total is')\n"),
        ("broken.py", "def f(:\n    ) .total (\n"),
        ("page.html", "<p>Your total</p>\n<!-- order.total -->\n<b class=\"total\">\n{{ order.total }}\n"),
        ("mail.txt", "The total is\n{{ total }}\n"),
        ("page.erb", "total\n<%= total %>\n<%# total %>\n"),
        ("Page.cshtml", "<p>total</p>\n<p>@Model.total</p>\n"),
        ("jobs.yaml", "# total\ntotal: 3\nhelp: prints the total of an order\ntask: app.Order.total\nsum: total\n"),
        ("README.md", "Call `total`.\n"),
    ]);
    let mut found = unresolved(&repo, "Order.total");
    found.sort();
    assert_eq!(
        found,
        [
            "Page.cshtml:2",
            "app.py:4",
            "broken.py:2",
            "jobs.yaml:4",
            "jobs.yaml:5",
            "mail.txt:2",
            "page.erb:2",
            "page.html:4"
        ]
    );
}

#[test]
fn a_namespaced_action_and_an_unregistered_helper_are_counted() {
    let repo = Repo::new(&[
        ("cart.js", "export const actions = { addItem() {} }\n"),
        ("page.js", "store.dispatch('cart/addItem')\nfetch('/api/addItem')\n"),
        ("places.py", "def find_city(ip): ...\n"),
        ("templates/visit.html", "{{ find_city(ip) }}\n"),
    ]);
    assert_eq!(unresolved(&repo, "addItem"), ["page.js:1"]);
    assert_eq!(unresolved(&repo, "find_city"), ["templates/visit.html:1"]);
}

#[test]
fn markup_and_symbols_are_listed() {
    let component =
        "<script setup>\nfunction save() {}\n</script>\n<template>\n<p>save</p>\n<a @click=\"save\"/>\n</template>\n";
    let controller = "class Users\n  before_action :check\n  def check; end\nend\n";
    let repo = Repo::new(&[("A.vue", component), ("users.rb", controller)]);
    for (target, place) in [("save", "A.vue:6:exact"), ("Users.check", "users.rb:2:exact")] {
        assert_eq!(repo.sh(&format!("cx-refs {target}")).column("path:line:confidence")[1..], [place]);
        assert_eq!(unresolved(&repo, target), [""; 0]);
    }
}

#[test]
fn an_import_that_is_not_found_is_counted_unless_it_is_a_library() {
    let repo = Repo::new(&[
        ("store.py", "def load(): pass\n"),
        ("requirements.txt", "PyYAML>=6\n"),
        ("a.py", "from pickle import load\nload()\n"),
        ("b.py", "from yaml import load\nload()\n"),
        ("c.py", "from mystery import load\nload()\n"),
    ]);
    assert_eq!(repo.sh("cx-refs load").column("path"), ["store.py"]);
    assert_eq!(unresolved(&repo, "load"), ["c.py:2", "c.py:1"]);
}

#[test]
fn an_unknown_alternative_may_be_any_namesake() {
    let code =
        "class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\ndef f(x):\n    (x or A()).run()\n";
    let repo = Repo::new(&[("m.py", code)]);
    assert!(unresolved(&repo, "A.run").is_empty());
    assert_eq!(unresolved(&repo, "B.run"), ["m.py:6"]);
}

#[test]
fn every_answer_about_uses_has_the_count() {
    let code = "class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\ndef main(o):\n    o.run()\n";
    let repo = Repo::new(&[("m.py", code)]);
    for command in [
        "cx-refs A.run",
        "cx-def A.run | cx-refs",
        "cx-grep 'def run' | cx-refs",
        "cx-refs A.run --family",
        "cx-refs A.run --depth 2",
        "cx-refs main --to A.run",
        "cx-refs A.run --implementations",
    ] {
        let text = repo.sh(&format!("{command} -p")).stdout;
        assert!(text.contains("1 unresolved use may also be of run"), "{command}: {text}");
    }
}

#[test]
fn a_subtype_behind_an_alias_is_likely() {
    let repo = Repo::new(&[
        ("src/lib/base.ts", "export class Base {}\n"),
        ("src/a.ts", "import { Base } from '@/lib/base'\nclass A extends Base {}\n"),
    ]);
    assert_eq!(repo.sh("cx-refs Base --implementations").column("name:confidence"), ["Base:exact", "A:likely"]);
}

#[test]
fn each_of_very_many_overloads_gets_its_own_call() {
    let lines = |line: fn(usize) -> String| String::from_iter((0..100).map(line));
    let types = lines(|n| format!("class T{n} {{}} class S{n} extends T{n} {{}}\n"));
    let methods = lines(|n| format!("void f(T{n} x) {{}}\n"));
    let calls = lines(|n| format!("a.f(new S{n}());\n"));
    let repo = Repo::new(&[
        ("T.java", &types),
        ("A.java", &format!("class A {{ {methods} void f(long x) {{}}\nvoid f(Object x) {{}} }}\n")),
        ("B.java", &format!("class B extends A {{ {methods} }}\n")),
        ("U.java", &format!("class U {{ void go(A a) {{ {calls} a.f(1); }} }}\n")),
    ]);
    for line in [1, 57, 101] {
        assert_eq!(repo.sh(&format!("cx-def U.java:{line}:f")).column("line:confidence"), [format!("{line}:exact")]);
    }
    assert_eq!(repo.sh("cx-refs A.f --role call").records().len(), 101);
    assert_eq!(repo.sh("cx-refs B.java:57:f --family").column("path:line"), ["B.java:57", "A.java:57", "U.java:57"]);
}

#[test]
fn a_symbol_with_a_definition_for_each_build_is_certain_but_not_which_one_runs() {
    let repo = Repo::new(&[
        (
            "a.c",
            "#if A\nint f(void) { return 1; }\n#else\nint f(void) { return 2; }\n#endif\nint g(void) { return f(); }\n",
        ),
        ("a.rs", "#[cfg(a)]\nfn f() {}\n#[cfg(not(a))]\nfn f() {}\n\nfn g() { f() }\n"),
        ("a.py", "if A:\n    def f(): pass\nelse:\n    def f(): pass\n\ndef g(): f()\n"),
    ]);
    for path in ["a.c", "a.rs", "a.py"] {
        assert_eq!(
            repo.sh(&format!("cx-def {path}:6:f")).column("line:confidence"),
            ["2:likely", "4:likely"],
            "{path}"
        );
        for line in [2, 4] {
            let rows = repo.sh(&format!("cx-refs {path}:{line}:f")).column("line:confidence");
            assert_eq!(rows, ["2:exact", "4:exact", "6:exact"], "{path}");
        }
    }
}

#[test]
fn what_a_class_lacks_may_be_in_a_subclass_but_not_in_a_stranger() {
    let code = "import threading\nclass Base(threading.Thread):\n    def go(self): self.step()\n\
        class Sub(Base):\n    def step(self): pass\nclass Other(threading.Thread):\n    def go(self): self.step()\n";
    assert_eq!(unresolved(&Repo::new(&[("m.py", code)]), "Sub.step"), ["m.py:3"]);
}

#[test]
fn uses_that_do_not_spell_a_call_are_listed() {
    let repo = Repo::new(&[
        ("A.java", "class A {\n  A(int x) {}\n  A() { this(1); }\n}\nclass B extends A { B() { super(2); } }\n"),
        ("job.rb", "class Job\n  def initialize(a); end\nend\nJob.new(1)\n"),
        ("conftest.py", "import pytest\n@pytest.fixture\ndef api_client(): pass\n"),
        ("test_a.py", "def test_a(api_client): pass\n"),
        ("a.ts", "@Component({ template: `<b (click)=\"saveAll()\">x</b>` })\nclass C { saveAll() {} }\n"),
    ]);
    let calls = |target: &str| repo.sh(&format!("cx-refs {target} --role call")).column("line:name");
    assert_eq!(calls("A.java:2:A"), ["3:this", "5:super"]);
    assert_eq!(calls("A.java:3:A"), [""; 0]);
    assert_eq!(calls("Job.initialize"), ["4:Job"]);
    assert_eq!(repo.sh("cx-refs api_client").column("path:line")[1..], ["test_a.py:1"]);
    assert_eq!(calls("saveAll"), ["1:saveAll"]);
}
