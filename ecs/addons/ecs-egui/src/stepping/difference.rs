//! Saying which fields of a value have changed.

use ecs::value::{Kind, Value};

use crate::text;

const FIELDS_SHOWN: usize = 6;

/// The first few fields that differ, each with both of its values.
pub(super) fn between(old: &Value, new: &Value) -> String {
    let mut fields = Vec::new();
    collect("", old, new, &mut fields);
    if fields.len() > FIELDS_SHOWN {
        fields[FIELDS_SHOWN] = "…".to_owned();
    }
    if fields.is_empty() { "rewritten with equal contents".to_owned() } else { fields.join(", ") }
}

fn collect(path: &str, old: &Value, new: &Value, fields: &mut Vec<String>) {
    if fields.len() > FIELDS_SHOWN || old == new {
        return;
    }
    let inside = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    let label = if path.is_empty() { String::new() } else { format!("{path}: ") };
    match (&old.kind, &new.kind) {
        (Kind::Map(old), Kind::Map(new))
            if old.iter().map(|e| &e.0).eq(new.iter().map(|e| &e.0)) =>
        {
            for ((key, old), (_, new)) in old.iter().zip(new) {
                collect(&inside(key), old, new, fields);
            }
        }
        (Kind::List(old), Kind::List(new)) if old.len() == new.len() => {
            for (position, (old, new)) in old.iter().zip(new).enumerate() {
                collect(&inside(&position.to_string()), old, new, fields);
            }
        }
        (Kind::List(old), Kind::List(new)) if let Some(added) = new.strip_prefix(&old[..]) => {
            fields.push(format!("{label}appended {}", text::value(&Value::list(added.to_vec()))));
        }
        (Kind::Variant(name, old), Kind::Variant(new_name, new)) if name == new_name => {
            collect(&inside(name), old, new, fields);
        }
        _ => fields.push(format!("{label}{} -> {}", text::value(old), text::value(new))),
    }
}
