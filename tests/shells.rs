//! Real shells, a real terminal and the cookbook. `make test-shells` runs them.

use insta::assert_snapshot;

use crate::repo::Repo;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
#[ignore = "needs Nushell"]
fn nushell_commands_take_and_return_tables() {
    let shop = Repo::shop();
    let nu = |script: &str| shop.sh(&format!("nu -n -c 'use {ROOT}/completions/nushell/cx-tables.nu *; {script}'"));
    assert!(
        nu("cx-refs Memory.Reserve | where area == test | cx-pack").found().stdout.contains("## store/store_test.go")
    );
    assert_eq!(nu("cx-grep -i RESERVE --limit 2 --area [source test] | length").found().stdout, "2\n");
    assert_eq!(nu("cx-grep nowhere | to nuon").found().stdout, "[]\n");
    assert_eq!(nu("cx-pack main.go --json | get view.0").found().stdout, "file\n");
    assert!(nu("try { cx-pack nowhere.go } catch {|it| $it.msg }").found().stdout.contains("no such file"));
    assert!(
        nu("scope commands | where name == cx-refs | get signatures.0 | to nuon").found().stdout.contains("untouched")
    );
}

#[test]
#[ignore = "needs bash, zsh and fish"]
fn completions_offer_flags() {
    let repo = Repo::new(&[]);
    repo.write("zsh.zsh", format!(
        "zmodload zsh/zpty; zpty z zsh -f; zpty -w z 'fpath+={ROOT}/completions/zsh; autoload compinit; compinit -u; echo REA''DY'\n\
         zpty -r z seen '*READY*'; zpty -w z $'cx-refs --untou\\t\\C-aecho GOT \\C-e DO\\'\\'NE'; zpty -r z seen '*DONE*'; print -r $seen"
    ));
    for script in [
        format!(
            "bash -c '. {ROOT}/completions/bash/cx-refs; COMP_WORDS=(cx-refs --untou); COMP_CWORD=1; \
            $(complete -p cx-refs | sed \"s/.*-F //; s/ .*//\") cx-refs --untou cx-refs; echo $COMPREPLY'"
        ),
        format!("fish -N -c 'source {ROOT}/completions/fish/cx-refs.fish; complete -C \"cx-refs --untou\"'"),
        "TERM=xterm timeout 60 zsh -f zsh.zsh".to_owned(),
    ] {
        let offered = repo.sh(&script).found().stdout;
        assert!(offered.contains("--untouched"), "{script}: {offered}");
    }
}

#[test]
#[ignore = "needs mandoc"]
fn manuals_pass_the_linter() {
    assert_eq!(Repo::new(&[]).sh(&format!("mandoc -Tlint {ROOT}/man/*")).stdout, "");
}

#[test]
#[ignore = "needs script, from util-linux"]
fn a_terminal_gets_colour_and_links_unless_no_color_is_set() {
    let shop = Repo::shop();
    let shown = |setting: &str| {
        shop.sh(&format!("{setting} TERM=xterm script -qec 'cx-grep sold.out' /dev/null")).found().stdout
    };
    assert!(shown("").contains("\x1b[1;31msold out\x1b[0m") && shown("").contains("\x1b]8;;file:///"));
    assert!(shown("NO_COLOR=1").contains("store/store.go:7:") && !shown("NO_COLOR=1").contains('\x1b'));
}

#[test]
#[ignore = "needs jq and fzf"]
fn the_cookbook_works() {
    let book = std::fs::read_to_string(format!("{ROOT}/docs/cookbook.md")).unwrap();
    let run = |section: &str| {
        let script = Vec::from_iter(section.lines().filter_map(|line| line.strip_prefix("    "))).join("\n");
        let shop = Repo::shop();
        shop.commit();
        shop.sh("sed -i.old 's/^func Do(/func Try(/' retry/retry.go && rm retry/*.old").found();
        // Stand-ins for what is interactive or remote.
        let run =
            shop.sh(&format!("llm() {{ grep -c .; }}; EDITOR=true; export FZF_DEFAULT_OPTS=--filter=cart; {script}"));
        format!("## {}\n{}exit {}\n", section.lines().next().unwrap(), run.stdout, run.code)
    };
    assert_snapshot!(String::from_iter(book.split("\n## ").skip(1).map(run)));
}

#[test]
#[ignore = "needs script, from util-linux"]
fn a_pack_on_a_terminal_differs_only_by_its_colours() {
    let shop = Repo::shop();
    let plain = shop.sh("cx-pack cart").found().stdout;
    let shown = shop.sh("TERM=xterm script -qec 'cx-pack cart' /dev/null").found().stdout;
    assert!(shown.contains("\x1b[32m20\x1b[0m\t") && shown.contains("\x1b]8;;file://"), "{shown}");
    let marks = regex::Regex::new(r"\x1b\[[0-9;]*m|\x1b\]8;;[^\x1b]*\x1b\\|\r").unwrap();
    assert_eq!(marks.replace_all(&shown, ""), plain);
}
