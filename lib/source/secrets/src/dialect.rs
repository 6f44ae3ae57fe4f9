//! How a file writes values, which decides how much a name alone says about one.

use cx_language::Content;
use cx_record::path::{folder_of, name_of, stem_of};

use crate::word_list::{WordList, is_among};
use cx_text::classify;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// A value without quotes is a name.
    Code,
    /// A value needs no quotes, and runs to the end of its line. Any file of an unknown kind counts as this.
    Settings,
    /// A value needs no quotes, and ends at a space.
    Shell,
    /// As the shell, but a colon follows a target.
    Make,
    Prose,
    /// Translations and package manifests, whose keys are about passwords without holding any.
    Labels,
    /// Package names with their hashes.
    Lock,
}

static OTHER_CODE: WordList = WordList::new(
    "tf hcl gradle groovy lua pl pm dart ex exs erl hrl hs ml mli fs fsx clj cljs edn el lisp scm r \
    jl m mm vb vbs pas d nim zig v sv sol ps1 psm1 ipynb cu pyx pxd pxi f f90 bzl bazel star nix jsonnet libsonnet cue \
    bicep coffee elm gd cr sbt y l g4 graphql graphqls gql proto prisma smithy idl \
    thrift erb ejs jsp cshtml razor astro inc s asm pp rego tcl awk vim snap def",
);
static PROSE: WordList =
    WordList::new("rst txt adoc asciidoc rdoc org tex texi pod man 1 3 5 7 8 patch diff log eml tpl hbs twig");
static LABEL_FILES: WordList = WordList::new("po pot xlf xliff resx strings stringsdict arb ftl");
static LABEL_FOLDERS: WordList = WordList::new(
    "locale locales _locales lang langs language languages i18n l10n intl translation \
    translations messages",
);
static LOCALES: WordList = WordList::new(
    "ar bg ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv nb nl no pl pt ro ru sk sl \
    sr sv th tr uk vi zh",
);

impl Dialect {
    pub fn of(path: &str, text: &str) -> Self {
        let name = name_of(path).to_ascii_lowercase();
        let extension = classify::extension_of(path);
        if is_among(&extension, "lock lockfile sum") || name.contains("-lock.") || name == "npm-shrinkwrap.json" {
            return Self::Lock;
        }
        if has_labels(path, &extension) {
            return Self::Labels;
        }
        let spec = classify::lang_of(path, text).spec();
        match spec.content {
            Content::Settings => Self::Settings,
            Content::Prose | Content::Markup => Self::Prose,
            Content::Unknown => Self::of_unknown_language(&name, &extension),
            _ if spec.files.are_scripts => Self::Shell,
            _ => Self::Code,
        }
    }

    /// A secret must be found even in a file whose language has no row in the table.
    fn of_unknown_language(name: &str, extension: &str) -> Self {
        let is_container_file = name.contains("dockerfile") || name.contains("containerfile");
        if name.contains("makefile") || name == "justfile" || extension == "mk" {
            Self::Make
        } else if is_container_file || is_among(extension, "bat cmd fish ksh envrc bashrc zshrc profile") {
            Self::Shell
        } else if OTHER_CODE.has(extension) || is_among(name, "jenkinsfile vagrantfile gemfile rakefile fastfile build")
        {
            Self::Code
        } else if PROSE.has(extension) || is_among(name, "readme changelog changes news install todo") {
            Self::Prose
        } else {
            Self::Settings
        }
    }
}

fn has_labels(path: &str, extension: &str) -> bool {
    let stem = stem_of(path);
    let first_word = stem.split(['-', '_', '.']).next().unwrap_or_default();
    let is_data = is_among(extension, "json yml yaml properties toml ini xml php js ts");
    let is_named_so = is_among(first_word, "messages strings translations labels")
        || LOCALES.has(first_word) && stem.len() <= "zh-Hans".len();
    LABEL_FILES.has(extension)
        || is_among(name_of(path), "package.json composer.json")
        || is_data && (is_named_so || folder_of(path).split('/').any(|folder| LABEL_FOLDERS.has(folder)))
}
