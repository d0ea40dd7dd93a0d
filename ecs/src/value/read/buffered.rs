//! Values that serde buffers before it knows their type.
//!
//! The first pass offers each as what it looks like. If the type refuses that, the buffer is
//! *doubted*, and later passes offer a marker for each value in it that has no [`Reading`] yet. The
//! type complains of the first marker that it looks at, and [`Search`](super::search::Search) then
//! tries the readings of that value.

use std::vec;
use std::vec::Vec;

use super::failure::{blame, mismatch};
use super::layers;
use super::reader::{Answer, Child, Form, Key, Reader};
use super::view::{Shape, View, ViewId};
use super::{lists, scalar};
use crate::codec::assumptions::marker;
use crate::codec::{Fault, Problem, Token};
use crate::value::{ValueError, names};

/// The most values that one read may buffer. The time to settle them grows with their square.
pub(super) const MAX_OFFERS: usize = 2048;

/// A value that went into a buffer.
#[derive(Clone, Copy)]
pub(super) struct Offer<'a> {
    pub view: View<'a>,
    pub key: Option<&'a str>,
    /// The offer that it is a part of.
    pub parent: Option<ViewId>,
    /// `None` if a marker stood in for it.
    pub reading: Option<Reading>,
}

/// How a buffered value without a reading of its own is offered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    None,
    Text,
    Marked,
}

/// What a buffered value is taken for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// What it looks like, and so is all that is in it.
    Plain,
    /// The same, but XML's text is text even where it looks like a number.
    Text,
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    /// A variant, in its proper spelling.
    Name(&'static str),
    Struct,
    /// A map whose keys need readings too.
    Map,
    /// A tuple whose items are given by name.
    Axes,
    List,
    /// A list of this one item.
    Sole,
    /// What no type accepts, to see whether the type looks.
    Poison,
    /// A list of one fraction, to see whether the type would take it.
    Fraction,
}

impl Reading {
    /// The ways to take `view`, most likely first.
    pub fn all(view: View<'_>) -> Vec<Self> {
        let (inner, shape) = (contents(view), contents(view).unparenthesised().unwrapped().shape());
        let is_verbatim = view.value.origin.as_ref().is_some_and(|origin| origin.is_verbatim);
        let count = inner.entries().map(|entries| entries.len());
        let has_axes =
            count.is_some_and(|len| matches!(lists::by_axis(&[inner], len), Ok(Some(_))));
        let readings = [
            Some(Self::Plain),
            view.is_markup().then_some(Self::Text),
            scalar::integer(shape).map(Self::Int),
            scalar::float(shape).map(Self::Float),
            scalar::boolean(shape).map(Self::Bool),
            view.is_empty().then_some(Self::Null),
            matches!(shape, Shape::Null).then_some(Self::Name("None")),
            count.map(|_| Self::Struct),
            has_axes.then_some(Self::Axes),
            inner.items().filter(|_| !is_verbatim && !has_axes).map(|_| Self::List),
            inner.sole_item().map(|_| Self::Sole),
            layers::map_pairs(inner).ok().map(|_| Self::Map),
        ];
        readings.into_iter().flatten().collect()
    }
}

