//! The parameters that a tool declares, and the arguments that a call gives for them.

use anyhow::{Result, bail};
use rmcp::model::JsonObject;
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Text,
    /// A list of strings. One string is taken as a list of one.
    Texts,
    Switch,
    Number,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub value: Type,
    pub description: &'static str,
    pub is_required: bool,
}

pub const fn optional(name: &'static str, value: Type, description: &'static str) -> Parameter {
    Parameter { name, value, description, is_required: false }
}

pub const fn required(name: &'static str, value: Type, description: &'static str) -> Parameter {
    Parameter { name, value, description, is_required: true }
}

impl Parameter {
    pub fn schema(&self) -> Value {
        let mut schema = match self.value {
            Type::Text => json!({"type": "string"}),
            Type::Texts => json!({"type": "array", "items": {"type": "string"}}),
            Type::Switch => json!({"type": "boolean"}),
            Type::Number => json!({"type": "integer", "minimum": 0}),
        };
        schema["description"] = self.description.into();
        schema
    }

    fn accepts(&self, given: &Value) -> bool {
        match (self.value, given) {
            (_, Value::Null) => !self.is_required,
            (Type::Text | Type::Texts, Value::String(_)) | (Type::Switch, Value::Bool(_)) => true,
            (Type::Texts, Value::Array(items)) => items.iter().all(Value::is_string),
            (Type::Number, number) => number.is_u64(),
            _ => false,
        }
    }
}

/// Arguments that fit their parameters.
pub struct Arguments(Value);

impl Arguments {
    pub fn check(given: JsonObject, parameters: &[Parameter]) -> Result<Self> {
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
        if let Some(unknown) = given.keys().find(|key| !names.contains(&key.as_str())) {
            bail!("there is no argument {unknown}; there are: {}", names.join(", "));
        }
        let given = Value::Object(given);
        if let Some(wrong) = parameters.iter().find(|parameter| !parameter.accepts(&given[parameter.name])) {
            bail!("{} is missing or of the wrong type. {}", wrong.name, wrong.description);
        }
        Ok(Self(given))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.0[name].as_str().map(str::to_owned)
    }

    /// The strings of a list, or the one string, or none.
    pub fn texts(&self, name: &str) -> Vec<String> {
        let items = self.0[name].as_array().map_or(std::slice::from_ref(&self.0[name]), Vec::as_slice);
        items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
    }

    pub fn switch(&self, name: &str) -> bool {
        self.0[name] == true
    }

    /// A number that is too large for any purpose becomes the largest one.
    pub fn number(&self, name: &str) -> Option<u32> {
        self.0[name].as_u64().map(|number| u32::try_from(number).unwrap_or(u32::MAX))
    }
}
