//! The reading half: bounds depth and counts, refuses unknown fields, and undoes JSON's spellings.

use std::fmt;
use std::string::String;
use std::vec::Vec;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected,
    VariantAccess, Visitor,
};

use super::{Adapted, Dialect, MAX_DEPTH, Role, Scope, TOO_DEEP, Watch, marked_number};
use crate::value::ENTITY_NEWTYPE;

type Name = &'static str;

impl<'de, T: DeserializeSeed<'de>, D: Dialect> DeserializeSeed<'de> for Adapted<'_, T, D> {
    type Value = T::Value;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize<R: Deserializer<'de>>(self, reader: R) -> Result<T::Value, R::Error> {
        self.scope.check_depth()?;
        self.inner.deserialize(self.scope.wrap(reader))
    }
}

impl<D: Dialect> Scope<'_, D> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_depth<E: Error>(self) -> Result<(), E> {
        if self.depth > MAX_DEPTH { Err(E::custom(self.refuse(TOO_DEEP))) } else { Ok(()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count_item<E: Error>(self) -> Result<(), E> {
        if !D::IS_TEXT && matches!(self.role, Role::Counted) {
            let left = self.watch.items.get().checked_sub(1);
            let why = "a collection claims far more items than there are bytes";
            self.watch.items.set(left.ok_or_else(|| E::custom(self.refuse(why)))?);
        }
        Ok(())
    }

    /// Collections allocate for a hint, so it is kept in proportion to the section.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn believable(self, hint: Option<usize>) -> Option<usize> {
        hint.map(|hint| hint.min(self.watch.items.get() / Watch::<D>::ITEMS_PER_BYTE))
    }
}

macro_rules! requests {
    ($($method:ident($($argument:ident: $type:ty),*) as $role:expr;)+) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, R::Error> {
            self.inner.$method($($argument,)* self.scope.with($role).wrap(visitor))
        }
    )+};
    ($($method:ident)+) => { requests! { $($method() as Role::Plain;)+ } };
}

/// Requests that JSON may answer with something of another type.
macro_rules! respelt {
    ($($method:ident($($name:ident)?) as $role:expr;)+) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method<V: Visitor<'de>>(self, $($name: Name,)? visitor: V) -> Result<V::Value, R::Error> {
            if D::IS_JSON && !matches!(self.scope.role, Role::Key) {
                return self.inner.deserialize_any(self.scope.with($role).wrap(visitor));
            }
            self.inner.$method($($name,)? visitor)
        }
    )+};
}

impl<'de, R: Deserializer<'de>, D: Dialect> Deserializer<'de> for Adapted<'_, R, D> {
    type Error = R::Error;

    requests!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    requests!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    requests!(deserialize_bool deserialize_char deserialize_str deserialize_string);
    requests!(deserialize_bytes deserialize_byte_buf deserialize_option);
    requests!(deserialize_any deserialize_ignored_any);
    requests! {
        deserialize_seq() as Role::Counted;
        deserialize_map() as Role::Counted;
        deserialize_tuple(len: usize) as Role::Plain;
        deserialize_tuple_struct(name: Name, len: usize) as Role::Plain;
        deserialize_struct(name: Name, fields: &'static [Name]) as Role::Fields(fields);
        deserialize_enum(name: Name, variants: &'static [Name]) as Role::Plain;
    }
    respelt! {
        deserialize_f32() as Role::Plain;
        deserialize_f64() as Role::Plain;
        deserialize_unit() as Role::Unit;
        deserialize_unit_struct(name) as Role::Unit;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, R::Error> {
        self.inner.deserialize_identifier(self.scope.wrap(visitor))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: Name,
        visitor: V,
    ) -> Result<V::Value, R::Error> {
        if D::IS_TEXT && name == ENTITY_NEWTYPE {
            return self.inner.deserialize_str(visitor);
        }
        self.inner.deserialize_newtype_struct(name, self.scope.wrap(visitor))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_human_readable(&self) -> bool {
        D::IS_TEXT
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),+) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            self.inner.$method(value)
        }
    )+};
}

