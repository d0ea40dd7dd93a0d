//! What a type's `Deserialize` tells of its fields and variants, without any value.
//!
//! The type is asked to read itself once for each place in it. A probe leads it along the path to that
//! place, gives made-up values for what lies before, and notes what it asks for there.

use std::any::type_name;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::deserializer::{Names, methods};
use crate::error::{Fault, ensure};
use crate::limits::DEPTH;

pub struct Shape {
    /// Differs if the fields or variants do.
    pub text: String,
    /// The names of all variants, at any depth.
    pub variants: Vec<&'static str>,
    /// Whether every place was reached, and none needs names to be read.
    pub is_plain: bool,
}

impl Shape {
    pub fn of<T: DeserializeOwned>() -> Self {
        Self::trace(|mut probe| T::deserialize(&mut probe).is_ok())
    }

    fn trace(read: fn(Probe<'_>) -> bool) -> Self {
        let mut shape = Self { text: String::new(), variants: Vec::new(), is_plain: true };
        let (mut paths, mut seen) = (vec![Vec::new()], Vec::new());
        while let Some(path) = paths.pop() {
            let mut found = None;
            let is_read = read(Probe { path: Some(&path), found: &mut found, depth: 0 });
            let Some(place) = found else {
                // An alias counts as one more field, which is never asked for.
                shape.is_plain &= is_read;
                continue;
            };
            shape.text += &format!("{}{}{:?}", place.kind, place.parts, place.names);
            shape.is_plain &= place.kind != "any";
            if let Some(earlier) = seen.iter().position(|&name| Some(name) == place.rust_type) {
                shape.text += &format!("={earlier}");
            } else {
                seen.extend(place.rust_type);
                shape.variants.extend(place.names.iter().filter(|_| place.kind == "enum"));
                paths.extend((0..place.parts).rev().map(|part| [&path[..], &[part]].concat()));
            }
        }
        shape
    }
}

/// What a type asks for at one place.
struct Place {
    kind: &'static str,
    parts: usize,
    names: Names,
    /// Set where a type could contain itself.
    rust_type: Option<&'static str>,
}

struct Probe<'a> {
    /// Which part to enter at each level, or `None` off the path.
    path: Option<&'a [usize]>,
    found: &'a mut Option<Place>,
    depth: usize,
}

impl Probe<'_> {
    /// Ends the read if this is the place.
    fn note(
        &mut self,
        kind: &'static str,
        parts: usize,
        names: Names,
        rust_type: Option<&'static str>,
    ) -> Result<(), Fault> {
        if self.path == Some(&[]) {
            *self.found = Some(Place { kind, parts, names, rust_type });
        }
        ensure!(self.found.is_none() && self.depth < DEPTH, "the probe has ended");
        Ok(())
    }

    fn at(&mut self, kind: &'static str, parts: usize) -> Result<(), Fault> {
        self.note(kind, parts, &[], None)
    }

    fn at_named<T>(&mut self, kind: &'static str, parts: usize, names: Names) -> Result<(), Fault> {
        self.note(kind, parts, names, Some(type_name::<T>()))
    }

    fn part(&mut self, part: usize) -> Probe<'_> {
        let path = self.path.and_then(|path| path.strip_prefix(&[part]));
        Probe { path, found: self.found, depth: self.depth + 1 }
    }
}

