//! Needs `CX_FUZZ_IN` to name an indexed folder, such as a copy of `fixtures/shop`.
#![no_main]

use cx_navigate::{Target, definitions};
use cx_note::Notes;
use cx_store::{Index, Manifest, Selection};
use cx_workspace::Workspace;

libfuzzer_sys::fuzz_target!(|operand: &str| {
    let folder = std::fs::canonicalize(std::env::var_os("CX_FUZZ_IN").unwrap()).unwrap();
    let workspace = Workspace::at(&folder, &folder);
    let home = workspace.indexed_homes()[0];
    let index = Index::open(&workspace, home, Manifest::read(&home.data_folder()).unwrap().unwrap()).unwrap();
    // Any other path is the machine's, not the test's.
    if !operand.starts_with('/') && !operand.contains("..") && let Ok(target) = Target::parse(&index, operand) {
        definitions(&index, &[target], &Selection::default(), &mut Notes::default());
    }
});
