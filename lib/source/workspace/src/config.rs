//! `.cx.toml`, the workspace's optional settings. It comes with the repository, so it can name nothing outside it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cx_record::{Area, Word};
use cx_text::Encoding;
use toml::{Table, Value};

pub const CONFIG_FILE: &str = ".cx.toml";
const KEYS: [&str; 6] = ["roots", "exclude", "areas", "pin", "tokens", "encoding"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    /// These hold until `cx-index` is given some.
    pub roots: Vec<String>,
    /// Lines as in a `.gitignore` in the workspace's folder, as are the patterns of `areas`.
    pub exclude: Vec<String>,
    /// In the order of [`Area::ALL`]; the first that matches holds.
    pub areas: Vec<(Area, Vec<String>)>,
    /// The paths, from the workspace's folder, that every pack starts with.
    pub pin: Vec<String>,
    pub tokens: Option<u32>,
    pub encoding: Encoding,
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(CONFIG_FILE);
        let config = read_table(&path).and_then(|table| Self::of(&table));
        config.with_context(|| format!("mend or delete {}", path.display()))
    }

    /// Has a throwaway copy of a workspace read its files as the workspace does.
    pub fn declare_encoding(copy: &Path, encoding: Encoding) -> Result<()> {
        if Self::read(copy)?.encoding != encoding {
            let path = copy.join(CONFIG_FILE);
            let mut table = read_table(&path)?;
            table.insert("encoding".into(), encoding.name().into());
            std::fs::write(&path, table.to_string())?;
        }
        Ok(())
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::of(&text.parse()?)
    }

    fn of(table: &Table) -> Result<Self> {
        let mut config = Self::default();
        for (key, value) in table {
            match key.as_str() {
                "roots" => config.roots = inner_paths(key, value)?,
                "pin" => config.pin = inner_paths(key, value)?,
                "exclude" => config.exclude = strings(key, value)?,
                "encoding" => config.encoding = encoding(value)?,
                "tokens" => config.tokens = Some(tokens(value)?),
                "areas" => config.areas = areas(value)?,
                _ => bail!(unknown(key, KEYS.into_iter())),
            }
        }
        Ok(config)
    }
}

fn read_table(path: &Path) -> Result<Table> {
    let decoded = match cx_disk::read_regular(path, 1 << 20) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Table::new()),
        bytes => Encoding::UTF_8.decode(&bytes?),
    };
    let table: Table = decoded.text.parse()?;
    // In a comment, a replaced byte does no harm.
    let is_misread = decoded.misread_as.is_some() && table.to_string().contains(char::REPLACEMENT_CHARACTER);
    ensure!(!is_misread, "a value in it is not UTF-8; save it as UTF-8");
    Ok(table)
}

fn encoding(value: &Value) -> Result<Encoding> {
    let remedy = "give a label of the WHATWG Encoding Standard, such as \"windows-1252\" or \"shift_jis\"";
    value
        .as_str()
        .and_then(Encoding::for_label)
        .with_context(|| format!("cx cannot read the encoding {value}; {remedy}"))
}

fn tokens(value: &Value) -> Result<u32> {
    let tokens = value.as_integer().and_then(|tokens| u32::try_from(tokens).ok());
    tokens.filter(|tokens| *tokens > 0).context("`tokens` must be a number from 1 up")
}

fn areas(value: &Value) -> Result<Vec<(Area, Vec<String>)>> {
    let mut areas = Vec::new();
    for (name, patterns) in value.as_table().context("`areas` must be a table, such as areas.test = [\"qa/\"]")? {
        ensure!(!KEYS.contains(&name.as_str()), "`{name}` is no area; move it above [areas]");
        let area = Area::parse(name).with_context(|| unknown(name, Area::ALL.iter().map(|area| area.as_str())))?;
        areas.push((area, strings(name, patterns)?));
    }
    areas.sort();
    Ok(areas)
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
