//! Values that serde buffers before it knows their type.
//!
//! The first pass offers each as what it looks like. If the type refuses that, the buffer is
//! *doubted*, and later passes offer everything in it as borrowed text. serde's next complaint
//! then quotes that very text, whose address tells which value it was, and says what it wanted
//! instead. Each pass settles one value.

use std::string::ToString;
use std::vec;

use serde::de::value::MapDeserializer;
use serde::de::{Expected, Visitor};

use super::fault::{Fault, Problem, plain};
use super::reader::Reader;
use super::view::{Shape, View};
use super::{Pass, layers, scalar};
use crate::value::entity::entity_contents;
use crate::value::{ValueError, names};

/// The most values that one read may buffer. The time to settle them grows with their square.
const MAX_OFFERS: usize = 2048;

/// Gives each offer that has no text of its own some text at an address of its own.
static STAND_INS: [u8; MAX_OFFERS] = [b'?'; MAX_OFFERS];

/// A value that went into a buffer.
#[derive(Clone, Copy)]
pub(super) struct Offer<'a> {
    pub view: View<'a>,
    pub key: Option<&'a str>,
    /// The address of the text that was offered for it, if it is in doubt.
    text: Option<usize>,
}

/// What a doubted value turned out to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// What it looks like.
    Plain,
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    /// A variant, in its proper spelling.
    Name(&'static str),
    List,
    Struct,
}

impl<'de> Reader<'_, 'de> {
    pub(super) fn internally_tagged<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Some(tag) = self.pass.lessons.borrow().tags.get(&self.id).copied() else {
            self.pass.asked_for_tag.set(Some(self.id));
            return visitor.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()));
        };
        let (name, contents) = layers::same_variant(&self.layers, |v| layers::split_tag(v, tag));
        if contents[0].entries().is_none() {
            return Err(Fault::mismatch(contents[0], "named fields"));
        }
        let mut fields = layers::open_fields(&contents);
        match name {
            Some(name) => fields.insert(0, (tag, vec![name])),
            None => {
                let near = fields.iter().find(|(key, _)| names::is_near(key, tag));
                return Err(match near {
                    Some((key, views)) => {
                        Fault::new(ValueError::unknown("field", key, [tag]), views[0])
                    }
                    None => Fault::from(Problem::Missing(tag)).at(self.top()),
                });
            }
        }
        Self { buffered: true, open: true, ..self }.visit_fields(fields, visitor)
    }

    /// A struct with a flattened field reads its own fields directly, and buffers the rest.
    pub(super) fn flattened<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let expected = (&visitor as &dyn Expected).to_string();
        let reader = self.map_layers(|view| layers::unnamed(view, &expected["struct ".len()..]));
        if reader.top().entries().is_none() {
            return Err(Fault::mismatch(reader.top(), "named fields"));
        }
        let fields = layers::open_fields(&reader.layers);
        Self { open: true, ..reader }.visit_fields(fields, visitor)
    }

    /// Records the offer, and says how to read it or else which text to offer for it.
    fn record(&self) -> Result<Result<Reading, &'de str>, Fault> {
        let view = self.top();
        let mut offers = self.pass.offers.borrow_mut();
        let Some(stand_in) = STAND_INS.get(offers.len()..=offers.len()) else {
            let message = format_args!(
                "more than {MAX_OFFERS} values inside tagged, untagged or flattened types"
            );
            return Err(Fault::new(ValueError::new(message), view));
        };
        let stand_in = std::str::from_utf8(stand_in).unwrap_or_default();
        let reading = match (self.pass.lessons.borrow().readings.get(&view.id()), view.shape()) {
            (Some(&reading), _) => Ok(reading),
            (_, shape) if !self.doubted && !scalar::overflows_single(shape) => Ok(Reading::Plain),
            (_, Shape::Text("")) => Err(&stand_in[..0]),
            (_, Shape::Text(text)) => Err(text),
            _ => Err(stand_in),
        };
        let text = reading.err().map(|text| text.as_ptr().addr());
        offers.push(Offer { view, key: self.key, text });
        Ok(reading)
    }

    pub(super) fn offer_name<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match (Self { key: None, doubted: true, ..self }).record()? {
            Ok(Reading::Name(name)) | Err(name) => visitor.visit_borrowed_str(name),
            Ok(_) => visitor.visit_unit(),
        }
    }

    pub(super) fn offer<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let reading = match self.record()? {
            Ok(reading) => reading,
            Err(text) => return visitor.visit_borrowed_str(text),
        };
        let reader = Self { buffered: true, open: true, ..self };
        let view = reader.top();
        match reading {
            Reading::Plain => reader.visit_plainly(view.unparenthesised(), visitor),
            Reading::Null => visitor.visit_unit(),
            Reading::Bool(flag) => visitor.visit_bool(flag),
            Reading::Int(number) => visit_integer(number, visitor),
            Reading::Float(number) => visitor.visit_f64(number),
            Reading::Name(name) => visitor.visit_borrowed_str(name),
            Reading::List => reader.visit_items(contents(view).list().unwrap_or_default(), visitor),
            Reading::Struct => reader.visit_fields(layers::open_fields(&[contents(view)]), visitor),
        }
    }

    fn visit_plainly<V: Visitor<'de>>(
        &self,
        view: View<'de>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let shape = match view.shape() {
            Shape::Text(text) if view.is_markup() => scalar::guess(text),
            shape => shape,
        };
        match shape {
            Shape::Null => visitor.visit_unit(),
            Shape::Bool(flag) => visitor.visit_bool(flag),
            Shape::Int(number) => visit_integer(number, visitor),
            Shape::Float(number) => visitor.visit_f64(number),
            Shape::Text(text) => visitor.visit_borrowed_str(text),
            Shape::Entity(entity) => visitor.visit_newtype_struct(entity_contents(entity)),
            Shape::List => self.visit_items(view.items().unwrap_or_default(), visitor),
            Shape::Map => self.visit_fields(layers::open_fields(&[view]), visitor),
            Shape::Variant(name, contents) => {
                self.visit_fields(vec![(name, vec![contents])], visitor)
            }
        }
    }
}

