//! What build files say about where modules are. Paths stay as written, relative to the file.

use cx_facts::{Body, NameId, Outline};
use cx_record::path::name_of;
use cx_text::classify;
use serde_json::Value;

use crate::outlines;

struct Settings(Outline);

impl Settings {
    fn name(&mut self, name: &str) -> NameId {
        if self.0.names.is_empty() {
            self.0.names.push("");
        }
        self.0.names.push(name);
        NameId(self.0.names.len() as u32 - 1)
    }

    fn package(&mut self, name: &str) {
        self.0.package = self.name(name);
    }

    fn add(&mut self, setting: &str, key: &str, value: &str) {
        let entry = (self.name(setting), self.name(key), self.name(value));
        self.0.settings.push(entry);
    }

    /// Adds every string in `value`, however deep.
    fn add_all(&mut self, setting: &str, key: &str, value: &Value) {
        match value {
            Value::String(text) => self.add(setting, key, text),
            Value::Array(items) => items.iter().for_each(|item| self.add_all(setting, key, item)),
            Value::Object(entries) => entries.values().for_each(|item| self.add_all(setting, key, item)),
            _ => {}
        }
    }
}

pub fn extract(path: &str, text: &str) -> Option<(Outline, Body)> {
    // The body of an outline has no names, so the settings can add theirs after those of the keys.
    let with_keys = |read: &dyn Fn(&mut Settings)| {
        let (outline, body) = outlines::extract(classify::lang_of(path, text), path, text).unwrap_or_default();
        let mut settings = Settings(outline);
        read(&mut settings);
        (settings.0, body)
    };
    let (read, document): (fn(&mut Settings, &Value), Value) = match name_of(path) {
        "go.mod" | "go.work" => return Some(with_keys(&|settings| go_module(settings, text))),
        "Cargo.toml" => (cargo_manifest, toml::from_str(text).ok()?),
        "package.json" => (npm_package, serde_json::from_str(text).ok()?),
        name if name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig")) => {
            // The parser recurses, and no real configuration has this many brackets.
            if text.matches(['[', '{']).count() > 5000 {
                return None;
            }
            (typescript_config, json5::from_str(text).ok()?)
        }
        _ => return None,
    };
    Some(with_keys(&|settings| read(settings, &document)))
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn go_module(settings: &mut Settings, text: &str) {
    let mut block = None;
    for line in text.lines() {
        let words = line.split("//").next().unwrap_or_default().split_whitespace().map(|word| word.trim_matches('"'));
        let words: Vec<&str> = block.into_iter().chain(words).collect();
        match words[..] {
            [directive, "("] => block = Some(directive),
            [_, ")"] => block = None,
            ["module", name] => settings.package(name),
            ["use", folder] => settings.add("use", "", folder),
            ["replace", module, .., "=>", folder] if folder.starts_with('.') => settings.add("replace", module, folder),
            _ => {}
        }
    }
}

fn cargo_manifest(settings: &mut Settings, manifest: &Value) {
    if let Some(package) = manifest["package"]["name"].as_str() {
        settings.package(&package.replace('-', "_"));
        settings.add(
            "lib",
            manifest["lib"]["name"].as_str().unwrap_or(""),
            manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs"),
        );
    }
    for target in ["bin", "test", "bench", "example"].iter().filter_map(|kind| manifest[kind].as_array()).flatten() {
        settings.add_all("target", "", &target["path"]);
    }
    settings.add_all("target", "", &manifest["package"]["build"]);
    let tables =
        [manifest, &manifest["workspace"]].into_iter().chain(entries(&manifest["target"]).map(|(_, table)| table));
    let lists =
        tables.flat_map(|table| ["dependencies", "dev-dependencies", "build-dependencies"].map(|list| &table[list]));
    for (name, dependency) in lists.flat_map(entries) {
        let name = name.replace('-', "_");
        match (dependency["path"].as_str(), dependency["package"].as_str()) {
            (Some(path), _) => settings.add("path", &name, path),
            (None, Some(package)) => settings.add("renamed", &name, &package.replace('-', "_")),
            (None, None) => settings.add("dependency", &name, ""),
        }
    }
}

fn npm_package(settings: &mut Settings, package: &Value) {
    if let Some(name) = package["name"].as_str() {
        settings.package(name);
    }
    let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    for (name, version) in lists.iter().flat_map(|list| entries(&package[list])) {
        let is_local = |version: &str| ["workspace:", "file:", "link:"].iter().any(|start| version.starts_with(start));
        if !version.as_str().is_some_and(is_local) {
            settings.add("dependency", name.trim_start_matches("@types/"), "");
        }
    }
    let mut subpaths = entries(&package["exports"]).filter(|(key, _)| key.starts_with('.')).peekable();
    if subpaths.peek().is_none() {
        settings.add_all("export", ".", &package["exports"]);
    }
    for (subpath, target) in subpaths.chain(entries(&package["imports"])) {
        settings.add_all("export", subpath, target);
    }
    for entry in ["source", "module", "main", "types"] {
        settings.add_all("export", ".", &package[entry]);
    }
}

fn typescript_config(settings: &mut Settings, config: &Value) {
    settings.add_all("extends", "", &config["extends"]);
    for reference in config["references"].as_array().into_iter().flatten() {
        settings.add_all("extends", "", &reference["path"]);
    }
    settings.add_all("base", "", &config["compilerOptions"]["baseUrl"]);
    for (pattern, targets) in entries(&config["compilerOptions"]["paths"]) {
        settings.add_all("path", pattern, targets);
    }
}
