//! Work that is not done twice: other checkouts' indexes, and a run that was killed.

use crate::repo::Repo;

const QUERIES: &str = "cx-grep --limit 0 '\\w'; cx-sem 'reserve stock'; cx-refs Reserve";

fn assert_equals_fresh(repo: &Repo, folder: &str, roots: &str) {
    let fresh = repo.sh(&format!("cd {folder}; export CX_INDEX_DIR=$HOME/fresh; cx-index {roots}; {QUERIES}"));
    assert_eq!(repo.sh(&format!("cd {folder}; {QUERIES}")).stdout, fresh.stdout);
}

#[test]
fn a_new_worktree_indexes_only_what_differs() {
    let shop = Repo::shop();
    shop.commit();
    shop.sh("cx-index && git worktree add -q ../tree && cd ../tree && echo >> main.go && rm config.yaml").found();
    shop.sh("cd ../tree && cx-index").says(0, "12 files: 1 indexed, 1 removed");
    assert_equals_fresh(&shop, "../tree", "");
    shop.sh("rm -r .cx && cx-index").says(0, "13 files: 2 indexed");
}

#[test]
fn a_workspace_adopts_the_indexes_of_its_roots() {
    let shop = Repo::shop();
    shop.sh("cx-index && mkdir ../all && cp -R . ../all/a && cp -R . ../all/b && echo >> ../all/b/main.go").found();
    shop.sh("cd ../all && cx-index a b").says(0, "26 files: 1 indexed");
    assert_eq!(shop.sh("cd ../all/a && cx-index --list").column("path:root:files"), [".:a:13", "../b:b:13"]);
    assert_equals_fresh(&shop, "../all", "a b");
}

#[test]
fn a_damaged_index_is_not_adopted() {
    let shop = Repo::shop();
    shop.sh("cx-index && mkdir ../all && cp -R . ../all/a").found();
    shop.sh("printf XX | dd of=\"$(ls -S ../all/a/.cx/v1/*.part | head -1)\" bs=1 seek=900 conv=notrunc").found();
    shop.sh("cd ../all && cx-index a").says(0, "13 files: 13 indexed");
}

#[test]
fn a_run_that_ends_early_is_taken_up_again() {
    let shop = Repo::shop();

    shop.sh("CX_FAULT=kill:manifest cx-index; ls .cx/v1/manifest").says(2, "");
    shop.sh("echo >> main.go && cx-index").says(0, "13 files: 1 indexed");
    assert_equals_fresh(&shop, ".", "");
}

#[test]
fn a_root_inside_another_takes_its_files_and_gives_them_back() {
    let shop = Repo::shop();
    let files = |change: &str| shop.sh(&format!("cx-index {change} && cx-index --list")).column("root:files");
    assert_eq!(files("--add retry"), [".:12", "retry:1"]);
    assert_eq!(files("--remove retry"), [".:13"]);
}
