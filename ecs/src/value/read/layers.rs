//! How layers merge. Fields merge one by one; all else comes whole from the top layer.

use std::borrow::ToOwned;
use std::collections::BTreeSet;
use std::vec;
use std::vec::Vec;

use super::failure::{blame, mismatch};
use super::view::{Shape, View};
use crate::codec::{Fault, Problem, Tag, Token, Want};
use crate::value::{Excerpt, Syntax, TEXT_KEY, ValueError, names};

/// The views of one value, from the layer with the last word down. Never empty.
pub(super) type Layers<'a> = Vec<View<'a>>;

/// The layers of each field, by its name or else its position.
pub(super) type Fields<'a> = Vec<(Token<'a>, Layers<'a>)>;

/// The key that names the variant of an enum that has no tag of its own.
pub(super) const VARIANT_KEY: &str = "type";

/// Drops the name from RON's `Name(..)`, if it is the type's.
pub(super) fn unnamed<'a>(view: View<'a>, type_name: &str) -> View<'a> {
    match view.shape() {
        Shape::Variant(name, contents) if names::same(name, type_name) => contents,
        _ => view,
    }
}

/// The layers of each field of a struct, those that the top layer gives first.
pub(super) fn struct_fields<'a>(
    layers: &[View<'a>],
    name: &str,
    fields: &'static [&'static str],
) -> Result<Fields<'a>, Fault> {
    let mut merged = Vec::with_capacity(fields.len());
    for &layer in layers {
        if let Some(items) = short_list(layer, fields) {
            let field = |(position, item)| (Token::Unsigned(Tag::U64, position), vec![item]);
            merged.extend((0..).zip(items).map(field));
            continue;
        }
        let Some(entries) = entries_for(layer, fields)? else { break };
        let mut given = Vec::with_capacity(entries.len());
        for (key, view) in entries {
            let position = match key {
                TEXT_KEY => text_field(fields),
                _ => names::position(key, fields),
            };
            match position.map(|position| fields[position]) {
                Some(field) if given.contains(&field) => {
                    return Err(blame(
                        Fault::from(Problem::Duplicate(field.to_owned())).to_error(),
                        view,
                    ));
                }
                Some(field) => {
                    given.push(field);
                    add(&mut merged, field, view);
                }
                None if layer.inherited || is_struct_tag(key, view, name) => {}
                None if key == TEXT_KEY => return Err(mismatch(view, "only fields")),
                None => {
                    let error = ValueError::unknown("field", key, fields.iter().copied());
                    return Err(blame(error, view));
                }
            }
        }
    }
    Ok(merged)
}

/// Whether an entry is what `#[serde(tag)]` on the struct `name` writes, and never reads. In a file
/// it could be a misspelt field, unless it has the usual key.
fn is_struct_tag(key: &str, view: View<'_>, name: &str) -> bool {
    matches!(view.shape(), Shape::Text(text) if text == name && !name.is_empty())
        && (key == VARIANT_KEY || view.value.origin.is_none())
}

/// The items of what may be all fields in order. serde lists aliases among the fields, so only the
/// type knows how many it has.
pub(super) fn short_list<'a>(view: View<'a>, fields: &[&str]) -> Option<Vec<View<'a>>> {
    let items = match view.shape() {
        Shape::List if !view.is_repeated() => view.items()?,
        Shape::List | Shape::Map | Shape::Null | Shape::Variant(..) => return None,
        _ if text_field(fields).is_some() => return None,
        _ => view.items().unwrap_or(vec![view]),
    };
    (1..fields.len()).contains(&items.len()).then_some(items)
}

/// The field that an element's own text belongs to.
pub(super) fn text_field(fields: &[&str]) -> Option<usize> {
    let named = [TEXT_KEY, "text", "value"].iter().find_map(|n| fields.iter().position(|f| f == n));
    named.or((fields.len() == 1).then_some(0))
}

/// The fields that `view` gives: by name, by position or as one bare value. `None` if it is an
/// inherited value that has none.
fn entries_for<'a>(
    view: View<'a>,
    fields: &'static [&'static str],
) -> Result<Option<Vec<(&'a str, View<'a>)>>, Fault> {
    if let Some(entries) = view.entries() {
        return Ok(Some(entries));
    }
    let is_scalar = !matches!(view.shape(), Shape::List | Shape::Null | Shape::Variant(..));
    if is_scalar && text_field(fields).is_some() {
        return Ok(Some(vec![(TEXT_KEY, view)]));
    }
    match view.items() {
        Some(items) if items.len() == fields.len() && !view.is_repeated() => {
            Ok(Some(fields.iter().copied().zip(items).collect()))
        }
        _ if view.inherited => Ok(None),
        _ => Err(mismatch(view, Want::Struct("", fields).describe())),
    }
}

