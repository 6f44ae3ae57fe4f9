//! `package.json`, `tsconfig.json` and `jsconfig.json`.

use cx_facts::{Build, Mapping, Origin};
use cx_record::path::join;
use serde_json::Value;

use crate::build_file::{BuildFile, entries, mappings, strings};

const DEPENDENCY_LISTS: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
/// The JSON5 parser recurses, and no real configuration has this many brackets.
const MAX_BRACKETS: usize = 5000;

pub fn read_build_file(name: &str, text: &str) -> Option<BuildFile> {
    // A configuration that others extend may have any name.
    let is_config = name.ends_with(".json")
        && (name.starts_with("tsconfig") || name.starts_with("jsconfig") || text.contains("\"compilerOptions\""));
    if name == "package.json" {
        Some(package(&serde_json::from_str(text).ok()?))
    } else if is_config && text.matches(['[', '{']).count() <= MAX_BRACKETS {
        Some(BuildFile { package: None, build: compiler_config(&json5::from_str(text).ok()?) })
    } else {
        None
    }
}

fn package(package: &Value) -> BuildFile {
    let mut build = Build::default();
    let is_local = |version: &str| ["workspace:", "file:", "link:"].iter().any(|start| version.starts_with(start));
    for (name, version) in DEPENDENCY_LISTS.iter().flat_map(|list| entries(&package[list])) {
        if !version.as_str().is_some_and(is_local) {
            // The types of a package have versions of their own.
            let version = version.as_str().filter(|_| !name.starts_with("@types/")).unwrap_or_default();
            build.depend_on(name.trim_start_matches("@types/"), Origin::Registry, version);
        }
    }
    if let Some(name) = package["name"].as_str() {
        build.release_as(name, package["version"].as_str().unwrap_or_default());
    }
    let mut subpaths = entries(&package["exports"]).filter(|(key, _)| key.starts_with('.')).peekable();
    if subpaths.peek().is_none() {
        build.exports.extend(mappings(".", &package["exports"]));
    }
    for (subpath, targets) in subpaths.chain(entries(&package["imports"])) {
        build.exports.extend(mappings(subpath, targets));
    }
    for entry in ["source", "module", "main", "types", "typings"] {
        build.exports.extend(mappings(".", &package[entry]));
    }
    BuildFile { package: package["name"].as_str().map(str::to_owned), build }
}

fn compiler_config(config: &Value) -> Build {
    let options = &config["compilerOptions"];
    let references = config["references"].as_array().into_iter().flatten().map(|reference| &reference["path"]);
    let to_sources = |output: &str| Mapping {
        pattern: join(output, "*"),
        target: join(options["rootDir"].as_str().unwrap_or("src"), "*"),
    };
    Build {
        extends: std::iter::once(&config["extends"]).chain(references).flat_map(strings).collect(),
        base_folder: options["baseUrl"].as_str().map(str::to_owned),
        aliases: entries(&options["paths"]).flat_map(|(pattern, targets)| mappings(pattern, targets)).collect(),
        outputs: ["outDir", "declarationDir"].iter().filter_map(|key| options[key].as_str()).map(to_sources).collect(),
        suffixes: strings(&options["moduleSuffixes"]),
        ..Build::default()
    }
}
