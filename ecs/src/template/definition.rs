//! What a template file says, before it is checked against a world.

use std::borrow::ToOwned;
use std::string::String;
use std::vec::Vec;

use unicode_normalization::UnicodeNormalization;

use crate::value::read::view::{Shape, View};
use crate::value::{Excerpt, Kind, Syntax, TEXT_KEY, Value, ValueError, names};

/// A template or one of its children, as written.
#[derive(Default)]
pub(super) struct Definition {
    pub extends: Option<Mention>,
    pub components: Vec<(String, Value)>,
    pub without: Vec<Mention>,
    pub assets: Vec<Mention>,
    pub children: Vec<Definition>,
}

/// A name in a file.
#[derive(Clone)]
pub(super) struct Mention {
    pub name: String,
    /// An empty value that has the name's file and line.
    pub place: Value,
}

/// What a file, or a wrapper in it, can hold.
const GROUPS: [&str; 4] = ["entity", "entities", "template", "templates"];
const KEYS: [&str; 7] = ["ref", "extends", "components", "children", "assets", "without", "name"];

/// The named templates of a parsed file. A mistake in one does not hide those in the others.
pub(super) fn definitions(
    file: &Value,
    errors: &mut Vec<ValueError>,
) -> Vec<(Mention, Definition)> {
    let mut bodies = Vec::new();
    errors.extend(find_bodies(View::new(file, false), &mut bodies).err());
    let templates = bodies.into_iter().map(|body| match read_body(body)? {
        (Some(name), definition) => Ok((name, definition)),
        (None, _) => Err(ValueError::new("a template needs a name in `ref`").at(body.value)),
    });
    templates.filter_map(|template| template.map_err(|error| errors.push(error)).ok()).collect()
}

/// Looks through lists and wrappers for the templates themselves.
fn find_bodies<'a>(view: View<'a>, bodies: &mut Vec<View<'a>>) -> Result<(), ValueError> {
    let view = unnamed(view)?;
    if let (Shape::List, Some(items)) = (view.shape(), view.items()) {
        return items.into_iter().try_for_each(|item| find_bodies(item, bodies));
    }
    let entries = entries(view)?;
    let is_key = |key: &str| names::position(key, &KEYS).is_some();
    if !view.is_markup() && entries.iter().any(|(key, _)| is_key(key)) {
        bodies.push(view);
        return Ok(());
    }
    for (key, inner) in entries {
        match names::position(key, &GROUPS).map(|position| GROUPS[position]) {
            Some("entity" | "template") if inner.is_repeated() => bodies.extend(items(inner)?),
            Some("entity" | "template") if inner.is_markup() => bodies.push(inner),
            Some(_) => find_bodies(inner, bodies)?,
            None if key == TEXT_KEY => return Err(mismatch(inner, "`<entity>`")),
            None if view.is_markup() => {
                let what =
                    if inner.value.syntax() == Syntax::Attribute { "attribute" } else { "element" };
                return Err(ValueError::unknown(what, key, GROUPS).at(inner.culprit()));
            }
            None => {
                return Err(
                    ValueError::unknown("key", key, KEYS.into_iter().chain(GROUPS)).at(inner.value)
                );
            }
        }
    }
    Ok(())
}