/// The layers of each key of a map whose valid keys are not known.
pub(super) fn open_fields<'a>(layers: &[View<'a>]) -> Fields<'a> {
    let mut merged = Vec::new();
    let mut maps = layers.iter().map_while(|layer| layer.entries());
    merged.extend(
        maps.next().into_iter().flatten().map(|(key, view)| (Token::text(key), vec![view])),
    );
    maps.flatten().for_each(|(key, view)| add(&mut merged, key, view));
    merged
}

fn add<'a>(merged: &mut Fields<'a>, key: &'a str, view: View<'a>) {
    let key = Token::text(key);
    match merged.iter_mut().find(|(known, _)| *known == key) {
        Some((_, layers)) => layers.push(view),
        None => merged.push((key, vec![view])),
    }
}

/// The key and the value of an XML element such as `<price key="rye">2</price>`.
pub(super) fn keyed(item: View<'_>) -> Option<(View<'_>, View<'_>)> {
    let (name, key) = item.entries()?.into_iter().find(|(name, _)| *name == "key")?;
    (key.value.syntax() == Syntax::Attribute).then(|| (key, item.without(name)))
}

/// The keys and values of a map: its entries, a list of pairs, or XML elements with a `key`.
pub(super) fn map_pairs(map: View<'_>) -> Result<Vec<(View<'_>, View<'_>)>, Fault> {
    fn pair(item: View<'_>) -> Result<(View<'_>, View<'_>), Fault> {
        match item.items().as_deref() {
            Some(&[key, value]) => Ok((key, value)),
            _ => Err(mismatch(item, "a key and a value")),
        }
    }
    let pairs: Vec<_> = match (map.entries(), map.items()) {
        (_, Some(items)) if let Some(pairs) = items.iter().copied().map(keyed).collect() => pairs,
        (Some(entries), _) => entries.iter().map(|&(key, view)| (view.text(key), view)).collect(),
        (None, Some(items)) => items.into_iter().map(pair).collect::<Result<_, _>>()?,
        (None, None) => return Err(mismatch(map, "a map")),
    };
    let mut seen = BTreeSet::new();
    for (key, _) in &pairs {
        if let Shape::Text(text) = key.shape()
            && !seen.insert(text)
        {
            let message = format_args!("`{}` is given twice", Excerpt(text));
            return Err(blame(ValueError::new(message), *key));
        }
    }
    Ok(pairs)
}

/// Takes a layer of a tagged enum apart into the variant's name, if it gives one, and the rest.
pub(super) fn split_tag<'a>(view: View<'a>, tag: &str) -> (Option<View<'a>>, View<'a>) {
    let view = view.unparenthesised();
    if let Shape::Variant(name, contents) = view.shape() {
        return (Some(view.text(name)), contents.unparenthesised());
    }
    let Some(entries) = view.entries() else { return (Some(view), view.nothing()) };
    match entries.into_iter().find(|(key, _)| names::same(key, tag)) {
        Some((key, name)) => (Some(name), view.without(key)),
        None => (view.label.map(|label| view.text(label)), view),
    }
}

/// Does the same for an enum without a tag, where the variant can be named in several ways.
pub(super) fn split_variant<'a>(view: View<'a>, valid: &[&str]) -> (Option<View<'a>>, View<'a>) {
    let view = view.unparenthesised();
    let is_valid = |name: &str| names::position(name, valid).is_some();
    if let Some(label) = view.label.filter(|label| is_valid(label)) {
        return (Some(view.text(label)), view);
    }
    // RON and JSON have words of their own for these two.
    if view.somes > 0 && is_valid("Some") {
        return (Some(view.text("Some")), view.inside_some());
    }
    if matches!(view.shape(), Shape::Null) && is_valid("None") {
        return (Some(view.text("None")), view);
    }
    let unlabelled = View { label: None, ..view };
    match (view.shape(), view.entries().as_deref()) {
        (Shape::Variant(name, contents), _) => (Some(view.text(name)), contents),
        (_, Some(&[(key, contents)])) if is_valid(key) => (Some(contents.text(key)), contents),
        (_, Some(&[("value", name)])) if matches!(name.shape(), Shape::Text(n) if is_valid(n)) => {
            (Some(name), view.nothing())
        }
        _ => split_tag(unlabelled, VARIANT_KEY),
    }
}

/// The name of the variant, and the contents of the layers that are of that variant. A layer that
/// names none is of the variant below it.
pub(super) fn same_variant<'a>(
    layers: &[View<'a>],
    split: impl Fn(View<'a>) -> (Option<View<'a>>, View<'a>),
) -> (Option<View<'a>>, Layers<'a>) {
    let (mut variant, mut contents) = (None::<View<'a>>, Vec::new());
    for (name, rest) in layers.iter().rev().map(|&layer| split(layer)) {
        if let (Some(below), Some(name)) = (variant, name) {
            let shapes = (below.shape(), name.shape());
            if !matches!(shapes, (Shape::Text(a), Shape::Text(b)) if names::same(a, b)) {
                contents.clear();
            }
        }
        variant = name.or(variant);
        contents.insert(0, rest);
    }
    (variant, contents)
}
