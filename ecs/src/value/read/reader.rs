//! The deserializer: the type asks, and the layers answer as well as they can.

use std::borrow::ToOwned;
use std::format;
use std::string::ToString;
use std::vec::Vec;

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer};
use serde::de::{DeserializeSeed, Deserializer, Expected, Visitor};

use super::access::{Entries, Items, Variant};
use super::fault::{Fault, Problem, plain};
use super::layers::{self, Layers};
use super::view::{Shape, View, ViewId};
use super::{Pass, scalar};
use crate::value::entity::{ENTITY_NEWTYPE, entity_contents};
use crate::value::{ValueError, names};

pub(super) struct Reader<'p, 'de> {
    pub pass: &'p Pass<'de>,
    pub layers: Layers<'de>,
    /// Names this value in lessons. It stays the same inside an `Option` or a newtype.
    pub id: ViewId,
    /// The key that this value has in a map whose valid keys are not known.
    pub key: Option<&'de str>,
    /// Whether this is such a map.
    pub open: bool,
    /// Whether serde is copying this value to its buffer as a part of another.
    pub buffered: bool,
    /// Whether this value, or one around it, has been doubted.
    pub doubted: bool,
}

impl<'p, 'de> Reader<'p, 'de> {
    pub fn root(pass: &'p Pass<'de>, layers: Layers<'de>) -> Self {
        let id = layers[0].id();
        let doubted = pass.lessons.borrow().doubted.contains(&id);
        Self { pass, layers, id, key: None, open: false, buffered: false, doubted }
    }

    pub fn child(&self, layers: Layers<'de>) -> Self {
        let child = Self::root(self.pass, layers);
        Self { buffered: self.buffered, doubted: self.doubted || child.doubted, ..child }
    }

    pub fn top(&self) -> View<'de> {
        self.layers[0]
    }

    /// Reads this value. A buffered type fails only after its visitor has returned, so this is
    /// the one place that sees every failure.
    pub fn feed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        let (pass, id, top, doubted) = (self.pass, self.id, self.top(), self.doubted);
        let offers_before = pass.offers.borrow().len();
        seed.deserialize(self).map_err(|fault| {
            match &fault.problem {
                _ if fault.is_placed() || pass.asked_for_tag.get().is_some() => {}
                Problem::Duplicate(key) => pass.learn(|l| l.shadowed.insert((id, key.clone()))),
                _ if !doubted && pass.offers.borrow().len() > offers_before => {
                    pass.learn(|lessons| lessons.doubted.insert(id));
                }
                _ => {}
            }
            fault.at(top)
        })
    }

    /// Offers `fields`, but for inherited ones that turned out to be given under another name.
    pub fn visit_fields<V: Visitor<'de>>(
        &self,
        mut fields: Vec<(&'de str, Layers<'de>)>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        {
            let shadowed = &self.pass.lessons.borrow().shadowed;
            if !shadowed.is_empty() {
                let is_shadowed = |key: &str| shadowed.contains(&(self.id, key.to_owned()));
                fields.retain(|(key, layers)| !(layers[0].inherited && is_shadowed(key)));
            }
        }
        let mut entries = Entries::new(self, fields);
        visitor.visit_map(&mut entries).map_err(|mut fault| {
            // serde names the field, but what has to go is the spelling that it has just seen.
            if let (false, Some(key)) = (fault.is_placed(), entries.pending_key())
                && let Problem::Duplicate(name) = &mut fault.problem
            {
                key.clone_into(name);
            }
            fault
        })
    }

    pub fn visit_items<V: Visitor<'de>>(
        &self,
        items: Vec<View<'de>>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_seq(Items::new(self, items))
    }

    fn scalar<T>(&self, expected: &str, convert: fn(Shape<'de>) -> Option<T>) -> Result<T, Fault> {
        let view = self.top().unwrapped();
        convert(view.shape()).ok_or_else(|| Fault::mismatch(view, plain(expected)))
    }

    /// `<health/>` asks for the value as it is in the layers below.
    pub fn skip_blank_layers(mut self) -> Self {
        while let [top, below, ..] = self.layers[..]
            && top.is_blank()
            // Code that passes an empty map for a map means to empty it.
            && (top.value.origin.is_some() || !matches!(below.shape(), Shape::Map))
        {
            self.layers.remove(0);
        }
        self
    }

    pub fn map_layers(mut self, change: impl Fn(View<'de>) -> View<'de>) -> Self {
        self.layers.iter_mut().for_each(|layer| *layer = change(*layer));
        self
    }

    /// An adjacently tagged enum is a struct of a tag and contents, which depend on the tag.
    fn adjacently_tagged<V: Visitor<'de>>(
        &self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let split = |view| (layers::split_tag(view, fields[0]).0, view);
        let mut merged =
            layers::struct_fields(&layers::same_variant(&self.layers, split).1, fields)?;
        // With the tag first, serde needs no buffer.
        merged.sort_by_key(|(key, _)| *key != fields[0]);
        self.visit_fields(merged, visitor)
    }
}

/// serde's derive tells what kind of type it reads only by how its visitor describes itself.
pub(super) fn expects(visitor: &dyn Expected, kind: &str) -> bool {
    visitor.to_string().starts_with(kind)
}

