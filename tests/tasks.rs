//! How `cx-gather` reads a task: what it names, its parts, and the noise around them.

use crate::repo::Repo;

/// A project of these files, with enough else that it does not all fit a pack.
fn project(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new(files);
    repo.write("zoo/animals.txt", "aardvark zebra\n".repeat(20_000));
    repo
}

fn has(rows: &[String], wanted: &str) -> bool {
    rows.iter().any(|row| row == wanted)
}

/// Many files that have the words of a task, and that would crowd out the rest.
fn add_decoys(repo: &Repo, words: &str) {
    for nth in 0..40 {
        repo.write(format!("decoy/invoice{nth}.py"), format!("def invoice_total{nth}():\n    \"\"\"{words}\"\"\"\n"));
    }
}

#[test]
fn what_a_task_names_is_listed_and_what_is_missing_is_said() {
    let repo = project(&[("a/b.py", "class RateBook:\n    pass\n"), ("c/d.py", "x = 1\n"), ("e/f/g.py", "y = 2\n")]);
    add_decoys(&repo, "the invoice total is rounded");
    let task = "The invoice total is rounded. See `RateBook`, GhostLedger, c/d.py, c/gone.py and the folder e/f/.";
    let run = repo.pipe(task, "cx-gather -").says(0, "not in the workspace: c/gone.py, GhostLedger");
    for path in ["a/b.py", "c/d.py", "e/f/g.py"] {
        assert!(has(&run.column("path"), path), "{path}");
    }
}

#[test]
fn the_calls_between_two_named_functions_are_listed() {
    let repo = project(&[
        ("a.py", "from b import step\n\ndef take_order():\n    step()\n"),
        ("b.py", "from c import ship_parcel\n\ndef step():\n    ship_parcel()\n"),
        ("c.py", "def ship_parcel():\n    pass\n"),
    ]);
    add_decoys(&repo, "take order ship parcel");
    let rows = repo.sh("cx-gather 'Make take_order pass a note to ship_parcel'").column("path:name:why");
    assert!(has(&rows, "b.py:step:leads from take_order to ship_parcel"), "{rows:?}");
}

#[test]
fn each_part_of_a_question_gets_a_file() {
    let repo =
        project(&[("queue.py", "def retry_refund():\n    pass\n"), ("pdf.py", "def render_barcode():\n    pass\n")]);
    add_decoys(&repo, "invoice total rounding of the cents in a line of an order for a customer");
    let task = "Which code holds the invoice total rounding of the cents in a line of an order for a customer, \
        the queue that retries a refund, and the barcode renderer for a PDF?";
    let paths = repo.pipe(task, "cx-gather - --limit 8").column("path");
    assert!(has(&paths, "queue.py") && has(&paths, "pdf.py"), "{paths:?}");
}

#[test]
fn a_new_field_gets_the_places_that_list_the_other_fields() {
    let repo = project(&[
        ("book.py", "class Book:\n    isbn: str\n    pageCount: int\n"),
        ("db/001.sql", "CREATE TABLE books (isbn text, page_count int);\n"),
        ("web/book.html", "<input name=\"isbn\"><input name=\"page-count\">{{ book.pageCount }}\n"),
        ("ui/genre_field.py", "class GenreField:\n    def add_field(self, field, genre):\n        pass\n"),
    ]);
    let mut paths = repo.sh("cx-gather 'Add a genre field to Book' --limit 3 --format paths").stdout;
    paths = paths.strip_prefix("book.py\n").unwrap().to_owned();
    assert!(paths.contains("db/001.sql") && paths.contains("web/book.html"), "{paths}");
}

#[test]
fn a_translated_message_leads_to_the_code_that_raises_it_and_to_one_language() {
    let repo = project(&[("cart.js", "function take() {\n  throw new Error('[[error:e417]]');\n}\n")]);
    for language in ["de", "en", "es", "fr", "it"] {
        repo.write(
            format!("language/{language}/error.json"),
            "{\n  \"e417\": \"Only %1 items are left in stock\"\n}\n",
        );
    }
    let rows = repo.sh("cx-gather 'Fix the wrong \"Only 0 items are left in stock\"'").column("path:line");
    assert!(has(&rows, "cart.js:2"), "{rows:?}");
    let translations = rows.iter().filter_map(|row| row.strip_prefix("language/")).map(|row| &row[..2]);
    assert_eq!(std::collections::BTreeSet::from_iter(translations).len(), 1, "{rows:?}");
}