impl<'a> Reader<'_, 'a> {
    /// Answers a type that takes any value. `may_be_tagged` has the type that its visitor makes.
    pub(super) fn any(&mut self, may_be_tagged: Option<&'static str>) -> Answer<'a> {
        let Some(made) = may_be_tagged.filter(|_| self.place.buffer.is_none()) else {
            return self.offer();
        };
        match self.lessons.tags.get(made) {
            Some(&Some(tag)) => self.internally_tagged(tag),
            Some(None) => self.offer(),
            None => Ok(self.open_fields(Form::Probe(made), Vec::new())),
        }
    }

    fn internally_tagged(&mut self, tag: &'static str) -> Answer<'a> {
        let (name, contents) =
            layers::same_variant(&self.place.layers, |view| layers::split_tag(view, tag));
        let entries = contents[0].entries().ok_or_else(|| mismatch(contents[0], "named fields"))?;
        let Some(name) = name else {
            return Err(match entries.iter().find(|(key, _)| names::is_near(key, tag)) {
                Some(&(key, view)) => blame(ValueError::unknown("field", key, [tag]), view),
                None => blame(Fault::from(Problem::Missing(tag)).to_error(), self.top()),
            });
        };
        let mut fields = layers::open_fields(&contents);
        fields.insert(0, (Token::text(tag), vec![name]));
        self.place.buffer = Some(self.place.id);
        Ok(self.open_fields(Form::Plain, fields))
    }

    fn offer(&mut self) -> Answer<'a> {
        let (view, number) = (self.top(), self.offers.len());
        if number == MAX_OFFERS {
            let message = format_args!(
                "more than {MAX_OFFERS} values inside tagged, untagged or flattened types"
            );
            return Err(blame(ValueError::new(message), view));
        }
        let reading = self.lessons.readings.get(&view.id()).copied().or(match self.place.doubt {
            Doubt::None => Some(Reading::Plain),
            Doubt::Text => Some(Reading::Text),
            Doubt::Marked => None,
        });
        let parent = self.place.buffer.replace(view.id());
        self.offers.push(Offer { view, key: self.place.key, parent, reading });
        let Some(reading) = reading else { return Ok(Token::Bytes(marker(number).into())) };

        let inner = contents(view);
        let given = |tokens: &[Token<'a>]| {
            tokens.iter().map(|token| Child::Key(Key::Given(token.clone()))).collect()
        };
        let (answer, children): (_, Vec<_>) = match reading {
            Reading::Plain | Reading::Text => {
                return Ok(self.as_it_looks(view.unparenthesised(), reading));
            }
            Reading::Null => return Ok(Token::Unit),
            Reading::Bool(flag) => return Ok(Token::Bool(flag)),
            Reading::Int(number) => return Ok(integer(number)),
            Reading::Float(number) => return Ok(Token::F64(number)),
            Reading::Name(name) => return Ok(Token::text(name)),
            Reading::Struct => {
                return Ok(self.open_fields(Form::Plain, layers::open_fields(&[inner])));
            }
            Reading::List => {
                return Ok(self.open_items(Form::Plain, inner.items().unwrap_or_default()));
            }
            Reading::Sole => {
                return Ok(self.open_items(Form::Plain, Vec::from_iter(inner.sole_item())));
            }
            Reading::Map => {
                let pairs = layers::map_pairs(inner)?.into_iter();
                (Token::Map, pairs.flat_map(|(key, value)| [key, value].map(Child::of)).collect())
            }
            Reading::Axes => {
                let items =
                    lists::by_axis(&[inner], inner.entries().map_or(0, |entries| entries.len()))?;
                (
                    Token::List,
                    items.into_iter().flatten().map(|item| Child::Value(item, None)).collect(),
                )
            }
            // No struct, map or enum takes a unit for a key.
            Reading::Poison => (Token::Map, given(&[Token::Unit, Token::Unit])),
            Reading::Fraction => (Token::List, given(&[Token::F64(0.5)])),
        };
        self.open(Form::Plain, children);
        Ok(answer)
    }

    fn as_it_looks(&mut self, view: View<'a>, reading: Reading) -> Token<'a> {
        let shape = match view.shape() {
            Shape::Text(text) if view.is_markup() && reading == Reading::Plain => {
                scalar::guess(text)
            }
            shape => shape,
        };
        self.place.inner_doubt =
            Some(if reading == Reading::Text { Doubt::Text } else { Doubt::None });
        match shape {
            Shape::Null if view.somes > 0 => {
                self.place.layers = vec![view.inside_some()];
                Token::Some
            }
            Shape::Null => Token::Unit,
            Shape::Bool(flag) => Token::Bool(flag),
            Shape::Int(number) => integer(number),
            Shape::Float(number) => Token::F64(number),
            Shape::Text(text) => Token::text(text),
            Shape::Entity(entity) => Token::Handle(entity),
            Shape::List => self.open_items(Form::Plain, view.items().unwrap_or_default()),
            Shape::Map => self.open_fields(Form::Plain, layers::open_fields(&[view])),
            Shape::Variant(name, contents) => {
                self.open_fields(Form::Plain, vec![(Token::text(name), vec![contents])])
            }
        }
    }
}

/// serde's buffer has no 128-bit integers, so a float is the last resort.
fn integer(number: i128) -> Token<'static> {
    match (i64::MIN.into()..=u64::MAX.into()).contains(&number) {
        true => Token::integer(number),
        false => Token::F64(number as f64),
    }
}

/// What is inside RON's `Name(..)`.
fn contents(view: View<'_>) -> View<'_> {
    match view.shape() {
        Shape::Variant(_, contents) => contents,
        _ => view,
    }
}
