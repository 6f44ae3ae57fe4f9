//! `.cx.toml`, the workspace's optional settings. It comes with the repository, so it can name nothing outside it.

use std::path::Path;

use anyhow::{Context, Result, bail};
use cx_record::{Area, Word};
use toml::{Table, Value};

pub const CONFIG_FILE: &str = ".cx.toml";
const KEYS: [&str; 5] = ["roots", "exclude", "areas", "pin", "tokens"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    /// Used until `cx-index` is given some.
    pub roots: Vec<String>,
    /// Lines as in a `.gitignore` in the workspace's folder, as are the patterns of `areas`.
    pub exclude: Vec<String>,
    /// In the order of [`Area::ALL`]; the first that matches holds.
    pub areas: Vec<(Area, Vec<String>)>,
    /// From the workspace's folder.
    pub pin: Vec<String>,
    pub tokens: Option<u32>,
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(CONFIG_FILE);
        let read = || match crate::read_regular(&path, 1 << 20) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            bytes => Self::parse(&String::from_utf8(bytes?)?),
        };
        read().with_context(|| format!("mend or delete {}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut config = Self::default();
        for (key, value) in &text.trim_start_matches('\u{feff}').parse::<Table>()? {
            match key.as_str() {
                "roots" => config.roots = inner_paths(key, value)?,
                "pin" => config.pin = inner_paths(key, value)?,
                "exclude" => config.exclude = strings(key, value)?,
                "tokens" => {
                    let tokens =
                        value.as_integer().and_then(|tokens| u32::try_from(tokens).ok()).filter(|tokens| *tokens > 0);
                    config.tokens = Some(tokens.context("`tokens` must be a number from 1 up")?);
                }
                "areas" => {
                    for (name, patterns) in
                        value.as_table().context("`areas` must be a table, such as areas.test = [\"qa/\"]")?
                    {
                        let area =
                            Area::parse(name).with_context(|| unknown(name, Area::ALL.iter().map(|it| it.as_str())))?;
                        config.areas.push((area, strings(name, patterns)?));
                    }
                }
                _ => bail!(unknown(key, KEYS.into_iter())),
            }
        }
        config.areas.sort();
        Ok(config)
    }
}

fn unknown<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> String {
    let start = &key[..key.floor_char_boundary(100)];
    let nearest = known.min_by_key(|known| strsim::osa_distance(start, known)).unwrap_or_default();
    format!("there is no key `{start}`; the nearest is `{nearest}`")
}

fn strings(key: &str, value: &Value) -> Result<Vec<String>> {
    let items = value.as_array().and_then(|items| items.iter().map(|item| item.as_str().map(str::to_owned)).collect());
    items.with_context(|| format!("`{key}` must be a list of strings"))
}

fn inner_paths(key: &str, value: &Value) -> Result<Vec<String>> {
    let inner = |path: String| match cx_record::path::join("", &path) {
        _ if path.starts_with('/') || path.split('/').any(|part| part == "..") => {
            bail!("{path} in `{key}` is outside the workspace")
        }
        tidy if tidy.is_empty() => Ok(".".to_owned()),
        tidy => Ok(tidy),
    };
    strings(key, value)?.into_iter().map(inner).collect()
}
