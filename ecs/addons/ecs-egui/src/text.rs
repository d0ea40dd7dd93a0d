//! How things are put into words.

use ecs::value::{Kind, Value};
use ecs::{Entity, World};

/// An entity's name, if it has one, and its handle.
pub(crate) fn entity<W: World>(world: &W, entity: Entity) -> String {
    match world.name(entity) {
        Some(name) => format!("{} {entity}", shorten(name.as_str(), 60).replace('\n', " ")),
        None => entity.to_string(),
    }
}

/// At most `limit` characters of `text`, and an ellipsis if it has more.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A value on one line. Only the start of a long list or map is shown.
pub(crate) fn value(shown: &Value) -> String {
    fn join(parts: impl ExactSizeIterator<Item = String>) -> String {
        const SHOWN: usize = 8;
        let rest = (parts.len() > SHOWN).then(|| "…".to_owned());
        Vec::from_iter(parts.take(SHOWN).chain(rest)).join(", ")
    }
    match &shown.kind {
        Kind::Null => "none".to_owned(),
        Kind::Bool(flag) => flag.to_string(),
        Kind::Int(number) => number.to_string(),
        Kind::Float(number) => format!("{number:?}"),
        Kind::Text(text) => format!("{:?}", shorten(text, 60)),
        Kind::Entity(entity) => entity.to_string(),
        Kind::List(items) => format!("[{}]", join(items.iter().map(value))),
        Kind::Map(entries) => {
            format!("{{{}}}", join(entries.iter().map(|(k, v)| format!("{k}: {}", value(v)))))
        }
        Kind::Variant(name, contents) => format!("{name}({})", value(contents)),
    }
}

/// A type's name without its module path.
pub(crate) fn unqualified(name: &str) -> &str {
    let path = name.split('<').next().unwrap_or(name);
    path.rfind("::").map_or(name, |separator| &name[separator + 2..])
}

/// A number with its thousands set apart.
pub(crate) fn count(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

pub(crate) fn bytes(bytes: usize) -> String {
    match bytes {
        ..0x400 => format!("{bytes} B"),
        0x400..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / (1024.0 * 1024.0)),
    }
}
