//! A file's language and area, from its root-relative path and its text.

use cx_language::Lang;
use cx_record::Area;
use cx_record::path::{folder_of, name_of, stem_of};

/// A notice that a file is generated stands in its first lines, after a licence at most.
const HEADER_BYTES: usize = 3000;

pub fn extension_of(path: &str) -> String {
    name_of(path).rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
}

pub fn lang_of(path: &str, text: &str) -> Lang {
    match extension_of(path).as_str() {
        "go" => Lang::Go,
        "rs" => Lang::Rust,
        "py" | "pyi" | "pyw" => Lang::Python,
        "java" => Lang::Java,
        // Qt's translation files share the extension.
        "ts" if text.starts_with("<?xml") => Lang::Xml,
        "ts" | "tsx" | "mts" | "cts" => Lang::TypeScript,
        "js" | "jsx" | "mjs" | "cjs" => Lang::JavaScript,
        "h" if has_cpp(text) => Lang::Cpp,
        "c" | "h" => Lang::C,
        "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" | "inl" | "ipp" | "tcc" => Lang::Cpp,
        "cs" => Lang::CSharp,
        "kt" | "kts" => Lang::Kotlin,
        "rb" | "rake" | "gemspec" => Lang::Ruby,
        "php" => Lang::Php,
        "swift" => Lang::Swift,
        "scala" | "sc" => Lang::Scala,
        "sh" | "bash" | "zsh" => Lang::Shell,
        "vue" => Lang::Vue,
        "svelte" => Lang::Svelte,
        "proto" => Lang::Proto,
        "sql" => Lang::Sql,
        "md" | "markdown" | "mdx" => Lang::Markdown,
        "yaml" | "yml" => Lang::Yaml,
        "toml" => Lang::Toml,
        "json" | "jsonc" | "json5" => Lang::Json,
        "xml" | "xsd" | "svg" => Lang::Xml,
        "html" | "htm" => Lang::Html,
        "css" | "scss" | "less" => Lang::Css,
        _ => interpreter_of(text).unwrap_or(Lang::Text),
    }
}

/// Whether a header has a line that only C++ allows.
fn has_cpp(text: &str) -> bool {
    text.lines().map(str::trim).any(|line| {
        let opens = |keyword: &str| {
            line.strip_prefix(keyword)
                .is_some_and(|rest| line.ends_with(['{', ';']) || rest.chars().all(|c| c.is_alphanumeric() || c == '_'))
        };
        let includes_cpp =
            line.strip_prefix("#include <").is_some_and(|rest| rest.ends_with('>') && !rest.contains('.'));
        ["namespace ", "class ", "enum class ", "using "].into_iter().any(opens)
            || ["template <", "template<"].iter().any(|start| line.starts_with(start))
            || matches!(line, "public:" | "protected:" | "private:")
            || line.starts_with("struct ") && (line.contains(" : ") && line.ends_with('{'))
            || includes_cpp
    })
}

fn interpreter_of(text: &str) -> Option<Lang> {
    let command = text.strip_prefix("#!")?.lines().next()?;
    command.split([' ', '/']).find_map(|word| match word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" => Some(Lang::Python),
        "node" => Some(Lang::JavaScript),
        "ruby" => Some(Lang::Ruby),
        "sh" | "bash" | "zsh" | "dash" => Some(Lang::Shell),
        _ => None,
    })
}

