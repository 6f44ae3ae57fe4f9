use insta::assert_snapshot;

use crate::repo::Repo;

fn tokens(text: &str) -> usize {
    bpe_openai::o200k_base().count(text)
}

/// A Go file of `count` functions, each with `lines` lines that no other has.
fn functions(package: &str, count: usize, lines: usize) -> String {
    let line = |nth: usize, line: usize| format!("\t{package}Total += weight({nth}, {line})\n");
    let function =
        |nth| format!("\nfunc Step{nth}() {{\n{}}}\n", String::from_iter((0..lines).map(|at| line(nth, at))));
    format!("package {package}\n{}", String::from_iter((0..count).map(function)))
}

#[test]
fn what_fits_comes_whole() {
    let shop = Repo::shop();
    assert_snapshot!(shop.sh("cx-pack retry docs/stock.md").stdout);
    let views = shop.sh("cx-pack . --json").column("view");
    assert_eq!(views, vec!["file"; shop.sh("cx-grep -l ''").records().len()]);
}

#[test]
fn the_budget_is_never_exceeded() {
    let shop = Repo::shop();
    shop.write("big/big.go", functions("big", 60, 12));
    shop.write("odd.txt", format!("<|endoftext|> 界🙂\n{}\n", "=".repeat(5000)));
    for budget in [40, 90, 150, 400, 1100, 4000] {
        for source in ["cx-pack .", "cx-grep --limit 0 -i 'reserve|weight' | cx-pack", "cx-pack big/big.go"] {
            let pack = shop.sh(&format!("{source} --tokens {budget}")).found().stdout;
            assert!(
                tokens(&pack) <= budget && (budget < 400 || tokens(&pack) > budget / 3),
                "{source}: {} of {budget}",
                tokens(&pack)
            );
        }
    }
    shop.sh("cx-pack . --tokens 3").says(2, "too small");
}

#[test]
fn a_large_file_steps_down_to_symbols_and_excerpts() {
    let filler = |from: usize| String::from_iter((from..from + 90).map(|nth| format!("\t\tcount += {nth}\n")));
    let code = format!(
        "\nimport (\n\t\"fmt\"\n\t\"os\"\n)\n\nfunc Small() {{\n\tfmt.Println(\"needle\")\n}}\n\nfunc Long(count int) {{\n\tif count > 0 {{\n{}\t\tfor range os.Args {{\n\t\t\tcount++ // needle\n\t\t}}\n{}\t}}\n}}\n",
        filler(0),
        filler(90)
    );
    let repo = Repo::new(&[("a.go", &functions("a", 0, 0).chars().chain(code.chars()).collect::<String>())]);
    assert_snapshot!(repo.sh("cx-grep needle | cx-pack --tokens 400").stdout);
}

#[test]
fn records_hold_exactly_the_lines_that_they_claim() {
    let text = functions("a", 80, 10);
    let repo = Repo::new(&[("a.go", &text), ("b.go", &functions("b", 80, 10))]);
    let records = repo.sh("cx-grep 'weight.[0-9]*7, 3' | cx-pack --tokens 2000 --json --exclude b.go").records();
    assert!(records.len() > 3);
    let mut previous_end = 0;
    for record in records {
        let [first, last] = ["start_line", "end_line"].map(|key| record[key].as_u64().unwrap() as usize);
        assert_eq!(record["text"], String::from_iter(text.split_inclusive('\n').take(last).skip(first - 1)));
        assert!(first > std::mem::replace(&mut previous_end, last));
    }
}

#[test]
fn no_file_takes_over_a_third_unless_pinned() {
    let repo = Repo::new(&[]);
    ["a", "b", "c", "d"].iter().for_each(|name| repo.write(format!("{name}.go"), functions(name, 10, 8)));
    let share_of_a = |args: &str| -> u64 {
        let records = repo.sh(&format!("cx-pack . --tokens 2400 --json {args}")).records();
        records.iter().filter(|record| record["path"] == "a.go").map(|record| record["tokens"].as_u64().unwrap()).sum()
    };
    assert!((1..=800).contains(&share_of_a("")));
    assert!(share_of_a("--pin a.go") > 800);
    assert_eq!(share_of_a("--exclude 'a.*'"), 0);
}