/// serde's buffer has no 128-bit integers, so they are a last resort.
fn visit_integer<'de, V: Visitor<'de>>(number: i128, visitor: V) -> Result<V::Value, Fault> {
    match (u64::try_from(number), i64::try_from(number)) {
        (Ok(number), _) => visitor.visit_u64(number),
        (_, Ok(number)) => visitor.visit_i64(number),
        _ => visitor.visit_f64(number as f64),
    }
}

/// What is inside RON's `Name(..)`.
fn contents(view: View<'_>) -> View<'_> {
    match view.shape() {
        Shape::Variant(_, contents) => contents,
        _ => view,
    }
}

/// Learns what it can from a pass that ended with `fault`, or without one. An `Err` is a better
/// account of the failure. `last` is the value that was settled last.
pub(super) fn review<'a>(
    pass: &Pass<'a>,
    fault: Option<&Fault>,
    last: &mut Option<View<'a>>,
) -> Result<(), Fault> {
    let offers = pass.offers.borrow();
    let quoted = fault.and_then(|fault| fault.text);
    let quoted = quoted.and_then(|text| offers.iter().find(|offer| offer.text == Some(text)));
    let (view, reading) = match (fault.map(|fault| &fault.problem), quoted) {
        (Some(Problem::Mismatch { expected, .. }), Some(&Offer { view, .. })) => {
            let reading = reading_for(view, expected);
            (view, reading.ok_or_else(|| Fault::mismatch(view, plain(expected)))?)
        }
        (Some(Problem::UnknownVariant { valid, .. }), Some(&Offer { view, .. })) => {
            let Shape::Text(name) = view.shape() else {
                return settle(pass, view, Reading::Plain, last);
            };
            let unknown = || ValueError::unknown("variant", name, valid.iter().copied());
            let position =
                names::position(name, valid).ok_or_else(|| Fault::new(unknown(), view))?;
            (view, Reading::Name(valid[position]))
        }
        (Some(Problem::Mismatch { expected, .. }), None) if let Some(view) = *last => {
            return Err(Fault::mismatch(view, plain(expected)));
        }
        // A stand-in that was taken for text, ignored or refused in the type's own words.
        _ => {
            let is_stand_in =
                |o: &&Offer<'_>| o.text.is_some() && !matches!(o.view.shape(), Shape::Text(_));
            match offers.iter().find(is_stand_in) {
                Some(offer) => (offer.view, Reading::Plain),
                None => return Ok(()),
            }
        }
    };
    settle(pass, view, reading, last)
}

fn settle<'a>(
    pass: &Pass<'a>,
    view: View<'a>,
    reading: Reading,
    last: &mut Option<View<'a>>,
) -> Result<(), Fault> {
    *last = Some(view);
    pass.learn(|lessons| lessons.readings.insert(view.id(), reading).is_none());
    Ok(())
}

/// How to read `view` for a visitor that describes itself as `expected`, if there is a way.
fn reading_for(view: View<'_>, expected: &str) -> Option<Reading> {
    const LISTS: [&str; 4] = ["a sequence", "an array", "a tuple", "tuple "];
    const STRUCTS: [&str; 2] = ["struct ", "a map"];
    let shape = contents(view).unparenthesised().unwrapped().shape();
    let is = |kinds: &[&str]| kinds.iter().any(|kind| expected.starts_with(kind));
    let is_integer = expected
        .strip_prefix(['i', 'u'])
        .is_some_and(|bits| bits == "size" || bits.parse::<u8>().is_ok());
    match expected {
        _ if matches!(shape, Shape::Entity(_)) => Some(Reading::Plain),
        "a boolean" => scalar::boolean(shape).map(Reading::Bool),
        "f32" => scalar::single(shape).and(scalar::float(shape)).map(Reading::Float),
        "f64" => scalar::float(shape).map(Reading::Float),
        _ if is_integer => scalar::integer(shape).map(Reading::Int),
        _ if matches!(view.shape(), Shape::Null) => Some(Reading::Plain),
        _ if is(&LISTS) => contents(view).list().map(|_| Reading::List),
        _ if is(&STRUCTS) && contents(view).entries().is_some() => Some(Reading::Struct),
        _ if is(&STRUCTS) => contents(view).items().map(|_| Reading::List),
        _ if view.is_empty() => Some(Reading::Null),
        _ => Some(Reading::Plain),
    }
}
