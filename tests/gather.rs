use crate::repo::Repo;

/// The shop, with enough other code that it does not all fit.
fn large_shop() -> Repo {
    let shop = Repo::shop();
    shop.write("zoo/animals.txt", "aardvark zebra\n".repeat(20_000));
    shop
}

fn has(rows: &[String], wanted: &str) -> bool {
    rows.iter().any(|row| row == wanted)
}

#[test]
fn a_refactoring_gets_every_use_and_no_namesake() {
    let shop = large_shop();
    let gathered = shop.sh("cx-gather 'rename Store.Reserve to Hold'").says(0, "task: refactor (guessed");
    let rows = gathered.column("path:line:purpose");
    for place in shop.sh("cx-refs Store.Reserve --family").column("path:line") {
        assert!(has(&rows, &format!("{place}:edit")), "{place} is not in {rows:?}");
    }
    assert!(!has(&rows, "cart/cart.go:22:edit"));
}

#[test]
fn every_use_is_packed_before_more_of_anything() {
    let repo = Repo::new(&[("go.mod", "module m\n"), ("pay.go", "package m\nfunc ChargeCard() {}\n")]);
    for nth in 0..40 {
        let filler = String::from_iter((0..60).map(|line| format!("\tstep{nth}({line})\n")));
        repo.write(format!("u{nth}.go"), format!("package m\nfunc Use{nth}() {{\n{filler}\tChargeCard()\n}}\n"));
    }
    for format in ["json", "text"] {
        let script = format!("cx-gather 'rename ChargeCard' --tokens 4000 --format {format} | cx-pack --tokens 4000");
        assert_eq!(repo.sh(&script).stdout.matches("\tChargeCard()").count(), 40);
    }
}

#[test]
fn a_fix_gets_the_frame_the_callers_above_and_the_tests() {
    let trace = "panic: assignment to entry in nil map\n\t/srv/shop/store/store.go:29 +0x1d\n";
    let gathered = large_shop().pipe(trace, "cx-gather -").says(0, "task: fix");
    assert_eq!(gathered.column("path:purpose")[0], "store/store.go:edit");
    let rows = gathered.column("within:purpose");
    assert!(has(&rows, "Cart.Checkout:caller") && rows.iter().any(|row| row.ends_with(":test")), "{rows:?}");
}

#[test]
fn a_question_gets_interfaces_and_entry_points() {
    let gathered = large_shop().sh("cx-gather 'how are items taken off the shelf?'").says(0, "task: understand");
    let rows = gathered.column("path:within:purpose");
    assert!(has(&rows, "store/store.go:Store:read") && has(&rows, "main.go:main:caller"), "{rows:?}");
    assert!(rows.iter().all(|row| !row.starts_with("zoo")));
}

#[test]
fn a_feature_gets_the_pattern_to_follow() {
    let repo = large_shop();
    for (name, verb) in [("alpha", "Sing"), ("beta", "Dance"), ("gamma", "Paint"), ("delta", "Juggle")] {
        repo.write(format!("acts/{name}/handler.go"), format!("package {name}\nfunc {verb}() {{}}\n"));
        repo.write(format!("acts/{name}/options.go"), format!("package {name}\nvar quiet bool\n"));
    }
    let rows = repo.sh("cx-gather 'add flaming torches to juggle'").says(0, "task: feature").column("path:purpose");
    assert_eq!(rows[0], "acts/delta/handler.go:edit");
    assert!(rows.iter().any(|row| row.ends_with("/handler.go:pattern")), "{rows:?}");
}

#[test]
fn a_review_gets_the_change_and_its_users() {
    let shop = large_shop();
    shop.commit();
    shop.sh("sed -i.old 's/items off the shelf/things off the shelf/' store/store.go && rm store/*.old").found();
    let rows = shop.sh("cx-gather 'review my change'").says(0, "task: review").column("path:name:purpose");
    assert_eq!(rows[0], "store/store.go:Reserve:read");
    assert!(has(&rows, "main.go:Reserve:caller"), "{rows:?}");
}

#[test]
fn an_earlier_commit_with_a_like_message_leads_to_its_files() {
    let repo = large_shop();
    repo.commit();
    repo.write("tables/t17.csv", "1,2\n");
    repo.sh("git add -A && git -c user.name=test -c user.email=test@example.com commit -qm 'Add the holiday of 2020'")
        .found();
    for tool in ["cx-sem", "cx-gather"] {
        assert!(has(&repo.sh(&format!("{tool} 'Add the holiday of 2021'")).column("path"), "tables/t17.csv"), "{tool}");
    }
}