#[test]
fn the_error_at_the_end_of_a_long_log_is_found_and_the_cut_is_said() {
    let word = |nth: usize| String::from_iter([nth / 26, nth % 26].map(|letter| (b'a' + letter as u8) as char)) + "q";
    let words = String::from_iter((0..400).map(|nth| word(nth) + " "));
    let repo = project(&[
        ("words.txt", &words),
        ("retry.py", "def stop():\n    raise Exception('gave up retrying, max attempts reached')\n"),
    ]);
    let log = String::from_iter((0..400).map(|nth| format!("INFO {} {nth:08x}a1\n", word(nth))));
    let run = repo.pipe(log + "ERROR gave up retrying, max attempts reached\n", "cx-gather - --limit 2");
    assert!(has(&run.says(0, "not searched for").says(0, "task: fix").column("path"), "retry.py"));
}

#[test]
fn lock_files_and_licences_are_left_out() {
    let text = "permission granted warranty\n";
    let repo =
        project(&[("LICENSE", text), ("yarn.lock", text), ("grant.py", "def grant_permission(warranty):\n    pass\n")]);
    assert_eq!(repo.sh("cx-gather 'fix permission granted without warranty' --format paths").stdout, "grant.py\n");
}

#[test]
fn a_renamed_name_may_end_in_a_mark_or_look_like_a_file() {
    let repo = project(&[
        (
            "user.rb",
            "class User\n  def admin?\n  end\n\n  def admin\n  end\n\n  def check\n    admin\n    admin?\n  end\nend\n",
        ),
        ("r.py", "class Reply:\n    def json(self):\n        pass\n\nReply().json()\n"),
    ]);
    for (task, uses) in [("Please rename admin? to staff?", ["user.rb:10"]), ("rename Reply.json to parse", ["r.py:5"])]
    {
        assert_eq!(repo.sh(&format!("cx-gather '{task}' --role call")).column("path:line"), uses, "{task}");
    }
}

#[test]
fn a_review_has_the_callers_that_the_change_broke_and_says_when_git_fails() {
    let repo =
        Repo::plain(&[("tax.py", "def vat(x):\n    return x\n"), ("cart.py", "from tax import vat\n\nvat(1)\n")]);
    repo.commit();
    let run = repo.sh("rm tax.py; cx-gather 'review my change'").says(0, "the change deletes tax.py");
    assert!(has(&run.column("path:line:purpose"), "cart.py:3:edit"));
    repo.sh("echo junk > .git/index; cx-gather 'review my change'").says(2, "git");
}

#[test]
fn the_best_function_is_packed_even_if_it_takes_most_of_the_budget() {
    let steps = String::from_iter((0..120).map(|nth| format!("    total += price{nth}\n")));
    let repo = project(&[("bill.py", &format!("def settle_bill():\n{steps}    return last_line\n"))]);
    add_decoys(&repo, "settle the bill");
    assert!(repo.sh("cx-gather 'fix settle_bill' | cx-pack --tokens 2000").stdout.contains("return last_line"));
}

#[test]
fn text_has_a_line_for_each_file_and_one_notice() {
    let repo = project(&[("a.py", "def round_total():\n    pass\n\ndef round_tax():\n    pass\n")]);
    let text = repo.sh("cx-gather -p 'fix round_total and round_tax for GhostLedger' 2>&1").stdout;
    let rows: Vec<_> = text.lines().filter(|line| line.starts_with("a.py")).collect();
    assert!(rows.len() == 1 && rows[0].contains("round_total") && rows[0].contains("round_tax"), "{text}");
    assert_eq!(text.matches("GhostLedger").count(), 1, "{text}");
}

#[test]
fn a_long_list_of_all_uses_has_a_line_for_each_file_and_pipes_whole() {
    let repo = Repo::new(&[("a.py", &format!("def vat():\n    pass\n{}", "vat()\n".repeat(70)))]);
    assert_eq!(repo.sh("cx-refs -p --all vat").stdout.lines().count(), 1);
    assert_eq!(repo.sh("cx-refs -p --all vat --limit 0").stdout.lines().count(), 71);
    assert_eq!(
        repo.sh("cx-refs -p --all vat | cx-pack --json").stdout,
        repo.sh("cx-refs --all vat | cx-pack --json").stdout
    );
}

#[test]
fn a_first_commit_ties_no_files_together() {
    let repo =
        Repo::plain(&[("shop/a.py", "bus.emit('order.paid')\n"), ("worker/b.ts", "bus.on('order.paid', ship);\n")]);
    (0..9).for_each(|nth| repo.write(format!("shop/p{nth}.py"), "x = 1\n"));
    repo.commit();
    let rows = repo.sh("cx-related shop/a.py").column("path:relation");
    assert!(rows[0] == "worker/b.ts:mention" && rows.iter().all(|row| !row.ends_with("cochange")), "{rows:?}");
}
