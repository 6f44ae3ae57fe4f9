//! The links in the docs, and the paths that they name, lead somewhere.

use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::repo::files_below;

#[derive(Default)]
struct Page {
    anchors: Vec<String>,
    links: Vec<String>,
    code_spans: Vec<String>,
}

impl Page {
    fn read(path: impl AsRef<Path>) -> Self {
        let text = std::fs::read_to_string(path).unwrap();
        let mut page = Self::default();
        let mut heading = String::new();
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor_of(&heading)),
                Event::Start(Tag::Link { dest_url, .. }) => page.links.push(dest_url.into_string()),
                Event::Text(text) => heading += &text,
                Event::Code(code) => {
                    heading += &code;
                    page.code_spans.push(code.into_string());
                }
                _ => {}
            }
        }
        page
    }
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}

fn pages() -> Vec<String> {
    [files_below("docs", "md"), vec!["README.md".to_owned(), "CHANGELOG.md".to_owned()]].concat()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for path in pages() {
        for link in Page::read(&path).links.iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone().into() } else { Path::new(&path).with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !Page::read(target).anchors.contains(&anchor.to_owned()) {
                broken.push(format!("{path}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn every_named_path_of_the_source_exists() {
    let folders = std::fs::read_dir("lib").unwrap().map(|stage| format!("{}/", stage.unwrap().path().display()));
    let folders: Vec<_> = folders.chain(["bins/", "benches/", "fixtures/"].map(str::to_owned)).collect();
    let mut missing = Vec::new();
    for path in pages() {
        for span in Page::read(&path).code_spans {
            let is_source = folders.iter().any(|folder| span.starts_with(folder)) && !span.contains("NAME");
            if is_source && !Path::new(span.split(' ').next().unwrap()).exists() {
                missing.push(format!("{path}: {span}"));
            }
        }
    }
    assert!(missing.is_empty(), "{}", missing.join("\n"));
}

#[test]
fn the_readme_lists_every_page() {
    let links = Page::read("README.md").links;
    let unlisted: Vec<_> = files_below("docs", "md").into_iter().filter(|page| !links.contains(page)).collect();
    assert_eq!(unlisted, [""; 0]);
}
