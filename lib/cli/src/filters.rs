//! The filter flags that all queries share.

use anyhow::Result;
use clap::Args;
use cx_record::path::locate;
use cx_record::{Choice, Filter, PathFilter};
use cx_store::{Index, Selection};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Filters (each takes a comma-separated list; ! negates)")]
pub struct Filters {
    /// Only results in these files or folders
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    scope: Vec<String>,

    /// Only results in files that match, as in .gitignore
    #[arg(short, long, value_name = "GLOB")]
    glob: Vec<String>,

    /// Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    #[arg(long, value_name = "LANG")]
    lang: Vec<String>,

    /// Only these areas: source, test, config, generated, vendored, doc
    #[arg(long, value_name = "AREA")]
    area: Vec<String>,

    /// Only these roles: definition, declaration, implementation, call, write, type, reference, import, string,
    /// comment, text
    #[arg(long, value_name = "ROLE")]
    role: Vec<String>,

    /// Only these kinds: function, method, struct, class, interface, field, ...
    #[arg(long, value_name = "KIND")]
    kind: Vec<String>,

    /// At most N results; 0 for all
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

impl Filters {
    pub fn selection(&self, index: &mut Index) -> Result<Selection> {
        let filter = Filter {
            glob: PathFilter::new(&self.glob)?,
            lang: Choice::of_words("--lang", &self.lang)?,
            area: Choice::of_words("--area", &self.area)?,
            role: Choice::of_words("--role", &self.role)?,
            kind: Choice::of_words("--kind", &self.kind)?,
        };
        let current = index.workspace().current.clone();
        // A comma may be part of a name.
        let paths = self.scope.iter().flat_map(|list| {
            let is_one_path = locate(&current, list.trim_start_matches('!')).exists();
            list.split(move |c| c == ',' && !is_one_path)
        });
        Ok(Selection { scopes: vec![("--scope", Choice::parse(paths, |path| index.select(path))?)], filter })
    }
}
