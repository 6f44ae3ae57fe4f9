//! Files that belong together by name: a source, its header and its tests.

use cx_record::path::{folder_of, name_of, stem_of};

const TEST_ENDINGS: [&str; 13] = [
    "_internal_test",
    "_test",
    "_tests",
    "_unittest",
    "_spec",
    ".test",
    ".spec",
    ".test-d",
    "-test",
    "Tests",
    "Test",
    "Spec",
    ".d",
];
/// Folders that tell what kind of file is in them, not what it is about.
const LAYOUT_FOLDERS: [&str; 12] =
    ["src", "lib", "main", "include", "test", "tests", "__tests__", "spec", "unit", "java", "kotlin", "scala"];

/// The part of a path that names what is in the file.
pub fn topic(path: &str) -> &str {
    match stem_of(path) {
        "index" | "mod" | "__init__" | "init" | "lib" | "main" if path.contains('/') => {
            folder_of(path).rsplit('/').find(|folder| *folder != "src").unwrap_or("src")
        }
        stem => stem,
    }
}

/// The file's stem without the mark of a test: `parser` for `test_parser.py`.
pub fn subject(path: &str) -> &str {
    let stem = stem_of(path);
    let bare = TEST_ENDINGS.iter().find_map(|ending| stem.strip_suffix(ending)).or_else(|| stem.strip_prefix("test_"));
    bare.filter(|bare| !bare.is_empty()).unwrap_or(stem)
}

/// The same for twins, also where tests or headers have a tree of their own.
pub fn key(path: &str) -> (Vec<&str>, &str) {
    let folders = folder_of(path).split('/').filter(|folder| !folder.is_empty() && !LAYOUT_FOLDERS.contains(folder));
    let unmarked = folders.map(|folder| name_of(folder).strip_suffix(".Tests").unwrap_or(folder));
    (unmarked.collect(), subject(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_share_a_key() {
        for (one, other) in [
            ("pkg/cart.go", "pkg/cart_test.go"),
            ("a/src/main/java/x/Cart.java", "a/src/test/java/x/CartTest.java"),
            ("web/src/cart.ts", "web/src/__tests__/cart.spec.ts"),
            ("src/cart.c", "include/cart.h"),
            ("Shop/Cart.cs", "Shop.Tests/CartTests.cs"),
            ("cart.py", "tests/test_cart.py"),
        ] {
            assert_eq!(key(one), key(other));
        }
        assert_ne!(key("v1/cart.go"), key("v2/cart.go"));
    }
}
