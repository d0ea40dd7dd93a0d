//! Hands serde the items of a list, the entries of a map and the contents of a variant.

use std::vec;
use std::vec::{IntoIter, Vec};

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Visitor};

use super::fault::Fault;
use super::layers::Layers;
use super::reader::Reader;
use super::view::View;

/// The items of a list, or the keys and values of a map in turn.
pub(super) struct Items<'r, 'p, 'de> {
    parent: &'r Reader<'p, 'de>,
    items: IntoIter<View<'de>>,
}

impl<'r, 'p, 'de> Items<'r, 'p, 'de> {
    pub fn new(parent: &'r Reader<'p, 'de>, items: Vec<View<'de>>) -> Self {
        Self { parent, items: items.into_iter() }
    }

    pub fn of_pairs(parent: &'r Reader<'p, 'de>, pairs: Vec<(View<'de>, View<'de>)>) -> Self {
        Self::new(parent, pairs.into_iter().flat_map(<[_; 2]>::from).collect())
    }

    fn next<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        self.items.next().map(|item| self.parent.child(vec![item]).feed(seed)).transpose()
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_, 'de> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.next(seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, '_, 'de> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.next(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        self.next(seed)?.ok_or_else(value_before_key)
    }
}

/// The fields of a struct.
pub(super) struct Entries<'r, 'p, 'de> {
    parent: &'r Reader<'p, 'de>,
    fields: IntoIter<(&'de str, Layers<'de>)>,
    pending: Option<(&'de str, Layers<'de>)>,
}

impl<'r, 'p, 'de> Entries<'r, 'p, 'de> {
    pub fn new(parent: &'r Reader<'p, 'de>, fields: Vec<(&'de str, Layers<'de>)>) -> Self {
        Self { parent, fields: fields.into_iter(), pending: None }
    }

    /// The key whose value has not been read yet.
    pub fn pending_key(&self) -> Option<&'de str> {
        self.pending.as_ref().map(|(key, _)| *key)
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_, 'de> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.pending = self.fields.next();
        self.pending_key()
            .map(|key| seed.deserialize(BorrowedStrDeserializer::new(key)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, layers) = self.pending.take().ok_or_else(value_before_key)?;
        let key = self.parent.open.then_some(key);
        Reader { key, ..self.parent.child(layers) }.feed(seed)
    }
}

fn value_before_key() -> Fault {
    Fault::custom("the type asked for a value before its key")
}

pub(super) struct Variant<'p, 'de> {
    pub name: BorrowedStrDeserializer<'de, Fault>,
    /// Where the name was written.
    pub written: View<'de>,
    pub contents: Reader<'p, 'de>,
}

impl<'p, 'de> de::EnumAccess<'de> for Variant<'p, 'de> {
    type Error = Fault;
    type Variant = Reader<'p, 'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Fault> {
        let variant = seed.deserialize(self.name).map_err(|fault| fault.at(self.written))?;
        Ok((variant, self.contents))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_, 'de> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        self.feed(std::marker::PhantomData)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        let layers = self.layers.iter().map(|view| View { label: None, ..view.unparenthesised() });
        self.child(layers.collect()).skip_blank_layers().feed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.skip_blank_layers().deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.feed(StructSeed(fields, visitor))
    }
}

struct StructSeed<V>(&'static [&'static str], V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for StructSeed<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_struct("", self.0, self.1)
    }
}