pub fn area_of(path: &str, lang: Lang, text: &str) -> Area {
    let folders = folder_of(path).to_ascii_lowercase();
    let in_folder = |names: &[&str]| folders.split('/').any(|folder| names.contains(&folder));
    // Below `src/main`, folders are the parts of a JVM package's name.
    let is_jvm_source = format!("/{folders}/").contains("/src/main/");
    if in_folder(&["vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "node_modules"])
        && !is_jvm_source
    {
        Area::Vendored
    } else if is_generated(path, lang, text) || in_folder(&["__generated__"]) {
        Area::Generated
    } else if is_test_file(path, lang, text) || folders.split('/').any(is_test_folder) && !is_jvm_source {
        Area::Test
    } else if is_doc(path, lang) {
        Area::Doc
    } else if is_config(path, lang) {
        Area::Config
    } else {
        Area::Source
    }
}

pub fn is_test_word(word: &str) -> bool {
    matches!(
        word,
        "fake" | "fakes" | "mock" | "mocks" | "stub" | "stubs" | "dummy" | "fixture" | "fixtures" | "harness"
    ) || word.starts_with("test") && !word.starts_with("testi")
        || word == "testing"
}

/// Whether the path only suggests a test's helper, which may as well be part of the product.
pub fn is_doubtful(path: &str, area: Area) -> bool {
    let (stem, folder) = (stem_of(path), name_of(folder_of(path)));
    let is_suggested = crate::words::identifiers(stem).flat_map(crate::words::parts).any(|part| is_test_word(&part));
    let is_plain_test =
        crate::twins::subject(path) != stem || folder_of(path).to_ascii_lowercase().split('/').any(is_test_folder);
    match area {
        Area::Source => is_suggested || is_test_word(folder) && !path.contains("src/main/"),
        Area::Test => {
            !is_plain_test && (is_suggested || is_test_word(folder)) && !matches!(stem, "test" | "tests" | "conftest")
        }
        _ => false,
    }
}

fn is_test_folder(folder: &str) -> bool {
    const NAMES: &str = "test tests __tests__ spec testdata test-data test_data testutil testutils fixtures \
        __fixtures__ __mocks__ mocks __snapshots__ e2e benches testfixtures";
    NAMES.split(' ').any(|name| name == folder) || folder.ends_with(".tests") || folder.ends_with("-tests")
}

fn is_test_file(path: &str, lang: Lang, text: &str) -> bool {
    let stem = stem_of(path);
    let lower = stem.to_ascii_lowercase();
    let by_language = match lang {
        Lang::Go => {
            let head = &text[..text.floor_char_boundary(HEADER_BYTES)];
            let package = name_of(folder_of(path));
            let imports_testing = head.contains("\t\"testing\"") || head.contains("import \"testing\"");
            imports_testing || ["testing", "fake", "mock"].contains(&package) || lower.starts_with("mock_")
        }
        Lang::Java | Lang::Kotlin | Lang::Scala | Lang::CSharp | Lang::Swift | Lang::Php => {
            !path.contains("src/main/") && (stem.ends_with("Test") || stem.ends_with("Tests"))
        }
        Lang::Python => lower.starts_with("test_") || ["conftest", "tests"].contains(&lower.as_str()),
        Lang::Rust => ["tests", "test"].contains(&lower.as_str()),
        Lang::Ruby => lower.ends_with("_spec"),
        _ => false,
    };
    let endings = ["_test", "_tests", "_unittest", "_benchmark", "_mock", ".test", ".spec", ".test-d", ".bench"];
    by_language || endings.iter().any(|ending| lower.ends_with(ending))
}

fn is_generated(path: &str, lang: Lang, text: &str) -> bool {
    const LOCK_FILES: [&str; 5] =
        ["go.sum", "go.work.sum", "package-lock.json", "pnpm-lock.yaml", "npm-shrinkwrap.json"];
    const BUILD_WRAPPERS: [&str; 4] = ["gradlew", "gradlew.bat", "mvnw", "mvnw.cmd"];
    const ENDINGS: [&str; 10] =
        [".lock", ".min.js", ".min.css", ".js.map", ".css.map", ".ts.map", ".pb.go", "_pb2.py", ".pb.cc", ".pb.h"];
    let name = name_of(path).to_ascii_lowercase();
    let is_minified = matches!(lang, Lang::JavaScript | Lang::Css | Lang::Json)
        && text.len() > 2000 + 300 * memchr::memchr_iter(b'\n', text.as_bytes()).count();
    LOCK_FILES.contains(&name.as_str())
        || BUILD_WRAPPERS.contains(&name.as_str())
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name.starts_with("zz_generated")
        || is_minified
        || has_generator_notice(text)
}

/// Looks only at the comments that open a file: a generator's own source quotes the notice further down.
fn has_generator_notice(text: &str) -> bool {
    let head = text[..text.floor_char_boundary(HEADER_BYTES)].to_ascii_lowercase();
    let mut comments = String::new();
    let mut in_block = false;
    for line in head.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let opens = line.starts_with("/*") || line.starts_with("<!--");
        if !(in_block || opens || ["//", "#", "--", ";", "package ", "<?"].iter().any(|mark| line.starts_with(mark))) {
            break;
        }
        in_block = (in_block || opens) && !line.contains("*/") && !line.contains("-->");
        comments.push_str(line);
        comments.push(' ');
    }
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| comments.contains(phrase));
    says(&["@generated", "<auto-generated", "code generated by", "file is generated by", "file was generated by"])
        || says(&["generated"]) && says(&["do not edit", "don't edit", "do not modify"])
}

