//! Fields that the game fills in each time it spawns.

use std::borrow::ToOwned;
use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use crate::value::{Kind, Syntax, TEXT_KEY, Value, ValueError, names};

/// A piece of text in a template, such as the `2d6` of `<health max="2d6"/>`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// The stable name of the component.
    pub component: &'static str,
    /// The keys that lead to the text, as the file spells them, joined with dots.
    pub path: String,
    /// The text.
    pub text: String,
}

/// Decides at load whether a field is the game's, and gives a sample value if it is.
pub(super) type Claim = dyn Fn(&Field) -> Result<Option<Value>, String> + Send + Sync;

/// What one template says about one component, with samples in the fields that the game claimed.
pub(super) struct Layer {
    pub value: Value,
    /// Each claimed field, and the child indices that lead to it.
    claimed: Vec<(Vec<usize>, Field)>,
}

impl Layer {
    pub fn new(
        component: &'static str,
        mut value: Value,
        claim: Option<&Claim>,
    ) -> Result<Self, ValueError> {
        let mut claimed = Vec::new();
        if let Some(claim) = claim {
            let mut texts = Vec::new();
            find_texts(&value, &mut Vec::new(), "", &mut texts);
            for (route, path, text) in texts {
                let field = Field { component, path, text };
                let place = follow(&mut value, &route);
                let refuse = |message: &dyn fmt::Display| {
                    ValueError::new(message).at(place).inside(&field.path).inside(component)
                };
                if let Some(sample) = claim(&field).map_err(|message| refuse(&message))? {
                    replace(place, sample);
                    claimed.push((route, field));
                }
            }
        }
        Ok(Self { value, claimed })
    }

    /// A layer that no file wrote, so nothing in it is claimed.
    pub fn plain(value: Value) -> Self {
        Self { value, claimed: Vec::new() }
    }

    pub fn has_claims(&self) -> bool {
        !self.claimed.is_empty()
    }

    /// The value with its claimed fields filled in, but for those that a layer `above` overrides.
    pub fn expand<'a>(
        &self,
        above: impl Iterator<Item = &'a Self> + Clone,
        expand: &mut dyn FnMut(&Field) -> Value,
    ) -> Value {
        let mut value = self.value.clone();
        for (route, field) in &self.claimed {
            if !above.clone().any(|layer| overrides(&layer.value, &field.path)) {
                replace(follow(&mut value, route), expand(field));
            }
        }
        value
    }
}

/// Keeps the place, so that a value of the wrong type is reported at the designer's line.
fn replace(place: &mut Value, value: Value) {
    (place.kind, place.somes) = (value.kind, value.somes);
    if let Some(origin) = &mut place.origin {
        origin.syntax = Syntax::Typed;
    }
}

/// Lists the route, the path and the text of every text that is not empty.
fn find_texts(
    value: &Value,
    route: &mut Vec<usize>,
    path: &str,
    found: &mut Vec<(Vec<usize>, String, String)>,
) {
    if let Some(text) = value.as_str().filter(|text| !text.is_empty()) {
        found.push((route.clone(), path.to_owned(), text.to_owned()));
    }
    for (index, (key, child)) in value.children().into_iter().enumerate() {
        let path = match key {
            None | Some(TEXT_KEY) => path.to_owned(),
            Some(key) if path.is_empty() => key.to_owned(),
            Some(key) => format!("{path}.{key}"),
        };
        route.push(index);
        find_texts(child, route, &path, found);
        route.pop();
    }
}

fn follow<'a>(value: &'a mut Value, route: &[usize]) -> &'a mut Value {
    route.iter().fold(value, |value, &index| match value {
        Value { kind: Kind::Map(entries), .. } => &mut entries[index].1,
        Value { kind: Kind::List(items), .. } => &mut items[index],
        Value { kind: Kind::Variant(_, contents), .. } => contents,
        _ => unreachable!("a route leads through containers only"),
    })
}

/// Whether `value` gives a scalar at `path`.
fn overrides(value: &Value, path: &str) -> bool {
    let found = path.split_terminator('.').try_fold(value, |value, step| {
        let is_step = |key: Option<&str>| key.is_some_and(|key| names::same(key, step));
        value.children().into_iter().find(|(key, _)| is_step(*key)).map(|(_, child)| child)
    });
    found.is_some_and(|value| match &value.kind {
        Kind::Bool(_) | Kind::Int(_) | Kind::Float(_) => true,
        Kind::Text(text) => !text.is_empty(),
        _ => false,
    })
}
