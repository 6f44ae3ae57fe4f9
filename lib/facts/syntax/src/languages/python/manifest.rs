//! The files that mark a Python project, and say which of its folders hold packages and what it depends on.

use cx_facts::{Build, Origin};
use serde_json::Value;

use crate::build_file::{BuildFile, entries, strings};

/// Without settings, the packages are beside the project's file or in `src`.
pub fn usual_layout() -> Build {
    Build { source_folders: vec![String::new(), "src".to_owned()], ..Build::default() }
}

pub fn read_build_file(name: &str, text: &str) -> Option<BuildFile> {
    if name == "requirements.txt" {
        let mut file = BuildFile::default();
        text.lines().for_each(|line| add_requirement(&mut file.build, line));
        return Some(file);
    } else if name != "pyproject.toml" {
        return None;
    }
    let project: Value = toml::from_str(text).ok()?;
    let tool = &project["tool"];
    let of_poetry = tool["poetry"]["packages"].as_array().into_iter().flatten().map(|package| &package["from"]);
    let settings = [
        &tool["setuptools"]["package-dir"][""],
        &tool["setuptools"]["packages"]["find"]["where"],
        &tool["pytest"]["ini_options"]["pythonpath"],
        &tool["pdm"]["build"]["package-dir"],
        &tool["maturin"]["python-source"],
        &tool["uv"]["build-backend"]["module-root"],
    ];
    let of_hatch = strings(&tool["hatch"]["build"]["targets"]["wheel"]["packages"]);
    let mut build = usual_layout();
    build.source_folders.extend(settings.into_iter().chain(of_poetry).flat_map(strings));
    build.source_folders.extend(of_hatch.iter().map(|package| cx_record::path::folder_of(package).to_owned()));

    let described = [&project["project"], &tool["poetry"]].into_iter().find(|table| table["name"].is_string());
    if let Some(table) = described {
        let [name, version] = ["name", "version"].map(|key| table[key].as_str().unwrap_or_default());
        build.release_as(&normalised(name), version);
    }
    for requirement in
        ["dependencies", "optional-dependencies"].iter().flat_map(|key| strings(&project["project"][key]))
    {
        add_requirement(&mut build, &requirement);
    }
    for (name, wanted) in entries(&tool["poetry"]["dependencies"]) {
        let version = wanted.as_str().or(wanted["version"].as_str());
        build.depend_on(&normalised(name), Origin::Registry, version.unwrap_or_default());
    }
    Some(BuildFile { package: None, build })
}

/// Reads a line such as `httpx[http2] >= 0.27 ; python_version > "3.8"`.
fn add_requirement(build: &mut Build, line: &str) {
    let requirement = line.split([';', '#', '\\']).next().unwrap_or_default().trim();
    let versions = requirement.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let name = &requirement[..requirement.len() - versions.len()];
    if name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        build.depend_on(&normalised(name), Origin::Registry, versions.rsplit(']').next().unwrap_or_default().trim());
    }
}

/// An index of packages takes all of these spellings for one name.
fn normalised(name: &str) -> String {
    name.to_ascii_lowercase().replace(['_', '.'], "-")
}
