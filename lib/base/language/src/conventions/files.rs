//! What the names of files and folders tell. Extensions are in lower case, without the dot.

use crate::word::{WordList, Words};

/// The files that make their folder a project.
pub const MANIFESTS: WordList = WordList(
    "go.mod Cargo.toml package.json pom.xml build.gradle build.gradle.kts build.sbt pyproject.toml setup.py \
    composer.json Package.swift CMakeLists.txt",
);
/// The files that describe their folder, the most deliberate first.
pub const FOLDER_DESCRIPTIONS: WordList = WordList(
    "doc.go package-info.java lib.rs mod.rs __init__.py Cargo.toml package.json pyproject.toml pom.xml README main.rs \
    index.ts",
);
/// The stems of files that an import reaches by the name of their folder.
pub const INDEX_STEMS: Words = &["index", "mod", "__init__"];
/// Further stems that say nothing of what is in a file.
pub const ENTRY_STEMS: Words = &["init", "lib", "main"];
/// The stems of files whose child modules stand beside them, rather than in a folder of their name.
pub const PARENT_STEMS: Words = &["mod", "lib", "main"];
/// What an import may have after the name of a module.
pub const IMPORT_ENDINGS: Words = &["js", "ts", "mjs", "vue", "index"];
/// TypeScript imports `./a.js` for `a.ts`.
pub const COMPILED_ENDING: &str = ".js";
/// Folders that tell what kind of file is in them, not what it is about.
pub const LAYOUT_FOLDERS: Words =
    &["src", "lib", "main", "include", "test", "tests", "__tests__", "spec", "unit", "java", "kotlin", "scala"];
/// Below this, folders are the parts of a package's name, and say nothing of what a file is for.
pub const PACKAGE_ROOT: &str = "src/main/";

pub const VENDOR_FOLDERS: Words =
    &["vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "node_modules"];
/// Where the libraries of a machine are installed, as a log shows it.
pub const INSTALLED_FOLDERS: WordList = WordList(
    "/site-packages/ /dist-packages/ /lib/python /node_modules/ /.cargo/ /rustc/ /pkg/mod/ /local/go/ /lib/go /gems/ \
    /lib/ruby/ /usr/include/",
);

pub const TEST_FOLDERS: WordList = WordList(
    "test tests __tests__ spec testdata test-data test_data testutil testutils fixtures __fixtures__ __mocks__ mocks \
    __snapshots__ e2e benches testfixtures",
);
/// The endings of a stem, in lower case, that make any file a test.
pub const TEST_ENDINGS: Words =
    &["_test", "_tests", "_unittest", "_benchmark", "_mock", ".test", ".spec", ".test-d", ".bench"];
/// Stems that are sure to be a test's, though they name nothing that is tested.
pub const TEST_STEMS: Words = &["test", "tests", "conftest"];
/// What a test or a file of declarations adds to the stem of its source. The first that fits counts.
pub const COMPANION_ENDINGS: Words = &[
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
pub const COMPANION_START: &str = "test_";
/// What a project of tests adds to the name of the folder that it tests.
pub const TEST_PROJECT_ENDING: &str = ".Tests";

/// Files that only declare what another defines.
pub const HEADER_EXTENSIONS: Words = &["h", "hh", "hpp", "hxx", "pyi"];
pub const HEADER_ENDING: &str = ".d.ts";
/// Those of them that a label calls a header.
pub const C_HEADER_ENDINGS: Words = &[".h", ".hpp"];
/// The first letters of the extensions of C and C++ files that others include.
pub const INCLUDED_INITIALS: &[char] = &['h', 'i', 't'];

pub const CHECKSUM_FILES: Words = &["go.sum", "go.work.sum"];
/// Further lock files, and the wrappers of build tools.
pub const GENERATED_NAMES: WordList =
    WordList("package-lock.json pnpm-lock.yaml npm-shrinkwrap.json gradlew gradlew.bat mvnw mvnw.cmd");
pub const GENERATED_ENDINGS: Words =
    &[".lock", ".min.js", ".min.css", ".js.map", ".css.map", ".ts.map", ".pb.go", "_pb2.py", ".pb.cc", ".pb.h"];
pub const GENERATED_START: &str = "zz_generated";

pub const DOC_EXTENSIONS: Words = &["rst", "txt", "adoc", "rdoc", "org", "tex", "pod", "po", "pot"];
/// Those of a changelog or a README.
pub const PROSE_EXTENSIONS: Words = &["", "md", "rst", "txt", "adoc"];
/// Files that only tell of the code or record its output, whatever their area.
pub const RECORD_EXTENSIONS: WordList = WordList("rst adoc po pot snap patch diff log csv svg out");
pub const CONFIG_EXTENSIONS: WordList = WordList(
    "ini cfg conf config properties env tfstate mod work mk bazel bzl gradle cmake txt csv tsv csproj sln tfvars",
);
pub const CONFIG_STEMS: WordList =
    WordList("makefile dockerfile build workspace owners owners_aliases codeowners gemfile procfile");
pub const TEMPLATE_EXTENSIONS: WordList = WordList(
    "erb ejs jinja jinja2 j2 njk twig liquid hbs handlebars mustache cshtml razor vbhtml aspx ascx jsp jspx ftl vm \
    tmpl tpl gotmpl gohtml eex heex astro xhtml mako",
);
/// Templates whose every line may be code, and code that cx has no grammar for.
pub const UNPARSED_CODE_EXTENSIONS: WordList =
    WordList("astro cshtml razor haml slim pug jade groovy gradle pyx pxd pxi m mm cu coffee jbuilder ipynb");

pub fn is_notebook(path: &str) -> bool {
    path.ends_with(".ipynb")
}

/// Whether a file of this lower-case name is for a build tool, though its extension is that of prose.
pub fn is_build_text(name: &str) -> bool {
    name.starts_with("requirements") || name == "cmakelists.txt"
}

/// Whether a file of this lower-case name pins the versions of dependencies.
pub fn is_lock_file(name: &str) -> bool {
    CHECKSUM_FILES.contains(&name) || [".lock", "-lock.json", "-lock.yaml"].iter().any(|ending| name.ends_with(ending))
}

const TRANSLATION_FOLDERS: Words =
    &["locale", "locales", "_locales", "lang", "language", "languages", "i18n", "l10n", "translations"];
const TRANSLATION_EXTENSIONS: Words = &["po", "pot", "xlf", "xliff", "resx", "strings", "arb", "ftl"];
/// In such a folder, a file of data holds translations, and so does any that is named after a language.
const DATA_EXTENSIONS: Words = &["json", "yml", "yaml", "toml", "properties", "ini", "xml"];

pub fn is_translation(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_language = |step: &str| step.split(['-', '_']).next().is_some_and(|code| code.len() == 2);
    let mut steps = folders.split('/').chain([stem]).skip_while(|step| !TRANSLATION_FOLDERS.contains(step)).skip(1);
    TRANSLATION_EXTENSIONS.contains(&extension)
        || name == "strings.xml"
        || extension == "properties" && stem.to_ascii_lowercase().starts_with("messages")
        || steps.next().is_some_and(|next| is_language(next) || DATA_EXTENSIONS.contains(&extension))
}

pub fn is_licence(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    ["license", "licence", "copying", "notice", "authors"].iter().any(|start| name.starts_with(start))
}

/// The files of an installed package that say where its modules are.
pub const PACKAGE_MANIFESTS: Words = &["package.json", "Cargo.toml", "go.mod"];
