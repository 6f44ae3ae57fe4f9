//! `cx hook`.

use crate::repo::Repo;

#[test]
fn the_hook_adds_code_only_when_it_has_some() {
    let shop = Repo::shop();
    let hook =
        |prompt: &str| shop.pipe(format!("{{\"prompt\": \"{prompt}\"}}"), "cx hook --timeout 100").found().stdout;
    assert_eq!(hook("why is the exponential backoff slow"), "");
    shop.sh("cx-index").found();
    assert!(hook("how does the exponential backoff retry?").contains("## retry/retry.go"));
    assert!(hook("look at ReserveOne").contains("## store/store.go"));
    for prompt in ["thanks!", "write a poem about volcanoes", "\\", "run the tests on main again", "/retry backoff"] {
        assert_eq!(hook(prompt), "", "{prompt}");
    }
}

#[test]
fn the_hook_shows_a_conversation_no_code_twice() {
    let shop = Repo::shop();
    shop.sh("cx-index").found();
    let hook = |session: &str| {
        let event = serde_json::json!({"prompt": "how does the exponential backoff retry?", "session_id": session});
        shop.pipe(event.to_string(), "cx hook --timeout 100 --tokens 9000").found().stdout.contains("## retry/retry.go")
    };
    assert_eq!([hook("a"), hook("a"), hook("b")], [true, false, true]);
    let folder = "~/.cache/cx/conversations";
    shop.sh(&format!("chmod -R go+rX {folder}")).found();
    hook("a");
    hook("b");
    assert_eq!(shop.sh(&format!("ls -ld {folder} {folder}/* | cut -c 5-10 | uniq")).stdout, "------\n");
}

fn hook(repo: &Repo, prompt: &str) -> String {
    repo.pipe(serde_json::json!({"prompt": prompt}).to_string(), "cx hook --timeout 100").found().stdout
}

fn opened(repo: &Repo, path: &str) -> String {
    let path = repo.path(path);
    format!(
        "<ide_opened_file>The user opened the file {} in the IDE. It may not matter.</ide_opened_file>\n",
        path.display()
    )
}

#[test]
fn a_message_may_begin_with_a_path_or_with_the_state_of_the_editor() {
    let shop = Repo::shop();
    shop.sh("cx-index").found();
    let question = "how does the exponential backoff retry?";
    for prompt in [
        format!("{}{question}", opened(&shop, "main.go")),
        format!("{}<terminal name=\"zsh\">\nok\n</terminal>\n{question}", opened(&shop, "gone.go")),
        format!("{} waits too long", shop.path("retry/retry.go").display()),
        format!("<b>urgent</b> {question}"),
    ] {
        assert!(hook(&shop, &prompt).contains("## retry/retry.go"), "{prompt}");
    }
    for prompt in [
        format!("{}go ahead and do this", opened(&shop, "retry/retry.go")),
        format!("{}/review {question}", opened(&shop, "retry/retry.go")),
        opened(&shop, "retry/retry.go"),
        format!("<task-notification>{question}</task-notification>\nRead the result."),
    ] {
        assert_eq!(hook(&shop, &prompt), "", "{prompt}");
    }
    let cut = shop.pipe(format!(r#"{{"prompt": "{question} \ud83d"}}"#), "cx hook --timeout 100");
    assert!(cut.stdout.contains("## retry/retry.go"));
}

#[test]
fn the_open_file_decides_what_a_message_leaves_open() {
    let parser = |kind: &str| {
        format!(
            "def parse_header(line):\n    \"\"\"Parse the header of {kind}.\"\"\"\n    return line.split('{kind}')\n"
        )
    };
    let repo = Repo::new(&[("my mail/read.py", &parser("mail")), ("web/read.py", &parser("web"))]);
    repo.sh("cx-index").found();
    let first_file = |prompt: String| {
        hook(&repo, &prompt).lines().find(|line| line.starts_with("## ")).unwrap_or_default().to_owned()
    };
    for path in ["web/read.py", "my mail/read.py"] {
        let place = repo.path(path);
        let selected = format!(
            "<ide_selection>The user selected the lines 3 to 3 from {}:\nsplit\n</ide_selection>",
            place.display()
        );
        for prompt in [
            opened(&repo, path) + "why does parse_header fail?",
            opened(&repo, path) + "explain this file",
            selected + "why?",
        ] {
            assert!(first_file(prompt.clone()).contains(path), "{prompt}");
        }
    }
}

#[test]
fn an_open_file_that_is_denied_or_outside_is_not_shown() {
    let rules = r#"{"permissions": {"deny": ["Read(./hidden.py)"]}}"#;
    let repo = Repo::new(&[
        ("hidden.py", "def vault(): pass\n"),
        ("../far.py", "def vault(): pass\n"),
        (".claude/settings.json", rules),
    ]);
    repo.sh("cx-index").found();
    for path in ["hidden.py", "../far.py"] {
        assert!(!hook(&repo, &(opened(&repo, path) + "explain this file")).contains("vault"));
    }
}