macro_rules! strings {
    ($($method:ident: $type:ty),+) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method<E: Error>(self, text: $type) -> Result<V::Value, E> {
            if let Role::Fields(fields) = self.scope.role && !fields.contains(&&*text) {
                return Err(E::unknown_field(&text, fields));
            }
            match marked_number(&text).filter(|_| D::IS_JSON) {
                Some(_) if text.starts_with("$$") => self.inner.visit_str(&text[1..]),
                Some(number) => self.inner.visit_f64(number),
                None => self.inner.$method(text),
            }
        }
    )+};
}

impl<'de, V: Visitor<'de>, D: Dialect> Visitor<'de> for Adapted<'_, V, D> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    scalars!(visit_i8: i8, visit_i16: i16, visit_i32: i32, visit_i64: i64, visit_i128: i128);
    scalars!(visit_u8: u8, visit_u16: u16, visit_u32: u32, visit_u64: u64, visit_u128: u128);
    scalars!(visit_bool: bool, visit_char: char, visit_f32: f32, visit_f64: f64);
    scalars!(visit_bytes: &[u8], visit_borrowed_bytes: &'de [u8], visit_byte_buf: Vec<u8>);
    strings!(visit_str: &str, visit_borrowed_str: &'de str, visit_string: String);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.inner.visit_none()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.inner.visit_unit()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_some<R: Deserializer<'de>>(self, reader: R) -> Result<V::Value, R::Error> {
        self.scope.deeper().check_depth()?;
        self.inner.visit_some(self.scope.deeper().wrap(reader))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_newtype_struct<R: Deserializer<'de>>(self, reader: R) -> Result<V::Value, R::Error> {
        self.scope.deeper().check_depth()?;
        self.inner.visit_newtype_struct(self.scope.deeper().with(self.scope.role).wrap(reader))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(self.scope.wrap(items))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<V::Value, A::Error> {
        match self.scope.role {
            Role::Unit if entries.next_key::<IgnoredAny>()?.is_none() => self.inner.visit_unit(),
            Role::Unit => Err(Error::invalid_type(Unexpected::Map, &self)),
            _ => self.inner.visit_map(self.scope.wrap(entries)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<V::Value, A::Error> {
        self.inner.visit_enum(self.scope.wrap(variant))
    }
}

impl<'de, A: SeqAccess<'de>, D: Dialect> SeqAccess<'de> for Adapted<'_, A, D> {
    type Error = A::Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        self.scope.count_item()?;
        self.inner.next_element_seed(self.scope.deeper().wrap(seed))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> Option<usize> {
        self.scope.believable(self.inner.size_hint())
    }
}

impl<'de, A: MapAccess<'de>, D: Dialect> MapAccess<'de> for Adapted<'_, A, D> {
    type Error = A::Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        self.scope.count_item()?;
        let role = if let Role::Fields(_) = self.scope.role { self.scope.role } else { Role::Key };
        self.inner.next_key_seed(self.scope.deeper().with(role).wrap(seed))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, A::Error> {
        self.inner.next_value_seed(self.scope.deeper().wrap(seed))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_hint(&self) -> Option<usize> {
        self.scope.believable(self.inner.size_hint())
    }
}

impl<'de, 'w, A: EnumAccess<'de>, D: Dialect> EnumAccess<'de> for Adapted<'w, A, D> {
    type Error = A::Error;
    type Variant = Adapted<'w, A::Variant, D>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant_seed<T: DeserializeSeed<'de>>(
        self,
        seed: T,
    ) -> Result<(T::Value, Self::Variant), A::Error> {
        let (name, contents) = self.inner.variant_seed(seed)?;
        Ok((name, self.scope.deeper().wrap(contents)))
    }
}

impl<'de, A: VariantAccess<'de>, D: Dialect> VariantAccess<'de> for Adapted<'_, A, D> {
    type Error = A::Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, A::Error> {
        self.inner.newtype_variant_seed(self.scope.wrap(seed))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.inner.tuple_variant(len, self.scope.wrap(visitor))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.inner.struct_variant(fields, self.scope.with(Role::Fields(fields)).wrap(visitor))
    }
}