impl<'de> de::Deserializer<'de> for &mut Probe<'_> {
    type Error = Fault;

    methods! { self, visitor;
        deserialize_any | deserialize_identifier | deserialize_ignored_any: () => self.at("any", 0).and(visitor.visit_unit());
        deserialize_bool: () => self.at("bool", 0).and(visitor.visit_bool(false));
        deserialize_u8: () => self.at("u8", 0).and(visitor.visit_u8(1));
        deserialize_u16: () => self.at("u16", 0).and(visitor.visit_u16(1));
        deserialize_u32: () => self.at("u32", 0).and(visitor.visit_u32(1));
        // It must do for a handle too.
        deserialize_u64: () => self.at("u64", 0).and(visitor.visit_u64(1 << 32));
        deserialize_u128: () => self.at("u128", 0).and(visitor.visit_u128(1));
        deserialize_i8: () => self.at("i8", 0).and(visitor.visit_i8(1));
        deserialize_i16: () => self.at("i16", 0).and(visitor.visit_i16(1));
        deserialize_i32: () => self.at("i32", 0).and(visitor.visit_i32(1));
        deserialize_i64: () => self.at("i64", 0).and(visitor.visit_i64(1));
        deserialize_i128: () => self.at("i128", 0).and(visitor.visit_i128(1));
        deserialize_f32: () => self.at("f32", 0).and(visitor.visit_f32(1.0));
        deserialize_f64: () => self.at("f64", 0).and(visitor.visit_f64(1.0));
        deserialize_char: () => self.at("char", 0).and(visitor.visit_char('a'));
        deserialize_str | deserialize_string: () => self.at("text", 0).and(visitor.visit_str("a"));
        deserialize_bytes | deserialize_byte_buf: () => self.at("bytes", 0).and(visitor.visit_bytes(&[1; 16]));
        deserialize_unit: () => self.at("unit", 0).and(visitor.visit_unit());
        deserialize_unit_struct: (_: &'static str) => self.deserialize_unit(visitor);
        deserialize_option: () => {
            self.at("option", 1)?;
            if self.path.is_some() { visitor.visit_some(&mut self.part(0)) } else { visitor.visit_none() }
        };
        deserialize_newtype_struct: (_: &'static str) => {
            self.at_named::<V::Value>("newtype", 1, &[])?;
            visitor.visit_newtype_struct(&mut self.part(0))
        };
        deserialize_seq: () => {
            self.at("list", 1)?;
            visitor.visit_seq(Parts(0..usize::from(self.path.is_some()), self))
        };
        deserialize_map: () => {
            self.at("map", 2)?;
            visitor.visit_map(Parts(0..usize::from(self.path.is_some()), self))
        };
        deserialize_tuple: (len: usize) => {
            self.at("tuple", len)?;
            visitor.visit_seq(Parts(0..len, self))
        };
        deserialize_tuple_struct: (_: &'static str, len: usize) => {
            self.at_named::<V::Value>("tuple", len, &[])?;
            visitor.visit_seq(Parts(0..len, self))
        };
        deserialize_struct: (_: &'static str, names: Names) => {
            self.at_named::<V::Value>("struct", names.len(), names)?;
            visitor.visit_seq(Parts(0..names.len(), self))
        };
        deserialize_enum: (_: &'static str, names: Names) => {
            self.at_named::<V::Value>("enum", names.len(), names)?;
            let variant = self.path.map_or(0, |path| path[0]);
            visitor.visit_enum(Variant(names.get(variant).unwrap_or(&""), &mut self.part(variant)))
        };
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The parts that are yet to come.
struct Parts<'p, 'a>(std::ops::Range<usize>, &'p mut Probe<'a>);

impl<'de> de::SeqAccess<'de> for Parts<'_, '_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.0.next().map(|part| seed.deserialize(&mut self.1.part(part))).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_, '_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(&mut self.1.part(1))
    }
}

struct Variant<'p, 'a>(&'static str, &'p mut Probe<'a>);

impl<'de, 'p, 'a> de::EnumAccess<'de> for Variant<'p, 'a> {
    type Error = Fault;
    type Variant = &'p mut Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Fault> {
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(self.0))?, self.1))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Probe<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        self.at("unit", 0)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self)
    }

    methods! { self, visitor;
        tuple_variant: (len: usize) => de::Deserializer::deserialize_tuple(self, len, visitor);
        struct_variant: (names: Names) => {
            self.note("struct", names.len(), names, None)?;
            visitor.visit_seq(Parts(0..names.len(), self))
        };
    }
}