#[test]
fn the_first_function_is_shown_from_its_start_if_it_is_too_long() {
    let repo = Repo::new(&[("long.go", &functions("long", 1, 300)), ("short.go", &functions("short", 60, 3))]);
    let pack = repo.sh("(cx-grep '^func' long.go; cx-grep '^func' short.go) | cx-pack --tokens 3000 --json");
    let tokens = |record: &serde_json::Value| record["tokens"].as_u64().filter(|_| record["path"] == "long.go");
    assert!((800..=1000).contains(&pack.records().iter().filter_map(tokens).sum::<u64>()), "{}", pack.stdout);
}

#[test]
fn what_is_left_out_is_named_alike_for_text_and_records() {
    let repo = Repo::new(&[("a.go", &functions("a", 6, 40)), ("b.go", &functions("b", 6, 30))]);
    let remedy = |format: &str| {
        let pack = repo.sh(&format!("cx-grep '^func' --format {format} | cx-pack --tokens 1500")).found().stdout;
        pack.lines().last().unwrap().to_owned()
    };
    assert!(remedy("json").contains("cx-pack --tokens"), "{}", remedy("json"));
    assert_eq!(remedy("text"), remedy("json"));
}

#[test]
fn one_of_several_copies_is_shown_and_the_others_named() {
    let text = functions("alloc", 4, 6);
    let repo =
        Repo::new(&[("a/x.go", &text), ("b/x.go", &text), ("c/x.go", &text.replace("weight(3, 5)", "special()"))]);
    let pack = repo.sh("cx-pack a b c").stdout;
    assert_eq!(pack.matches("weight(0, 0)").count(), 1);
    assert!(pack.contains("Near-identical: b/x.go, c/x.go") && pack.contains("special()"), "{pack}");
    assert_eq!(repo.sh("cx-pack a b --json").column("path:view:copy_of"), ["a/x.go:file:", "b/x.go:path:a/x.go"]);
    assert_eq!(repo.sh("cx-pack a b --json --view file").column("view"), ["file", "file"]);
}

#[test]
fn the_closing_command_fetches_what_was_left_out() {
    let repo = Repo::new(&[("it's.go", &functions("a", 30, 10)), ("small.go", "package a\n")]);
    let pack = repo.sh("cx-pack . --view file --tokens 1000").stdout;
    assert!(pack.contains("## small.go (whole)") && !pack.contains("Step0"), "{pack}");
    assert_eq!(repo.sh(&format!("{} --json", pack.lines().last().unwrap())).column("path:view"), ["it's.go:file"]);
}

#[test]
fn ranges_are_exact_and_overlaps_merge() {
    let shop = Repo::shop();
    assert_eq!(
        shop.sh("cx-pack main.go:3-6 main.go:5-8 main.go:12-99 --json").column("start_line:end_line"),
        ["3:8", "12:14"]
    );
    shop.sh("cx-pack main.go:8-3").says(2, "write main.go:3-8");
    shop.sh("cx-pack main.go:50-60").says(2, "has no line 50");
    shop.sh("cx-pack nowhere.go").says(2, "no such file");
}

#[test]
fn each_view_can_be_asked_for() {
    let shop = Repo::shop();
    for (view, row) in
        [("file", "1:36:file"), ("symbol", "24:31:symbol"), ("signature", "25:25:signature"), ("path", "0:0:path")]
    {
        assert_eq!(
            shop.sh(&format!("cx-def Memory.Reserve | cx-pack --json --view {view}"))
                .column("start_line:end_line:view"),
            [row]
        );
    }
}

#[test]
fn a_pack_in_a_file_is_announced_by_its_offsets() {
    let shop = Repo::shop();
    let contents = shop.sh("cx-pack cart retry -o pack.md").found().stdout;
    let pack = std::fs::read_to_string(shop.path("pack.md")).unwrap();
    assert_eq!(pack, shop.sh("cx-pack cart retry").stdout);
    assert_eq!(contents.lines().count(), 3);
    for (range, title) in contents.lines().skip(1).map(|line| line.split_once('\t').unwrap()) {
        let line = |number: &str| pack.lines().nth(number.parse::<usize>().unwrap() - 1).unwrap();
        let (first, last) = range.split_once('-').unwrap();
        assert_eq!((line(first), line(last)), (format!("## {title}").as_str(), "```"));
    }
    shop.sh("cx-pack cart -o nowhere/pack.md").says(2, "cannot write");
}

