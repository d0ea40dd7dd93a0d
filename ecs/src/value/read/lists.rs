//! Lists and tuples that are written with names, or that XML leaves in doubt.

use std::vec::Vec;

use super::failure::blame;
use super::layers::{self, Layers, VARIANT_KEY};
use super::view::{Shape, View};
use crate::codec::{Fault, Problem, Tag, Want};
use crate::value::{Excerpt, ValueError, names};

/// The names that the items of a tuple can go by. A maths crate's vector is a tuple to serde.
const AXES: [&[&str]; 7] = [
    &["x", "y", "z", "w"],
    &["r", "g", "b", "a"],
    &["red", "green", "blue", "alpha"],
    &["min", "max"],
    &["width", "height", "depth"],
    &["x", "y", "w", "h"],
    &["x", "y", "width", "height"],
];

/// The names of a tuple of `len` of which `view` uses the most.
fn axes(view: View<'_>, len: usize) -> Option<&'static [&'static str]> {
    // Empty elements are variants.
    let entries =
        view.entries().filter(|entries| entries.iter().any(|(_, item)| !item.is_blank()))?;
    let used = |axes: &&[&str]| {
        entries.iter().filter(|(key, _)| names::position(key, axes).is_some()).count()
    };
    AXES.iter()
        .rev()
        .filter_map(|axes| axes.get(..len))
        .max_by_key(used)
        .filter(|axes| used(axes) > 0)
}

/// The layers of each item, if the top layer gives items by name. They merge as fields do.
pub(super) fn by_axis<'a>(
    layers: &[View<'a>],
    len: usize,
) -> Result<Option<Vec<Layers<'a>>>, Fault> {
    let Some(axes) = axes(layers[0], len) else { return Ok(None) };
    let mut fields = layers::struct_fields(layers, "", axes)?;
    let item = |&axis: &&'static str| match fields
        .iter()
        .position(|(key, _)| key.as_key().as_deref() == Some(axis))
    {
        Some(position) => Ok(fields.swap_remove(position).1),
        None => Err(blame(Fault::from(Problem::Missing(axis)).to_error(), layers[0])),
    };
    axes.iter().map(item).collect::<Result<_, _>>().map(Some)
}

pub(super) fn has_mixed_labels(items: &[View<'_>]) -> bool {
    items.iter().any(|item| item.label != items[0].label)
}

pub(super) fn ignored_label(item: View<'_>) -> Fault {
    let label = Excerpt(item.label.unwrap_or_default());
    let message = format_args!(
        "these items go by position, so the name `{label}` would be ignored; give all one name"
    );
    blame(ValueError::new(message), item)
}

/// Whether an XML element that occurs once is one item, as it would be if it were repeated. The
/// other way to read it is as the whole list: a wrapper around items, or items between commas.
pub(super) fn is_one_item(element: View<'_>, item: Want) -> bool {
    if let Shape::Text(text) = element.shape() {
        let is_verbatim = element.value.origin.as_ref().is_some_and(|origin| origin.is_verbatim);
        return match item {
            Want::Scalar(Tag::Text) => is_verbatim || !text.contains(','),
            Want::Struct(_, fields) if layers::text_field(fields).is_some() => is_verbatim,
            Want::Struct(..) | Want::Tuple(..) | Want::List | Want::Scalar(Tag::Bytes) => true,
            _ => is_verbatim,
        };
    }
    let Some(children) = element.items() else { return false };
    let is_text = |child: &View<'_>| matches!(child.shape(), Shape::Text(text) if !text.is_empty());
    let is_mixed = has_mixed_labels(&children);
    let is_labelled = |names: &[&str]| {
        children
            .iter()
            .any(|child| child.label.is_some_and(|label| names::position(label, names).is_some()))
    };
    match item {
        Want::Struct(name, fields) => {
            let is_item = |&child: &View<'_>| match is_text(&child) {
                true => {
                    !is_mixed
                        && (layers::text_field(fields).is_some() && children.len() > 1
                            || child.items().is_some_and(|items| {
                                items.len() == fields.len() && items.len() > 1
                            }))
                }
                false => layers::struct_fields(&[child], name, fields).is_ok(),
            };
            is_labelled(fields) && !children.iter().all(is_item)
        }
        Want::Tuple(_, len) => {
            let is_item = |&child: &View<'_>| {
                axes(child, len).is_some() || child.items().is_some_and(|items| items.len() == len)
            };
            (children.len() == len || axes(element, len).is_some()) && !children.iter().any(is_item)
        }
        Want::Map => {
            children.iter().any(is_text)
                || children.iter().all(|child| layers::keyed(*child).is_some())
        }
        Want::Enum(_, variants) => {
            is_labelled(&[VARIANT_KEY]) && is_mixed && !is_labelled(variants)
        }
        Want::Any { may_be_tagged } => may_be_tagged && is_mixed && children.iter().any(is_text),
        _ => false,
    }
}

/// Refuses a list of any length whose items would not be what was meant.
pub(super) fn check(list: View<'_>, item: Want) -> Result<(), Fault> {
    let Want::Scalar(tag) = item else { return Ok(()) };
    if !matches!(tag, Tag::Text | Tag::Char | Tag::Bool)
        && let Some(word) = decimal_comma(list)
    {
        let is_grouped =
            word.split_once(',').is_some_and(|(_, rest)| rest.len() > 1 && rest.starts_with('0'));
        if is_grouped || matches!(tag, Tag::F32 | Tag::F64) {
            return Err(one_number_or_two(list, word));
        }
    }
    let items = list.items().unwrap_or_default();
    let is_in_order = |axes: &[&str]| {
        items
            .iter()
            .zip(axes)
            .all(|(item, axis)| item.label.is_some_and(|label| names::same(label, axis)))
    };
    match axes(list, items.len()) {
        Some(axes) if has_mixed_labels(&items) && !is_in_order(axes) => {
            Err(ignored_label(items[0]))
        }
        _ => Ok(()),
    }
}

/// A word of XML text such as `2,5`, which in many languages is one number.
pub(super) fn decimal_comma(list: View<'_>) -> Option<&str> {
    let Shape::Text(text) = list.unwrapped().shape() else { return None };
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut words = text.split_whitespace().map(|word| word.trim_end_matches(','));
    words.find(|word| {
        let parts = word.trim_start_matches(['-', '+']).split_once(',');
        list.is_markup()
            && parts.is_some_and(|(whole, fraction)| is_digits(whole) && is_digits(fraction))
    })
}

pub(super) fn one_number_or_two(list: View<'_>, word: &str) -> Fault {
    let word = Excerpt(word);
    let message = format_args!(
        "`{word}` could be one number or two; write a decimal point, or a space after the comma"
    );
    blame(ValueError::new(message), list)
}
