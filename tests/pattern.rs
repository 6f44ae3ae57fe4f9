use crate::repo::Repo;

/// Services in parallel trees. Order has no factory, and Invoice has neither a factory nor a test.
fn services() -> Repo {
    let repo = Repo::new(&[("src/main/java/app/util/Strings.java", "package app.util;\nclass Strings {}\n")]);
    for name in ["User", "Order", "LineItem", "Payment", "Invoice"] {
        let write = |tree: &str, package: &str, kind: &str, class: String| {
            let text = format!("package app.{package};\npublic {kind} {class} {{}}\n");
            repo.write(format!("src/{tree}/java/app/{package}/{class}.java"), text);
        };
        write("main", "api", "interface", format!("{name}Service"));
        write("main", "core", "class", format!("{name}ServiceImpl"));
        if name != "Invoice" {
            write("test", "core", "class", format!("{name}ServiceTest"));
        }
        if !["Invoice", "Order"].contains(&name) {
            write("main", "wiring", "class", format!("{name}Factory"));
        }
    }
    repo
}

/// Three plugins, of which the registry forgets `quota`.
fn plugins() -> Repo {
    let registry = "package app\n\nimport (\n\t\"x.org/app/plugins/audit\"\n\t\"x.org/app/plugins/cache\"\n)\n\n\
        var all = []any{audit.New, cache.New}\n";
    let repo = Repo::new(&[("go.mod", "module x.org/app\n"), ("registry.go", registry)]);
    for name in ["audit", "cache", "quota"] {
        repo.write(format!("plugins/{name}/{name}.go"), format!("package {name}\n\nfunc New() {{}}\n"));
        repo.write(format!("plugins/{name}/config.go"), format!("package {name}\n\ntype Config struct{{}}\n"));
        repo.write(format!("plugins/{name}/{name}_test.go"), format!("package {name}\n\nfunc TestNew() {{}}\n"));
    }
    repo
}

#[test]
fn a_name_family_spans_parallel_trees() {
    let repo = services();
    let command = "cx-related --pattern src/main/java/app/api/InvoiceService.java";
    let run = repo.sh(command).says(0, "Invoice lacks factory *Factory.java, unit test *ServiceTest.java");
    assert_eq!(
        run.column("relation:name")[..8],
        [
            "example:interface *Service.java",
            "example:implementation *ServiceImpl.java",
            "example:factory *Factory.java",
            "example:unit test *ServiceTest.java",
            "missing:src/main/java/app/wiring/InvoiceFactory.java",
            "missing:src/test/java/app/core/InvoiceServiceTest.java",
            "part:interface *Service.java",
            "part:implementation *ServiceImpl.java",
        ]
    );
    assert_eq!(run.column("text:why").last().unwrap(), "Order lacks factory *Factory.java:has 3 of 4 parts");
}

#[test]
fn a_file_that_does_not_exist_yet_lacks_every_part() {
    let run = services().sh("cx-related --pattern src/main/java/app/api/GiftCardService.java --relation missing");
    assert_eq!(
        run.column("name"),
        [
            "src/main/java/app/api/GiftCardService.java",
            "src/main/java/app/core/GiftCardServiceImpl.java",
            "src/main/java/app/wiring/GiftCardFactory.java",
            "src/test/java/app/core/GiftCardServiceTest.java",
        ]
    );
}

#[test]
fn sibling_folders_have_parts_and_a_registration() {
    let repo = plugins();
    let missing = |path: &str| repo.sh(&format!("cx-related --pattern {path} --relation missing")).column("name");
    assert_eq!(missing("plugins/quota"), ["registry.go"]);
    assert_eq!(missing("plugins/quota/config.go"), ["registry.go"]);
    assert_eq!(
        missing("plugins/trace"),
        ["plugins/trace/trace.go", "plugins/trace/config.go", "plugins/trace/trace_test.go", "registry.go"]
    );
    let siblings = repo.sh("cx-related --pattern plugins/trace --relation sibling").column("text");
    assert!(siblings.contains(&"quota lacks registration".to_owned()), "{siblings:?}");
}

#[test]
fn every_record_packs() {
    let repo = plugins();
    for format in ["json", "text"] {
        let pack = repo.sh(&format!("cx-related --pattern plugins/trace --format {format} | cx-pack")).found();
        assert!(pack.stdout.contains("func TestNew()") && pack.stdout.contains("var all"), "{}", pack.stdout);
        assert!(!pack.stderr.contains("cx-pack:"), "{}", pack.stderr);
    }
}

#[test]
fn a_path_without_a_pattern_gets_a_hint() {
    let repo = plugins();
    repo.sh("cx-related --pattern go.mod").says(1, "has no siblings");
    repo.sh("cx-related --pattern no/such/thing.go").says(2, "name a path in an existing folder");
    repo.sh("cx-related --pattern .").says(2, "whole root");
    repo.sh("cx-related --pattern ../home").says(2, "outside the workspace");
    repo.sh("cx-related --pattern plugins/audit --relation test").says(2, "sibling");
}