#[test]
fn a_codebase_that_fits_is_given_whole() {
    let shop = Repo::shop();
    let mut packed =
        shop.sh("cx-gather 'exponential backoff' | cx-pack --tokens 30000 --json").says(0, "here is all of it");
    assert_eq!(packed.column("path")[0], "retry/retry.go");
    assert!(packed.column("view").iter().all(|view| view == "file") && has(&packed.column("path"), "config.yaml"));
    packed = shop.sh("cx-gather 'exponential backoff' --tokens 300");
    assert!(!has(&packed.column("path"), "config.yaml"));
}

#[test]
fn bad_tasks_are_explained() {
    let shop = large_shop();
    shop.sh("cx-gather ' '").says(2, "the task is empty");
    shop.sh("cx-gather 'volcano eruption'").says(1, "try other words");
    shop.sh("cx-gather 'retry' --task refactor").says(0, "no definition is named");
}

/// A client that keeps each prompt, and gives `replies` in turn.
fn scripted(repo: &Repo, replies: &[&str]) -> String {
    let folder = repo.outside("tmp").display().to_string();
    (1..).zip(replies).for_each(|(nth, reply)| std::fs::write(format!("{folder}/reply{nth}"), reply).unwrap());
    format!("--ask 'cd {folder}; echo >> turns; n=$(($(wc -l < turns))); cat > prompt$n; cat reply$n'")
}

#[test]
fn a_model_may_look_further_and_then_selects() {
    let shop = large_shop();
    let looks = "Let me see.\nsearch exponential backoff\nrefs Cart.Checkout\ngrep sold.out\nread docs\n";
    let ask = scripted(&shop, &[looks, "- select retry/retry.go:3-5\n- select `docs/`\n"]);
    let run = shop.sh(&format!("cx-gather 'fix checkout' {ask}")).says(0, "selected 2 files in 2 rounds");
    assert_eq!(run.column("path:start_line:end_line"), ["retry/retry.go:3:5", "docs/stock.md:0:0"]);
    let prompt = |nth: u32| std::fs::read_to_string(shop.outside(&format!("tmp/prompt{nth}"))).unwrap();
    assert!(["fix checkout", "# Map\n", "# Candidates\ncart/cart.go"].iter().all(|part| prompt(1).contains(part)));
    for answer in ["backoff\nretry/retry.go", "Checkout\ncart/cart.go", "ErrSoldOut", "before taking payment"] {
        assert!(prompt(2).contains(answer), "{answer} is not in {}", prompt(2));
    }
}

#[test]
fn replies_reach_nothing_outside_the_index() {
    let shop = large_shop();
    std::fs::write(shop.outside("private.txt"), "outer text").unwrap();
    shop.write(".env", "inner text");
    let looks = "read ../private.txt\nread .env\nsearch $(touch made)\ntouch made\ngrep (\n";
    let ask = scripted(&shop, &[looks, "select ../private.txt\nselect .env\nselect main.go\n"]);
    assert_eq!(shop.sh(&format!("cx-gather checkout {ask}")).says(0, "ignored 2 paths").column("path"), ["main.go"]);
    let prompt = std::fs::read_to_string(shop.outside("tmp/prompt2")).unwrap();
    assert!(!prompt.contains("outer text") && !prompt.contains("inner text") && !shop.path("made").exists());
}

#[test]
fn a_failing_model_leaves_the_plain_result() {
    let shop = large_shop();
    let plain = shop.sh("cx-gather 'fix checkout'").stdout;
    for (ask, reason) in [
        ("'exit 3'", "it failed"),
        ("'sleep 600' --ask-timeout 1", "raise --ask-timeout"),
        ("'echo Sorry.'", "no request and no selection"),
        ("'echo search more' --ask-rounds 2", "nothing in 2 rounds"),
        ("'echo select nowhere.go'", "no file of the workspace"),
    ] {
        assert_eq!(shop.sh(&format!("cx-gather 'fix checkout' --ask {ask}")).says(0, reason).stdout, plain);
    }
}

#[test]
fn a_question_gets_the_function_that_does_the_work_and_its_helper() {
    let shop = large_shop();
    let steps = "\t\tif pod.memory > limit { evicted += drop(pod) }\n".repeat(12);
    let code = format!(
        "package node\n// Eviction is a pod that is evicted.\ntype Eviction struct{{}}\nfunc podEvicted() {{}}\n\
        // reclaim evicts pods.\nfunc reclaim(pods []Pod) {{\n\tfor _, pod := range pods {{\n{steps}\t}}\n}}\n\
        func drop(pod Pod) int {{ return kill(pod) }}\n"
    );
    shop.write("node/node.go", code);
    let names = shop.sh("cx-gather 'explain how evicting pods works'").column("name");
    assert!(names[0] == "reclaim" && has(&names, "drop"), "{names:?}");
}