pub fn is_changelog(path: &str) -> bool {
    let name = stem_of(path).to_ascii_lowercase();
    name.starts_with("changelog")
        || ["changes", "history", "news", "release-notes", "releases"].contains(&name.as_str())
}

fn is_doc(path: &str, lang: Lang) -> bool {
    const NAMES: [&str; 8] = ["readme", "license", "licence", "copying", "notice", "changelog", "changes", "authors"];
    let (name, extension) = (name_of(path).to_ascii_lowercase(), extension_of(path));
    let is_build_file = name.starts_with("requirements") || name == "cmakelists.txt";
    lang == Lang::Markdown
        || ["rst", "txt", "adoc", "rdoc", "org", "tex", "pod", "po", "pot"].contains(&extension.as_str())
            && !is_build_file
        || lang == Lang::Text && NAMES.iter().any(|start| name.starts_with(start))
        || matches!(lang, Lang::Text | Lang::Html | Lang::Xml)
            && folder_of(path).split('/').any(|folder| ["doc", "docs", "man"].contains(&folder))
}

pub fn is_config(path: &str, lang: Lang) -> bool {
    const EXTENSIONS: &str = "ini cfg conf config properties env tfstate mod work mk bazel bzl gradle cmake txt csv tsv \
        csproj sln tfvars";
    const NAMES: &str = "makefile dockerfile build workspace owners owners_aliases codeowners gemfile procfile";
    let (extension, stem) = (extension_of(path), stem_of(path).to_ascii_lowercase());
    matches!(lang, Lang::Yaml | Lang::Toml | Lang::Json | Lang::Xml)
        || lang == Lang::Text
            && (stem.starts_with('.')
                || EXTENSIONS.split(' ').any(|known| known == extension)
                || NAMES.split(' ').any(|known| known == stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas() {
        for (path, text, area) in [
            ("build/target/env.go", "package env", Area::Source),
            ("pkg/a_test.go", "package a", Area::Test),
            ("pkg/helpers.go", "package a\nimport (\n\t\"testing\"\n)", Area::Test),
            ("src/main/java/x/test/Runner.java", "", Area::Source),
            ("src/test/java/x/Helper.java", "", Area::Test),
            ("vendor/x/a_test.go", "", Area::Vendored),
            ("a.go", "/*\nLicence\n*/\n\n// Code generated by x. DO NOT EDIT.\npackage a", Area::Generated),
            ("gen.go", "package gen\nconst h = `\n// Code generated by x. DO NOT EDIT.`", Area::Source),
            ("app.js", &"x=1;".repeat(900), Area::Generated),
            ("Cargo.lock", "", Area::Generated),
            ("docs/guide.md", "", Area::Doc),
            (".github/ci.yml", "", Area::Config),
            ("requirements.txt", "", Area::Config),
        ] {
            assert_eq!(area_of(path, lang_of(path, text), text), area, "{path}");
        }
    }

    #[test]
    fn languages_come_from_any_case_of_extension_or_the_interpreter() {
        assert_eq!(lang_of("MAIN.PY", ""), Lang::Python);
        assert_eq!(lang_of("bin/tool", "#!/usr/bin/env python3.11\n"), Lang::Python);
        assert_eq!(lang_of("a.h", "namespace a {\n}"), Lang::Cpp);
        assert_eq!(lang_of("a.h", "/* a\nclass of things */\nint a;"), Lang::C);
        assert_eq!(lang_of("notes", "hello"), Lang::Text);
    }
}
