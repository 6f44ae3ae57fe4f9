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
    assert_eq!(shop.sh("cx-sem reserve docs").column("path:line:role"), ["docs/stock.md:3:text"]);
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
