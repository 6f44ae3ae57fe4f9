//! `Cargo.toml` and `Cargo.lock`. Code spells the name of a package with underscores for its dashes.

use cx_facts::{Build, Library, Origin};
use serde_json::Value;

use crate::build_file::{BuildFile, entries, strings};

const DEPENDENCY_LISTS: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

pub fn read_build_file(name: &str, text: &str) -> Option<BuildFile> {
    match name {
        "Cargo.toml" => Some(manifest(&toml::from_str(text).ok()?)),
        "Cargo.lock" => Some(lock_file(&toml::from_str(text).ok()?)),
        _ => None,
    }
}

/// The packages from a registry keep their dashes here, as their folders do.
fn lock_file(lock: &Value) -> BuildFile {
    let mut file = BuildFile::default();
    for package in lock["package"].as_array().into_iter().flatten().filter(|package| package["source"].is_string()) {
        if let (Some(name), Some(version)) = (package["name"].as_str(), package["version"].as_str()) {
            file.build.depend_on(name, Origin::Registry, version);
        }
    }
    file
}

fn manifest(manifest: &Value) -> BuildFile {
    let package = manifest["package"]["name"].as_str().map(|name| name.replace('-', "_"));
    let library = package.is_some().then(|| Library {
        name: manifest["lib"]["name"].as_str().map(str::to_owned),
        root_file: manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs").to_owned(),
    });
    let targets = ["bin", "test", "bench", "example"].iter().filter_map(|kind| manifest[kind].as_array()).flatten();
    let roots = targets.map(|target| &target["path"]).chain([&manifest["package"]["build"]]);
    let mut build = Build { library, programs: roots.flat_map(strings).collect(), ..Build::default() };

    let version = manifest["package"]["version"].as_str().or(manifest["workspace"]["package"]["version"].as_str());
    build.release_as(package.as_deref().unwrap_or_default(), version.unwrap_or_default());

    let platforms = entries(&manifest["target"]).map(|(_, table)| table);
    let tables = [manifest, &manifest["workspace"]].into_iter().chain(platforms);
    for (name, dependency) in tables.flat_map(|table| DEPENDENCY_LISTS.map(|list| &table[list])).flat_map(entries) {
        let origin = match (dependency["path"].as_str(), dependency["package"].as_str()) {
            (Some(folder), _) => Origin::Folder(folder.to_owned()),
            (None, Some(package)) => Origin::Renamed(package.replace('-', "_")),
            (None, None) => Origin::Registry,
        };
        let version = dependency.as_str().or(dependency["version"].as_str()).unwrap_or_default();
        build.depend_on(&name.replace('-', "_"), origin, version);
    }
    BuildFile { package, build }
}