/// Drops the name from RON's `Entity(..)`.
fn unnamed(view: View<'_>) -> Result<View<'_>, ValueError> {
    let (name, contents) = match (view.shape(), view.label) {
        (Shape::Variant(name, contents), _) => (name, contents),
        (_, Some(label)) => (label, view),
        _ => return Ok(view),
    };
    match names::position(name, &GROUPS) {
        Some(_) => Ok(contents),
        None => Err(ValueError::unknown("element", name, GROUPS).at(view.value)),
    }
}

fn read_body(body: View<'_>) -> Result<(Option<Mention>, Definition), ValueError> {
    let (mut name, mut definition) = (None, Definition::default());
    let mut given = Vec::new();
    for (written, view) in entries(body)? {
        let key = match names::position(written, &KEYS).map(|position| KEYS[position]) {
            Some("name") => "ref",
            Some(key) => key,
            None if written == TEXT_KEY => return Err(mismatch(view, "only elements")),
            None if !KEYS.iter().any(|key| names::is_near(key, written)) => {
                let written = Excerpt(written);
                let message =
                    format_args!("unknown key `{written}`; a component goes in `components`");
                return Err(ValueError::new(message).at(view.culprit()));
            }
            None => return Err(ValueError::unknown("key", written, KEYS).at(view.culprit())),
        };
        if view.is_repeated() || given.contains(&key) {
            return Err(ValueError::new(format_args!("`{key}` is given twice")).at(view.culprit()));
        }
        given.push(key);
        let read = match key {
            _ if matches!(view.shape(), Shape::Null) => Ok(()),
            "ref" => template_name(view).map(|mention| name = Some(mention)),
            "extends" if view.is_empty() => Ok(()),
            "extends" => template_name(view).map(|mention| definition.extends = Some(mention)),
            "components" => components(view).map(|list| definition.components = list),
            "children" => each(view, child).map(|list| definition.children = list),
            "assets" => each(view, asset).map(|list| definition.assets = list),
            _ => each(view, component_name).map(|list| definition.without = list),
        };
        read.map_err(|error| error.inside(key))?;
    }
    Ok((name, definition))
}

/// A child has no name of its own, so its `ref` refers to the template that it is made from.
fn child(view: View<'_>) -> Result<Definition, ValueError> {
    if matches!(view.shape(), Shape::Text(_)) && !view.is_empty() {
        return Ok(Definition { extends: Some(template_name(view)?), ..Definition::default() });
    }
    match read_body(unnamed(view)?)? {
        (Some(name), Definition { extends: Some(_), .. }) => {
            let message = "a child names its template in `ref` or in `extends`, not in both";
            Err(ValueError::new(message).at(&name.place))
        }
        (name, definition) => Ok(Definition { extends: name.or(definition.extends), ..definition }),
    }
}

/// Components are a map by name, or in RON also a list such as `[Position(x: 1), Hostile]`.
fn components(view: View<'_>) -> Result<Vec<(String, Value)>, ValueError> {
    match &view.value.kind {
        Kind::Map(entries) => match entries.iter().find(|(key, _)| key == TEXT_KEY) {
            Some((_, text)) => Err(mismatch(View::new(text, false), "only components")),
            None => Ok(entries.clone()),
        },
        Kind::List(_) => each(view, |item| match item.shape() {
            Shape::Variant(name, contents) => Ok((name.to_owned(), contents.value.clone())),
            Shape::Text(name) => Ok((name.to_owned(), placed(Kind::Map(Vec::new()), item))),
            _ => Err(mismatch(item, "the name of a component")),
        }),
        _ if view.is_empty() => Ok(Vec::new()),
        _ => Err(mismatch(view, "components by name")),
    }
}

/// Two files can encode the accents of one name differently.
fn template_name(view: View<'_>) -> Result<Mention, ValueError> {
    mention(view).map(|Mention { name, place }| Mention { name: name.nfc().collect(), place })
}

/// A name, or an empty element such as `<hostile/>`.
fn component_name(view: View<'_>) -> Result<Mention, ValueError> {
    mention(view.label.filter(|_| view.is_empty()).map_or(view, |label| view.text(label)))
}

/// A name, or an element with one attribute such as `<image file="a.png"/>`.
fn asset(view: View<'_>) -> Result<Mention, ValueError> {
    const ATTRIBUTES: [&str; 4] = ["file", "path", "name", "ref"];
    match view.entries().as_deref() {
        Some(&[(key, name)]) if names::position(key, &ATTRIBUTES).is_some() => mention(name),
        Some(&[(key, name)]) => Err(ValueError::unknown("key", key, ATTRIBUTES).at(name.value)),
        _ => mention(view),
    }
}

fn mention(view: View<'_>) -> Result<Mention, ValueError> {
    match view.shape() {
        Shape::Text(name) if !name.trim().is_empty() => {
            Ok(Mention { name: name.trim().to_owned(), place: placed(Kind::Null, view) })
        }
        _ => Err(mismatch(view, "a name")),
    }
}

fn placed(kind: Kind, at: View<'_>) -> Value {
    Value { kind, origin: at.value.origin.clone(), somes: 0 }
}

/// The entries of a map, without the one that tells editors which schema to use.
fn entries(view: View<'_>) -> Result<Vec<(&str, View<'_>)>, ValueError> {
    let mut entries = view.entries().ok_or_else(|| mismatch(view, "a template"))?;
    entries.retain(|(key, _)| *key != "$schema");
    Ok(entries)
}

fn items(view: View<'_>) -> Result<Vec<View<'_>>, ValueError> {
    view.items().ok_or_else(|| mismatch(view, "a list"))
}

fn each<T>(
    list: View<'_>,
    read: impl Fn(View<'_>) -> Result<T, ValueError>,
) -> Result<Vec<T>, ValueError> {
    items(list)?.into_iter().map(read).collect()
}

fn mismatch(view: View<'_>, expected: &str) -> ValueError {
    ValueError::new(format_args!("expected {expected}, found {}", view.describe()))
        .at(view.culprit())
}
