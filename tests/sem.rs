use crate::repo::Repo;

#[test]
fn it_points_at_the_definition_and_says_that_the_model_is_missing() {
    let shop = Repo::shop();
    for (query, first) in [
        ("exponential backoff", "retry/retry.go:Do"),
        ("customer payment", "cart/cart.go:Checkout"),
        ("NewMemory", "store/store.go:NewMemory"),
        ("gross with tax", "tools/invoice.py:gross"),
    ] {
        assert_eq!(
            shop.sh(&format!("cx-sem '{query}'")).says(0, "`cx-index` downloads it").column("path:name")[0],
            first
        );
    }
}

#[test]
fn there_is_one_record_a_file_and_source_leads() {
    let paths = Repo::shop().sh("cx-sem 'reserve stock'").column("path");
    assert_eq!(paths[0], "store/store.go");
    assert_eq!(paths.iter().collect::<std::collections::HashSet<_>>().len(), paths.len());
}

#[test]
fn paths_and_filters_narrow_it() {
    let shop = Repo::shop();
    assert_eq!(shop.sh("cx-sem reserve docs").column("path:line:role"), ["docs/stock.md:1:definition"]);
    assert_eq!(shop.sh("cx-sem reserve --area test").column("path"), ["store/store_test.go"]);
    assert_eq!(shop.sh("cx-sem reserve --kind interface store").column("name"), ["Store"]);
    shop.sh("cx-sem reserve --limit 1").says(0, "1 of ");
    shop.sh("cx-sem reserve --lang java").says(1, "all removed by --lang");
}

#[test]
fn an_acronym_finds_the_code_that_spells_it_out() {
    let repo = Repo::new(&[
        ("dynamic_resource_allocation/claims.go", "package claims\nfunc Bind() {}\n"),
        ("ports/claims.go", "package claims\nfunc Bind() {}\n"),
    ]);
    assert_eq!(repo.sh("cx-sem 'DRA bind'").column("path")[0], "dynamic_resource_allocation/claims.go");
}

#[test]
fn nothing_in_a_query_is_syntax() {
    let shop = Repo::shop();
    for query in [
        "Checkout(",
        "cart:Checkout",
        "NOT checkout",
        "\"checkout",
        "panic: at cart.(*Cart).Checkout\n\tcart.go:22 +0x1d",
    ] {
        assert_eq!(shop.sh(&format!("cx-sem '{query}'")).column("path")[0], "cart/cart.go", "{query}");
    }
    shop.sh("cx-sem 'C++ ('").says(1, "try other words");
    shop.sh("cx-sem ' '").says(2, "the query is empty");
}

