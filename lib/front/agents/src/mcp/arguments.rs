//! The parameters that a tool declares, and the arguments that a call gives for them.

use anyhow::{Result, bail, ensure};
use rmcp::model::JsonObject;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Type {
    Text,
    /// A list of strings. One string is taken as a list of one.
    Texts,
    Switch,
    /// From the first to the second.
    Number(u32, u32),
    /// One of these words.
    Word(fn() -> Vec<&'static str>),
    /// Some of these words with commas between them, each perhaps after a `!`.
    Words(fn() -> Vec<&'static str>),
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
            Type::Text if self.is_required => json!({"type": "string", "minLength": 1}),
            Type::Text => json!({"type": "string"}),
            Type::Texts => {
                json!({"type": "array", "items": {"type": "string", "minLength": 1}, "minItems": u8::from(self.is_required)})
            }
            Type::Switch => json!({"type": "boolean"}),
            Type::Number(least, u32::MAX) => json!({"type": "integer", "minimum": least}),
            Type::Number(least, most) => json!({"type": "integer", "minimum": least, "maximum": most}),
            Type::Word(words) => json!({"type": "string", "enum": words()}),
            Type::Words(words) => {
                json!({"type": "string", "pattern": format!("^!?({0})(,!?({0}))*$", words().join("|"))})
            }
        };
        schema["description"] = self.description.into();
        schema
    }

    fn accepts(&self, given: &Value) -> bool {
        match (self.value, given) {
            (_, Value::Null) => !self.is_required,
            (Type::Text | Type::Texts | Type::Word(_) | Type::Words(_), Value::String(_)) => true,
            (Type::Switch, Value::Bool(_)) => true,
            (Type::Texts, Value::Array(items)) => items.iter().all(Value::is_string),
            // To JSON Schema, 3.0 is an integer too.
            (Type::Number(..), number) => number.as_f64().is_some_and(|number| number >= 0.0 && number.fract() == 0.0),
            _ => false,
        }
    }
}

/// Arguments that fit their parameters.
pub struct Arguments(Value);

impl Arguments {
    pub fn check(mut given: JsonObject, parameters: &[Parameter]) -> Result<Self> {
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
        if let Some(unknown) = given.keys().find(|key| !names.contains(&key.as_str())) {
            bail!("there is no argument {unknown}; there are: {}", names.join(", "));
        }
        // Some models fill in every parameter, with an empty text where they have nothing to say.
        given.retain(|name, value| value != "" || parameters.iter().any(|own| own.name == name && own.is_required));
        let given = Value::Object(given);
        if let Some(wrong) = parameters.iter().find(|parameter| !parameter.accepts(&given[parameter.name])) {
            bail!("{} is missing or of the wrong type. {}", wrong.name, wrong.description);
        }
        let arguments = Self(given);
        for Parameter { name, value, .. } in parameters {
            if let (&Type::Number(least, most), Some(number)) = (value, arguments.number(name)) {
                ensure!((least..=most).contains(&number), "{name} must be from {least} to {most}, or be left out");
            }
        }
        Ok(arguments)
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
        self.0[name].as_f64().map(|number| number as u32)
    }
}
