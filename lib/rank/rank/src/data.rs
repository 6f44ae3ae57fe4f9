//! Reads the data files, which are part of the binary. Each is parsed when it is first used.

pub fn parse<T: serde::de::DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("a unit test parses every data file")
}

/// Declares the features of a model, each with what it measures. A data file has their names in snake case.
macro_rules! feature_set {
    ($(#[$about:meta])* $set:ident: $($feature:ident = $meaning:literal,)+) => {
        $(#[$about])*
        #[derive(Clone, Copy, enum_map::Enum, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $set {
            $(#[doc = $meaning] $feature),+
        }
    };
}

/// Declares a table whose entries have one type. The data file explains each entry, beside its value.
macro_rules! table {
    ($table:ident of $entry:ty: $($name:ident),+) => {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $table {
            $(pub $name: $entry),+
        }
    };
}

pub(crate) use {feature_set, table};
