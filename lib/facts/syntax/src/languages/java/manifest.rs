//! The dependencies in the build files of Maven and Gradle, each named `group:artifact`.

use cx_facts::Origin;
use serde_json::Value;

use crate::build_file::{BuildFile, entries};

pub fn read_build_file(name: &str, text: &str) -> Option<BuildFile> {
    match name {
        "pom.xml" => maven(text),
        "libs.versions.toml" => Some(version_catalog(&toml::from_str(text).ok()?)),
        "build.gradle" | "build.gradle.kts" => Some(gradle(text)),
        _ => None,
    }
}

fn maven(text: &str) -> Option<BuildFile> {
    let document = roxmltree::Document::parse(text).ok()?;
    let text_of = |holder: roxmltree::Node<'_, '_>, name: &str| {
        holder.children().find(|child| child.has_tag_name(name))?.text().map(|text| text.trim().to_owned())
    };
    let properties = document.root_element().children().find(|child| child.has_tag_name("properties"));
    let mut file = BuildFile::default();
    let project = document.root_element();
    let parent = project.children().find(|child| child.has_tag_name("parent"));
    let inherited = |name| text_of(project, name).or_else(|| text_of(parent?, name));
    if let Some((group, artifact)) = inherited("groupId").zip(text_of(project, "artifactId")) {
        let version = inherited("version").filter(|version| !version.contains('$'));
        file.build.release_as(&format!("{group}:{artifact}"), &version.unwrap_or_default());
    }
    for dependency in document.descendants().filter(|node| node.has_tag_name("dependency")) {
        let Some((group, artifact)) = text_of(dependency, "groupId").zip(text_of(dependency, "artifactId")) else {
            continue;
        };
        let version = text_of(dependency, "version").and_then(|version| match version.strip_prefix("${") {
            Some(property) => text_of(properties?, property.trim_end_matches('}')),
            None => Some(version),
        });
        file.build.depend_on(&format!("{group}:{artifact}"), Origin::Registry, &version.unwrap_or_default());
    }
    Some(file)
}

fn version_catalog(catalog: &Value) -> BuildFile {
    let mut file = BuildFile::default();
    for (_, library) in entries(&catalog["libraries"]) {
        let in_parts = || Some(format!("{}:{}", library["group"].as_str()?, library["name"].as_str()?));
        let Some(module) = library.as_str().or(library["module"].as_str()).map(str::to_owned).or_else(in_parts) else {
            continue;
        };
        let version =
            library["version"].as_str().or_else(|| catalog["versions"][library["version"]["ref"].as_str()?].as_str());
        add_coordinates(&mut file, &format!("{module}:{}", version.unwrap_or_default()));
    }
    file
}

/// A script may compute anything, so only the coordinates that it writes out are known.
fn gradle(text: &str) -> BuildFile {
    let mut file = BuildFile::default();
    text.split(['"', '\'']).for_each(|string| add_coordinates(&mut file, string));
    file
}

fn add_coordinates(file: &mut BuildFile, text: &str) {
    let is_name = |part: &str| {
        part.starts_with(char::is_lowercase) && part.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
    };
    if let [group, artifact, ref rest @ ..] = Vec::from_iter(text.split(':'))[..]
        && is_name(group)
        && is_name(artifact)
    {
        let version = rest.first().filter(|version| !version.contains('$'));
        file.build.depend_on(&format!("{group}:{artifact}"), Origin::Registry, version.unwrap_or(&""));
    }
}
