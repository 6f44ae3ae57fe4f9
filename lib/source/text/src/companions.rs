//! Files that belong together by name: a source, its header and its tests.

use cx_language::conventions::files;
use cx_record::path::{folder_of, stem_of};

/// The part of a path that names what is in the file: `cart` for `cart/index.ts`.
pub fn topic(path: &str) -> &str {
    let stem = stem_of(path);
    if (files::INDEX_STEMS.contains(&stem) || files::ENTRY_STEMS.contains(&stem)) && path.contains('/') {
        return folder_of(path).rsplit('/').find(|folder| *folder != "src").unwrap_or("src");
    }
    stem
}

/// The file's stem without the mark of a test: `parser` for `test_parser.py`.
pub fn subject(path: &str) -> &str {
    let stem = stem_of(path);
    let without_ending = files::COMPANION_ENDINGS.iter().find_map(|ending| stem.strip_suffix(ending));
    let bare = without_ending.or_else(|| stem.strip_prefix(files::COMPANION_START));
    bare.filter(|bare| !bare.is_empty()).unwrap_or(stem)
}

/// The folders and the subject that companions share, even where tests or headers have a tree of their own.
pub fn key(path: &str) -> (Vec<&str>, &str) {
    let folders = folder_of(path)
        .split('/')
        .filter(|folder| !folder.is_empty() && !files::LAYOUT_FOLDERS.contains(folder))
        .map(|folder| folder.strip_suffix(files::TEST_PROJECT_ENDING).unwrap_or(folder));
    (folders.collect(), subject(path))
}

/// Whether a file only declares what another defines.
pub fn is_header(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    path.ends_with(files::HEADER_ENDING) || files::HEADER_EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn companions_share_a_key() {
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
