use crate::repo::Repo;

#[test]
fn each_setting_has_its_effect_in_the_next_answer() {
    let shop = Repo::shop();
    for (config, script, keys, wanted) in [
        ("roots = ['cart/', 'retry']", "cx-grep -l package", "path", "cart/cart.go retry/retry.go"),
        ("exclude = ['*.go', '!main.go']", "cx-grep -l package --lang go", "path", "main.go"),
        ("areas.vendored = ['retry/']", "cx-def Do", "path:area", "retry/retry.go:vendored"),
        ("", "cx-def Do", "area", "source"),
        ("pin = ['docs/stock.md']", "cd retry; cx-pack retry.go --json", "path", "../docs/stock.md retry.go"),
    ] {
        shop.write(".cx.toml", config);
        assert_eq!(shop.sh(script).column(keys).join(" "), wanted, "{config}");
    }
    shop.write(".cx.toml", "tokens = 300");
    assert_eq!(shop.sh("cx-pack .").stdout, shop.sh("cx-pack . --tokens 300").stdout);
}

#[test]
fn a_bad_setting_is_explained_and_none_reaches_outside() {
    let repo = Repo::new(&[("a.txt", "hit\n"), (".env", "A=private\n"), ("../other/b.txt", "hit\n")]);
    repo.sh("ln -s ../other link").found();
    for (config, message) in [
        ("exlude = []", "the nearest is `exclude`"),
        ("areas.tests = []", "the nearest is `test`"),
        ("tokens = 'many'", "must be a number"),
        ("roots = [", "mend or delete"),
        ("pin = ['../other/b.txt']", "outside the workspace"),
        ("roots = ['link']", "outside that folder"),
    ] {
        repo.write(".cx.toml", config);
        repo.sh("cx-pack a.txt").says(2, message);
    }
    repo.write(".cx.toml", "pin = ['.env']");
    assert!(!repo.sh("cx-pack a.txt").says(0, "no indexed file").stdout.contains("private"));
}