const THROTTLE: &str = "// Throttle delays a request until the bucket of its client has a token again.
func Throttle(client string, buckets map[string]*Bucket, clock Clock) error {
	bucket, known := buckets[client]
	if !known {
		return fmt.Errorf(\"no bucket was registered for client %s in region %s\", client, region())
	}
	for bucket.tokens < 1 {
		clock.Sleep(bucket.interval)
		bucket.refill(clock.Now())
	}
	bucket.tokens--
	return nil
}
";

fn go_file(code: &str) -> String {
    format!("package p\n\nfunc first() {{}}\n\n{code}")
}

#[test]
fn copies_share_a_record_that_passes_on_their_paths() {
    let code = go_file(THROTTLE);
    let other = "package p\n// Quota counts each request of a client.\nfunc Quota() {}\n";
    let repo = Repo::new(&[("v1/a.go", &code), ("v1beta1/a.go", &code), ("vendor/x/a.go", &code), ("quota.go", other)]);
    let query = "cx-sem 'throttle client request' --limit 2";
    assert_eq!(repo.sh(query).column("path:copies"), ["v1/a.go:v1beta1/a.go:6\nvendor/x/a.go:6", "quota.go:"]);
    assert_eq!(repo.sh(&format!("{query} --format paths")).stdout, "v1/a.go\nv1beta1/a.go\nvendor/x/a.go\nquota.go\n");
    assert!(repo.sh(&format!("{query} -p")).stdout.contains("# copies: v1beta1/a.go:6, vendor/x/a.go:6"));
    assert!(repo.sh(&format!("{query} | cx-refs | cx-pack")).stdout.contains("vendor/x/a.go"));
}

#[test]
fn small_namesakes_are_no_copies() {
    let repo = Repo::new(&[
        ("a.go", "package a\nfunc Flush() {}\nfunc Open(path string) {}\n"),
        ("b.go", "package b\nfunc Flush() {}\nfunc Dial(host string) {}\n"),
    ]);
    assert_eq!(repo.sh("cx-sem Flush").column("path:copies"), ["a.go:", "b.go:"]);
}

#[test]
fn tests_examples_and_doubles_sink_unless_asked_for() {
    let file = |name: &str| format!("package p\n// {name} renews a lease.\nfunc {name}() {{}}\n");
    let files =
        [("a/lease_test.go", "One"), ("b/fake_lease.go", "Two"), ("examples/lease.go", "Six"), ("z/lease.go", "Ten")];
    let repo = Repo::new(&[]);
    files.iter().for_each(|(path, name)| repo.write(path, file(name)));
    for (query, first) in [
        ("renew a lease", "z/lease.go"),
        ("tests for renewing a lease", "a/lease_test.go"),
        ("fake lease renewal", "b/fake_lease.go"),
        ("example of renewing a lease", "examples/lease.go"),
    ] {
        assert_eq!(repo.sh(&format!("cx-sem '{query}'")).column("path")[0], first, "{query}");
    }
}

#[test]
fn a_short_message_is_found_by_its_fixed_words() {
    let thrower = "class Reader { void next(int n) { throw new Stop(\"not found: limit=\" + n); } }";
    let decoy =
        "/** Sets the limit on what is found, or not found. */\nclass Quota { int limit; void limitFound() {} }";
    let repo = Repo::new(&[("Reader.java", thrower), ("Quota.java", decoy), ("gradlew", "not found: limit")]);
    assert_eq!(repo.sh("cx-sem 'not found: limit=5'").column("path:name")[0], "Reader.java:next");
    assert_eq!(repo.pipe("not found: limit=5\n", "cx-sem -").column("path")[0], "Reader.java");
    assert_eq!(repo.sh("cx-grep limit gradlew").column("area"), ["generated"]);
}

#[test]
fn a_trace_or_a_message_leads_to_its_definition() {
    let decoy =
        "package p\n// Register a bucket for a client in a region.\nfunc RegisterClientBucket(region string) {}\n";
    let repo = Repo::new(&[("pkg/net/a.go", &go_file(THROTTLE)), ("client/bucket.go", decoy)]);
    for query in [
        "no bucket was registered for client web-7 in region eu",
        "panic: client bucket is nil\n\t/home/ci/src/shop/pkg/net/a.go:12 +0x1d",
    ] {
        assert_eq!(repo.sh(&format!("cx-sem '{query}'")).column("path:name")[0], "pkg/net/a.go:Throttle", "{query}");
    }
}

#[test]
fn abbreviations_are_learnt_from_the_code() {
    let repo = Repo::new(&[
        ("a.go", "package p\nfunc Run(ctx context.Context, cfg Config) {}\n"),
        ("b.go", "package p\nfunc Stop() { ctx.Cancel() }\n"),
        ("c.go", "package p\nfunc Load() Config {}\n"),
    ]);
    assert!(repo.sh("cx-sem context").column("path").contains(&"b.go".to_owned()));
    assert!(repo.sh("cx-sem cfg").column("path").contains(&"c.go".to_owned()));
}

#[test]
fn per_file_gives_further_definitions() {
    let repo = Repo::new(&[("a.py", "def open_door():\n    pass\ndef paint():\n    pass\ndef door():\n    pass\n")]);
    assert_eq!(repo.sh("cx-sem 'the door'").column("name"), ["door"]);
    assert_eq!(repo.sh("cx-sem 'the door' --per-file 2").column("name"), ["door", "open_door"]);
}

#[test]
fn a_test_inside_a_source_file_is_found_by_area() {
    let repo = Repo::new(&[("a.rs", "pub fn parse() {}\n#[test]\nfn parse_works() {}\n")]);
    assert_eq!(repo.sh("cx-sem parse --area test").column("name"), ["parse_works"]);
}

#[test]
fn explain_lists_the_parts_of_the_mode() {
    let shop = Repo::shop();
    let keyword = shop.sh("cx-sem 'reserve stock' --mode keyword --explain");
    assert!(keyword.column("explain")[0].contains("words=") && !keyword.stderr.contains("model"));
    assert!(keyword.column("explain").iter().any(|parts| parts.contains("test=-")));
    assert!(shop.sh("cx-sem reserve").records()[0].get("explain").is_none());
    shop.sh("cx-sem reserve --mode semantic").says(2, "needs the model; `cx-index` downloads it");
}

#[test]
fn a_query_about_something_else_is_told_so() {
    let shop = Repo::shop();
    let weak = shop.sh("cx-sem 'volcano lava eruption stock'").says(0, "the matches are weak: no file has volcano");
    assert!(weak.records()[0]["score"].as_f64().unwrap() < 0.5);
    assert!(!shop.sh("cx-sem 'fix reserve'").stderr.contains("weak"));
}

#[test]
fn like_finds_the_similar_definition_and_not_itself() {
    let similar = THROTTLE.replace("Throttle", "Pace").replace("client", "host");
    let unlike = "package p\nfunc Print(client string) { fmt.Println(client) }\n";
    let repo = Repo::new(&[("a.go", &go_file(THROTTLE)), ("x/b.go", &go_file(&similar)), ("y/c.go", unlike)]);
    for target in ["a.go:9", "Throttle"] {
        let names = repo.sh(&format!("cx-sem --like {target}")).column("name");
        assert!(names[0] == "Pace" && !names.contains(&"Throttle".to_owned()), "{names:?}");
    }
    assert_eq!(repo.sh("cx-sem --like a.go:9 y").says(0, "weak").column("name"), ["Print"]);
    repo.sh("cx-sem --like a.go:99").says(2, "has no line 99");
    repo.sh("cx-sem --like Missing").says(2, "give --like the PATH:LINE of a definition");
}

#[test]
fn a_constant_in_a_long_table_is_found_by_its_name_and_by_its_words() {
    let register = |nth| format!("#define DMA_CH{nth}_{}_BITS {nth}\n", if nth == 321 { "ABORT" } else { "COUNT" });
    let repo = Repo::new(&[("regs.h", &String::from_iter((0..600).map(register))), ("dma.c", "int dma_bits;\n")]);
    for query in ["DMA_CH321_ABORT_BITS", "'abort a dma'"] {
        assert_eq!(repo.sh(&format!("cx-sem {query} --limit 1")).column("name"), ["DMA_CH321_ABORT_BITS"]);
    }
}