macro_rules! read_scalars {
    ($($method:ident, $visit:ident, $type:ty, $convert:ident;)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.scalar::<$type>(stringify!($type), scalar::$convert)?)
        }
    )+};
}

impl<'de> Deserializer<'de> for Reader<'_, 'de> {
    type Error = Fault;

    read_scalars! {
        deserialize_bool, visit_bool, bool, boolean;
        deserialize_i8, visit_i8, i8, integer;
        deserialize_i16, visit_i16, i16, integer;
        deserialize_i32, visit_i32, i32, integer;
        deserialize_i64, visit_i64, i64, integer;
        deserialize_i128, visit_i128, i128, integer;
        deserialize_u8, visit_u8, u8, integer;
        deserialize_u16, visit_u16, u16, integer;
        deserialize_u32, visit_u32, u32, integer;
        deserialize_u64, visit_u64, u64, integer;
        deserialize_u128, visit_u128, u128, integer;
        deserialize_f32, visit_f32, f32, single;
        deserialize_f64, visit_f64, f64, float;
        deserialize_char, visit_char, char, character;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.pass.spoilt == Some(self.id) {
            // No struct, map or enum takes a unit for a key.
            visitor.visit_map(MapDeserializer::new([((), ())].into_iter()))
        } else if !self.buffered && expects(&visitor, "internally tagged enum") {
            self.internally_tagged(visitor)
        } else {
            self.offer(visitor)
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let view = self.top().unwrapped();
        match view.shape() {
            Shape::Text(text) => visitor.visit_borrowed_str(text),
            _ => Err(Fault::mismatch(view, "text")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    /// The tag of an internally tagged enum comes here.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.top().shape() {
            Shape::Text(_) => self.offer_name(visitor),
            _ => Err(Fault::mismatch(self.top(), "a name")),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_byte_buf(self.feed(std::marker::PhantomData)?)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        let is_none = |view: &View<'_>| match view.shape() {
            Shape::Null => true,
            Shape::Text(_) => view.is_empty(),
            _ => false,
        };
        self.layers.truncate(self.layers.iter().position(is_none).unwrap_or(usize::MAX));
        if self.layers.is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let top = self.top();
        let is_present = scalar::boolean(top.shape()) == Some(true);
        if is_present || top.is_empty() || matches!(top.shape(), Shape::Null) {
            return visitor.visit_unit();
        }
        Err(Fault::mismatch(top, "no value"))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.top().shape() {
            Shape::Text(text) if names::same(text, name) => visitor.visit_unit(),
            _ => self.map_layers(|view| layers::unnamed(view, name)).deserialize_unit(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match (name, self.top().shape()) {
            (ENTITY_NEWTYPE, Shape::Entity(entity)) => {
                visitor.visit_newtype_struct(entity_contents(entity))
            }
            (ENTITY_NEWTYPE, _) if self.top().value.origin.is_some() => {
                let message =
                    "an entity handle cannot be written in a template; set it when spawning";
                Err(Fault::new(ValueError::new(message), self.top()))
            }
            _ => {
                let inner = self.map_layers(|view| layers::unnamed(view, name).unparenthesised());
                visitor.visit_newtype_struct(inner.skip_blank_layers())
            }
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let top = self.top().collection();
        self.visit_items(top.list().ok_or_else(|| Fault::mismatch(top, "a list"))?, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        let top = self.top();
        let expected = format_args!("a list of {len}");
        match top.items() {
            Some(items) if items.len() == len => self.visit_items(items, visitor),
            Some(items) => {
                let message = format_args!("expected {expected}, found a list of {}", items.len());
                Err(Fault::new(ValueError::new(message), top))
            }
            None => Err(Fault::mismatch(top, expected)),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let reader = self.map_layers(|view| layers::unnamed(view, name));
        reader.skip_blank_layers().deserialize_tuple(len, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if expects(&visitor, "struct ") {
            return self.flattened(visitor);
        }
        visitor.visit_map(Items::of_pairs(&self, layers::map_pairs(self.top().collection())?))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if fields.len() == 2 && expects(&visitor, "adjacently tagged enum") {
            return self.adjacently_tagged(fields, visitor);
        }
        let reader = self.map_layers(|view| layers::unnamed(view, name));
        reader.visit_fields(layers::struct_fields(&reader.layers, fields)?, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let top = self.top();
        let split = |view| layers::split_variant(view, variants);
        let (name, contents) = layers::same_variant(&self.layers, split);
        let unknown = |name, view| {
            Fault::new(ValueError::unknown("variant", name, variants.iter().copied()), view)
        };
        let expected = || format!("one of `{}`", variants.join("`, `"));
        let Some(name) = name else {
            return Err(match (top.label, top.entries().as_deref()) {
                (Some(label), _) => unknown(label, top),
                (_, Some(&[(key, view)])) => unknown(key, view),
                _ => Fault::mismatch(top, format_args!("a `type` that is {}", expected())),
            });
        };
        let Shape::Text(text) = name.shape() else { return Err(Fault::mismatch(name, expected())) };
        // An unknown name is still offered: the enum may have a variant for all others.
        let text = names::position(text, variants).map_or(text, |position| variants[position]);
        let variant = Variant {
            name: BorrowedStrDeserializer::new(text),
            written: name,
            contents: self.child(contents),
        };
        visitor.visit_enum(variant)
    }

    /// Only a value that nothing will look at comes here.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }
}
