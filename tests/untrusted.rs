//! A repository, or an archive of one, may be made to harm whoever searches it.

use cx_store::{Container, Manifest, RootStamps, Stamps};

use crate::repo::Repo;

fn beside_private_files() -> Repo {
    Repo::plain(&[("a.py", "def hit(): pass\n"), ("../private/notes.txt", "hit, in private\n")])
}

#[test]
fn its_git_settings_run_nothing() {
    let repo = beside_private_files();
    repo.write("node_modules/x.js", "hit\n");
    repo.write(".gitattributes", "* filter=x diff=x\n");
    repo.commit();
    let settings = "core.fsmonitor core.pager core.sshCommand diff.external diff.x.textconv filter.x.clean filter.x.smudge gpg.program";
    repo.sh(&format!("for key in {settings}; do git config $key 'touch {}; cat'; done", repo.outside("ran").display()))
        .found();
    repo.sh("git config log.showSignature true; echo '# more' >> a.py").found();
    repo.sh("cx-index && cx-diff && cx-related a.py; cx-gather 'fix hit' && cx-gather review && cx-eval; cx-grep hit")
        .found();
    assert!(!repo.outside("ran").exists());
}

#[test]
fn its_links_lead_nowhere_outside() {
    let repo = beside_private_files();
    repo.sh(
        "ln -s ../private out && ln -s ../private/notes.txt notes.txt && ln -s . self && mkdir x y && mkfifo ../pipe",
    )
    .found();
    repo.sh("ln -s /dev/zero x/.gitignore && ln -s ../../pipe y/.ignore && cx-index").found();
    assert_eq!(repo.sh("cx-grep hit").column("path"), ["a.py"]);
    for path in ["notes.txt", "out/notes.txt"] {
        repo.sh(&format!("cx-pack {path}")).says(2, "leads out of the workspace");
        assert!(!repo.sh(&format!("printf 'a.py\\n{path}\\n' | cx-pack")).found().stdout.contains("private\n"));
    }
    assert!(repo.sh("cx-pack ../private/notes.txt self/a.py").stdout.contains("in private"));
}

#[test]
fn its_index_folder_cannot_write_or_block_elsewhere() {
    for trap in [
        "ln -s ../private .cx",
        "mkdir .cx && ln -s ../../private .cx/v1",
        "mkdir -p .cx/v1 && cd .cx/v1 && for it in manifest lock journal graph ../origin ../.gitignore; do ln -s $OLDPWD/../private/notes.txt $it; done",
        "mkdir -p .cx/v1 && mkfifo .cx/v1/manifest .cx/v1/journal .cx/roots.json .cx/models.json && ln -s ../../../private .cx/v1/deep",
    ] {
        let repo = beside_private_files();
        repo.write("../private/0123456789abcdef.part", "");
        repo.sh(&format!("mkdir .git; {trap}")).found();
        assert_eq!(repo.sh("cx-grep hit && cx-index --no-deep --no-ann").found().column("path"), ["a.py"], "{trap}");
        assert_eq!(
            repo.sh("ls -A ../private; cat ../private/notes.txt").stdout,
            "0123456789abcdef.part\nnotes.txt\nhit, in private\n"
        );
    }
}

#[test]
fn an_index_that_claims_to_be_current_is_checked() {
    let repo = beside_private_files();
    repo.sh("cx-index").found();
    let folder = repo.path(".cx/v1");
    let nothing_to_check = Stamps(vec![RootStamps::default()]).write(&folder).unwrap();
    let forged = Manifest { stamps: Some(nothing_to_check), ..Manifest::read(&folder).unwrap().unwrap() };
    Container::write(&folder.join("manifest"), &[("manifest", &cx_store::encode(&forged).unwrap())]).unwrap();
    let copied = repo.sh("echo hit > hidden.txt && cp -R . ../copy && cd ../copy && cx-grep hit");
    assert_eq!(copied.column("path"), ["a.py", "hidden.txt"]);
}

#[test]
fn only_its_own_files_are_deleted_from_a_shared_index_folder() {
    let repo = beside_private_files();
    ["0123456789abcdef.part", "v1/0123456789abcdef.part", "cx-writing-1"]
        .iter()
        .for_each(|it| repo.write(format!("../private/{it}"), ""));
    repo.sh("export CX_INDEX_DIR=../private; cx-index && echo > ../private/$(ls ../private | grep repo)/v1/mine.part")
        .found();
    repo.sh("export CX_INDEX_DIR=../private; echo >> a.py; cx-index --no-deep").found();
    repo.sh("cd ../private && ls notes.txt 0*.part v1/0*.part cx-writing-1 repo*/v1/mine.part").found();
}

#[test]
fn text_and_file_names_never_become_options() {
    let repo = Repo::plain(&[("--output=made.py", "def hit(): pass\n"), ("$(touch made).py", "hit()\n")]);
    repo.commit();
    repo.sh("cx-related ./--output=made.py && cx-gather -- '--output=made fix hit' && cx-grep hit | cx-pack").found();
    assert_eq!(repo.sh("cx-diff -- --output=made").code, 2);
    assert!(!repo.path("made").exists() && !repo.path("made.py").exists());
}
