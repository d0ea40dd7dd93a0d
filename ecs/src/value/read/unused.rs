//! Finds the fields that serde dropped from its buffer without a word.
//!
//! A field is unused if the type reads just as well with a value in it that no type accepts.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::buffered::Offer;
use super::fault::{Fault, Problem};
use super::view::View;
use super::{Lessons, Pass};
use crate::value::{TEXT_KEY, Value, ValueError, names};

/// Passes `outcome` on, unless an unused field spoils it or explains why it failed.
pub(super) fn check<T: Serialize + DeserializeOwned>(
    outcome: Result<T, Fault>,
    layers: &[&Value],
    lessons: &Lessons,
    offers: &[Offer<'_>],
) -> Result<T, Fault> {
    let fields = offers.iter().filter(|offer| !offer.view.inherited);
    let mut fields = fields.filter_map(|offer| Some((offer.key?, offer.view))).peekable();
    if fields.peek().is_none() {
        return outcome;
    }
    let spoil =
        |view: View<'_>| Pass::new(Cow::Borrowed(lessons), Some(view.id())).run::<T>(layers);
    let unknown = |key, view, valid: &[&str]| match key {
        TEXT_KEY => Fault::mismatch(view, "only fields"),
        _ => Fault::new(ValueError::unknown("field", key, valid.iter().copied()), view),
    };
    match &outcome {
        Ok(value) => {
            let read = Value::of(value).unwrap_or_default();
            let mut known = BTreeSet::new();
            collect_keys(&read, &mut known);
            for (key, view) in fields {
                let Ok(other) = spoil(view) else { continue };
                // An untagged enum can answer a spoilt field by moving on to another variant.
                if !known.contains(key) || Value::of(&other).is_ok_and(|other| other == read) {
                    known.remove(key);
                    return Err(unknown(key, view, &Vec::from_iter(known)));
                }
            }
        }
        Err(Fault { problem: Problem::Missing(missing), .. }) => {
            let is_unchanged = |outcome| matches!(outcome, Err(Fault { problem: Problem::Missing(field), .. }) if field == *missing);
            let mut near = fields.filter(|(key, _)| key != missing && names::is_near(key, missing));
            if let Some((key, view)) = near.find(|&(_, view)| is_unchanged(spoil(view))) {
                return Err(unknown(key, view, &[missing]));
            }
        }
        Err(_) => {}
    }
    outcome
}

fn collect_keys<'a>(value: &'a Value, keys: &mut BTreeSet<&'a str>) {
    for (key, child) in value.children() {
        keys.extend(key);
        collect_keys(child, keys);
    }
}
