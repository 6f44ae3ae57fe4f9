//! `--remote` in a checkout, whose own answer comes first.

use super::organisation::Organisation;

const CALLER: &str = "package app\n\nimport \"example.com/pay\"\n\nfunc Run() { pay.Charge() }\n";

/// A library, and consumers that ask for its published version, for another, and for their own copy.
fn library_and_consumers() -> Organisation {
    let library = "package pay\n\nfunc Charge() {}\n\nfunc Refund() { Charge() }\n";
    let organisation = Organisation::new(&[
        ("team/pay/go.mod", "module example.com/pay\n"),
        ("team/pay/pay.go", library),
        ("team/new/go.mod", "module example.com/new\n\nrequire example.com/pay v1.2.0\n"),
        ("team/new/run.go", CALLER),
        ("team/old/go.mod", "module example.com/old\n\nrequire example.com/pay v1.1.0\n"),
        ("team/old/run.go", CALLER),
        ("team/own/go.mod", "module example.com/own\n\nrequire example.com/pay v1.0.0\n"),
        ("team/own/run.go", CALLER),
        ("team/own/vendor/example.com/pay/pay.go", "package pay\n\nfunc Charge() {}\n"),
        ("team/unrelated/pay.go", "package pay\n\nfunc Charge() {}\n\nfunc Other() { Charge() }\n"),
    ]);
    for name in ["team/pay", "team/new", "team/old", "team/own", "team/unrelated"] {
        organisation.commit(name);
        organisation.repo.sh(&format!("cd {name} && git tag v1.2.0")).found();
        organisation.publish(name);
    }
    organisation
}

#[test]
#[ignore = "needs OpenSearch"]
fn the_local_definition_gets_its_uses_in_all_other_repositories() {
    let organisation = library_and_consumers();
    let server = organisation.serve();
    let ask = |folder: &str, script: &str| organisation.ask_in(folder, &server, "team", script);
    organisation.repo.write("team/pay/pay.go", "package pay\n\nfunc Unpublished() { Charge() }\n\nfunc Charge() {}\n");
    for target in ["Charge", "pay.go:3:22"] {
        let run = ask("team/pay", &format!("cx-refs --remote {target}")).says(0, "4 uses");
        let expected = [
            "pay.go:5:exact:",
            "pay.go:3:exact:",
            "team/new/run.go:5:exact:",
            "team/old/run.go:5:likely:asks for v1.1.0, and v1.2.0 is published",
            "team/own/run.go:5:likely:of a vendored copy",
        ];
        assert_eq!(run.column("path:line:confidence:why"), expected);
        assert_eq!(Vec::from_iter(run.column("commit").iter().map(String::len)), [0, 0, 40, 40, 40]);
    }
    assert_eq!(ask("team/pay", "cx-refs --remote Charge --limit 3").says(0, "3 of 5").records().len(), 3);
    assert_eq!(ask("team/pay", "cx-refs --remote Charge --scope team/old").column("path"), ["team/old/run.go"]);
    ask("team/pay", "cx-refs --remote Unpublished").says(0, "no published repository has Unpublished");

    organisation.repo.write("team/pay/local.go", "package pay\n\nfunc f(Charge int) int { return Charge }\n");
    assert_eq!(ask("team/pay", "cx-refs --remote local.go:3:33").column("path"), ["local.go"; 2]);

    // The pack has the checkout's text for its own file, as JSON and as text, and within one budget.
    for flag in ["", "-p"] {
        let pack =
            ask("team/pay", &format!("cx-refs --remote Charge {flag} | cx-pack --remote --tokens 900")).found().stdout;
        assert!(
            pack.contains("Unpublished") && pack.contains("## team/old/run.go") && !pack.contains("Refund"),
            "{pack}"
        );
        assert!(bpe_openai::o200k_base().count(&*pack) <= 900);
    }

    // A consumer does not have the definition, and so starts from the published one.
    assert_eq!(ask("team/new", "cx-def --remote run.go:5:18").column("path:line"), ["team/pay/pay.go:3"]);
    assert!(ask("team/new", "cx-refs --remote run.go:5:18").column("path").contains(&"team/old/run.go".to_owned()));
    organisation.repo.write("team/new/run.go", CALLER.to_owned() + "// changed\n");
    ask("team/new", "cx-def --remote run.go:5:18").says(0, "any definition that is called Charge");
}

#[test]
#[ignore = "needs OpenSearch"]
fn each_ecosystems_pin_is_read() {
    let cargo = |version| format!("[package]\nname = \"app\"\n[dependencies]\nmy-pay = \"{version}\"\n");
    let npm = |version| format!(r#"{{"name": "app", "dependencies": {{"my-pay": "{version}"}}}}"#);
    let pom = |version| {
        format!(
            "<project><dependencies><dependency><groupId>my</groupId><artifactId>pay</artifactId><version>{version}</version></dependency></dependencies></project>"
        )
    };
    let organisation = Organisation::new(&[
        ("pay/rust/Cargo.toml", "[package]\nname = \"my-pay\"\nversion = \"2.1.0\"\n"),
        ("pay/rust/src/lib.rs", "pub fn charge() {}\n"),
        ("pay/js/package.json", r#"{"name": "my-pay", "version": "2.1.0", "main": "index.js"}"#),
        ("pay/js/index.js", "export default function charge() {}\n"),
        ("pay/python/pyproject.toml", "[project]\nname = \"My_Pay\"\nversion = \"2.1\"\n"),
        ("pay/python/my_pay/__init__.py", "def charge(): pass\n"),
        (
            "pay/java/pom.xml",
            "<project><groupId>my</groupId><artifactId>pay</artifactId><version>2.1.0</version></project>",
        ),
        ("pay/java/my/Pay.java", "package my;\npublic class Pay { public static void charge() {} }\n"),
    ]);
    organisation.publish("pay");
    for (name, version) in [("new", "2.1.0"), ("old", "1.0.0")] {
        for (path, text) in [
            ("Cargo.toml", cargo(version)),
            ("src/main.rs", "fn main() { my_pay::charge(); }\n".to_owned()),
            ("package.json", npm(version)),
            ("app.js", "import bill from 'my-pay';\nbill();\n".to_owned()),
            ("requirements.txt", format!("my-pay[fast]=={version}  # pinned\n")),
            ("app.py", "import my_pay\nmy_pay.charge()\n".to_owned()),
            ("pom.xml", pom(version)),
            ("App.java", "import my.Pay;\nclass App { void run() { Pay.charge(); } }\n".to_owned()),
        ] {
            organisation.repo.write(format!("{name}/{path}"), text);
        }
        organisation.publish(name);
    }
    let run = organisation.ask(&organisation.serve(), "cx-refs --remote charge --role call");
    let reasons = run.column("path:why");
    for file in ["src/main.rs", "app.js", "app.py", "App.java"] {
        let has_pin = |name| {
            reasons.iter().find(|it| it.starts_with(&format!("{name}/{file}:"))).map(|it| it.contains("asks for"))
        };
        assert_eq!([has_pin("new"), has_pin("old")], [Some(false), Some(true)], "{file}: {reasons:?}");
    }
}
