//! How layers merge. Fields merge one by one; all else comes whole from the top layer.

use std::borrow::ToOwned;
use std::collections::BTreeSet;
use std::vec;
use std::vec::Vec;

use super::fault::{Fault, Problem};
use super::view::{Shape, View};
use crate::value::{Excerpt, Syntax, TEXT_KEY, ValueError, names};

/// The views of one value, from the layer with the last word down. Never empty.
pub(super) type Layers<'a> = Vec<View<'a>>;

/// The key that names the variant of an enum that has no tag of its own.
const VARIANT_KEY: &str = "type";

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
    fields: &'static [&'static str],
) -> Result<Vec<(&'a str, Layers<'a>)>, Fault> {
    let mut merged = Vec::with_capacity(fields.len());
    for &layer in layers {
        let Some(entries) = entries_for(layer, fields)? else { break };
        let mut given = Vec::with_capacity(entries.len());
        for (key, view) in entries {
            let position = match key {
                TEXT_KEY => text_field(fields),
                _ => names::position(key, fields),
            };
            match position.map(|position| fields[position]) {
                Some(field) if given.contains(&field) => {
                    return Err(Fault::from(Problem::Duplicate(field.to_owned())).at(view));
                }
                Some(field) => {
                    given.push(field);
                    add(&mut merged, field, view);
                }
                None if layer.inherited => {}
                None if key == TEXT_KEY => return Err(Fault::mismatch(view, "only fields")),
                None => {
                    let error = ValueError::unknown("field", key, fields.iter().copied());
                    return Err(Fault::new(error, view));
                }
            }
        }
    }
    Ok(merged)
}

/// The field that an element's own text belongs to.
fn text_field(fields: &[&str]) -> Option<usize> {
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
        _ => Err(Fault::mismatch(view, format_args!("the fields `{}`", fields.join("`, `")))),
    }
}

/// The layers of each key of a map whose valid keys are not known.
pub(super) fn open_fields<'a>(layers: &[View<'a>]) -> Vec<(&'a str, Layers<'a>)> {
    let mut merged = Vec::new();
    let mut maps = layers.iter().map_while(|layer| layer.entries());
    merged.extend(maps.next().into_iter().flatten().map(|(key, view)| (key, vec![view])));
    maps.flatten().for_each(|(key, view)| add(&mut merged, key, view));
    merged
}

fn add<'a>(merged: &mut Vec<(&'a str, Layers<'a>)>, key: &'a str, view: View<'a>) {
    match merged.iter_mut().find(|(known, _)| *known == key) {
        Some((_, layers)) => layers.push(view),
        None => merged.push((key, vec![view])),
    }
}

/// The keys and values of a map: its entries, a list of pairs, or XML elements with a `key`.
pub(super) fn map_pairs(map: View<'_>) -> Result<Vec<(View<'_>, View<'_>)>, Fault> {
    fn keyed(item: View<'_>) -> Option<(View<'_>, View<'_>)> {
        let (name, key) = item.entries()?.into_iter().find(|(name, _)| *name == "key")?;
        (key.value.syntax() == Syntax::Attribute).then(|| (key, item.without(name)))
    }
    fn pair(item: View<'_>) -> Result<(View<'_>, View<'_>), Fault> {
        match item.items().as_deref() {
            Some(&[key, value]) => Ok((key, value)),
            _ => Err(Fault::mismatch(item, "a key and a value")),
        }
    }
    let pairs: Vec<_> = match (map.entries(), map.items()) {
        (_, Some(items)) if let Some(pairs) = items.iter().copied().map(keyed).collect() => pairs,
        (Some(entries), _) => entries.iter().map(|&(key, view)| (view.text(key), view)).collect(),
        (None, Some(items)) => items.into_iter().map(pair).collect::<Result<_, _>>()?,
        (None, None) => return Err(Fault::mismatch(map, "a map")),
    };
    let mut seen = BTreeSet::new();
    for (key, _) in &pairs {
        if let Shape::Text(text) = key.shape()
            && !seen.insert(text)
        {
            let message = format_args!("`{}` is given twice", Excerpt(text));
            return Err(Fault::new(ValueError::new(message), *key));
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
