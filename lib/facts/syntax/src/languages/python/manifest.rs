//! The files that mark a Python project, and say which of its folders hold packages.

use cx_facts::Build;
use serde_json::Value;

use crate::build_file::{BuildFile, strings};

/// Without settings, the packages are beside the project's file or in `src`.
pub fn usual_layout() -> Build {
    Build { source_folders: vec![String::new(), "src".to_owned()], ..Build::default() }
}

pub fn read_build_file(name: &str, text: &str) -> Option<BuildFile> {
    if name != "pyproject.toml" {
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
    Some(BuildFile { package: None, build })
}