#[test]
fn fences_and_escapes_cannot_break_out() {
    let pack = Repo::new(&[("a.md", "````\n\x1b[2J\n")]).sh("cx-pack a.md").stdout;
    assert!(pack.ends_with("`````markdown\n1\t````\n2\t\\x1b[2J\n`````\n"), "{pack}");
}

#[test]
fn a_long_pack_is_grouped_with_the_best_at_both_ends() {
    let repo = Repo::new(&[]);
    let files = [("a", "edit"), ("b", "test"), ("c", "caller"), ("d", "edit"), ("e", "test"), ("f", "pattern")];
    files.iter().for_each(|(name, _)| repo.write(format!("{name}.go"), functions(name, 10, 8)));
    let headings = |records: String| {
        let pack = repo.pipe(records, "cx-pack --tokens 30000").stdout;
        let titles = pack.lines().skip(1).filter(|line| line.starts_with('#'));
        Vec::from_iter(titles.map(|title| title.trim_start_matches(['#', ' ']).trim_end_matches(".go (whole)")))
            .join(",")
    };
    let records = files.map(|(name, purpose)| format!("{{\"path\":\"{name}.go\",\"purpose\":\"{purpose}\"}}\n"));
    assert_eq!(headings(records.concat()), "To edit,a,d,Callers,c,Patterns to follow,f,Tests,e,b");
    assert_eq!(headings(files.map(|(name, _)| format!("{name}.go\n")).concat()), "a,c,e,f,d,b");
}

#[test]
fn the_passages_of_a_search_come_before_the_rest_of_a_file() {
    let text =
        functions("a", 200, 10).replace("weight(150, 3)", "throttle(150, 3)").replace("weight(40, 3)", "throttle()");
    let repo = Repo::new(&[("a.go", &text)]);
    for format in ["json", "text"] {
        let pack = repo.sh(&format!(
            "cx-sem 'fix throttle' --format {format} | cx-refs --format {format} | cx-pack --tokens 2500"
        ));
        assert_eq!(pack.stdout.matches("throttle(").count(), 2, "{}", pack.stdout);
    }
}

#[test]
fn what_was_seen_is_left_out_until_it_changes() {
    let (text, ledger) = (functions("a", 6, 10), "--seen ../seen");
    let repo = Repo::new(&[("a.go", &text), ("b.go", &functions("b", 2, 3))]);
    assert_eq!(repo.sh(&format!("cx-pack a.go {ledger}")).stdout, repo.sh("cx-pack a.go").stdout);
    let second = repo.sh(&format!("cx-pack a.go b.go {ledger}")).stdout;
    assert!(
        second.contains("bTotal") && !second.contains("aTotal") && second.contains("unchanged\n1 file: a.go"),
        "{second}"
    );

    repo.write("a.go", text.replace("\taTotal += weight(3, 5)\n", "\tone()\n\ttwo()\n"));
    assert_eq!(repo.sh(&format!("cx-pack a.go {ledger} --json")).column("start_line:end_line:view"), ["45:52:excerpt"]);
    assert_eq!(repo.sh(&format!("cx-pack . {ledger} --json")).column("view"), ["path", "path"]);
}

#[test]
fn an_earlier_pack_serves_as_seen_and_stays_as_it_is() {
    let repo = Repo::new(&[("a.go", &functions("a", 4, 10))]);
    for format in ["", "--json"] {
        let first = repo.sh(&format!("cx-pack a.go:1-20 {format} | tee ../first")).stdout;
        assert_eq!(repo.sh("cx-pack a.go --seen ../first --json").column("start_line"), ["21"]);
        assert_eq!(std::fs::read_to_string(repo.outside("first")).unwrap(), first);
    }
    repo.sh("cx-pack a.go --seen a.go").says(2, "is not from cx-pack");
}
