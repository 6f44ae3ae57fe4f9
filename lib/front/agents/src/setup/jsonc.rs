//! Changes a JSON file, and keeps its comments and layout.

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// The text after `change`. It is empty if nothing at all is left.
pub fn changed(old: &str, change: impl FnOnce(&mut Object) -> Result<()>) -> Result<String> {
    let root = CstRootNode::parse(old, &ParseOptions::default()).context("mend its JSON")?;
    let before =
        root.to_serde_value().map_or_else(|| Ok(Object::new()), serde_json::from_value).context("mend its JSON")?;
    let mut after = before.clone();
    change(&mut after)?;
    if after == before {
        return Ok(old.to_owned());
    }
    update_object(&root.object_value_or_set(), &after);
    let new = root.to_string();
    Ok(if new.split_whitespace().flat_map(str::chars).eq("{}".chars()) { String::new() } else { new })
}

fn update_object(object: &CstObject, wanted: &Object) {
    for property in object.properties() {
        if property.decoded_name().is_some_and(|name| !wanted.contains_key(&name)) {
            property.remove();
        }
    }
    for (name, value) in wanted {
        match (object.get(name), value) {
            (None, _) => drop(object.append(name, input(value))),
            (Some(own), _) if own.to_serde_value().as_ref() == Some(value) => {}
            (Some(own), Value::Object(inner)) => update_object(&own.object_value_or_set(), inner),
            (Some(own), Value::Array(items)) => update_array(&own.array_value_or_set(), items),
            (Some(own), _) => own.set_value(input(value)),
        }
    }
}

fn update_array(array: &CstArray, wanted: &[Value]) {
    let mut wanted = wanted.iter().peekable();
    for element in array.elements() {
        if wanted.next_if(|value| element.to_serde_value().as_ref() == Some(value)).is_none() {
            element.remove();
        }
    }
    wanted.for_each(|value| drop(array.append(input(value))));
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(switch) => CstInputValue::Bool(*switch),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(object) => {
            CstInputValue::Object(object.iter().map(|(name, value)| (name.clone(), input(value))).collect())
        }
    }
}
