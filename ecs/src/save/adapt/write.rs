//! The writing half: refuses what would not come back, and spells what JSON cannot.

use serde::ser::{self, Error, Serialize, SerializeMap, Serializer};

use super::{Adapted, Dialect, MAX_DEPTH, Role, TOO_DEEP, marked_number};
use crate::Entity;
use crate::value::ENTITY_NEWTYPE;

type Name = &'static str;

/// The one `f32` whose shortest digits, read as an `f64` and rounded again, give its neighbour.
const ROUNDS_TWICE: f32 = 7.038531e-26;

impl<T: Serialize + ?Sized, D: Dialect> Serialize for Adapted<'_, &T, D> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.scope.depth > MAX_DEPTH {
            return Err(Error::custom(self.scope.refuse(TOO_DEEP)));
        }
        self.inner.serialize(self.scope.wrap(serializer))
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),+) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, value: $type) -> Result<S::Ok, S::Error> {
            self.inner.$method(value)
        }
    )+};
}

macro_rules! compounds {
    ($($method:ident($($argument:ident: $type:ty),+) -> $compound:ident $(, $extra:ident)?;)+) => {$(
        type $compound = Adapted<'w, S::$compound, D>;

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, $($argument: $type),+) -> Result<Self::$compound, S::Error> {
            Ok(self.scope.deeper()$(.$extra())?.wrap(self.inner.$method($($argument),+)?))
        }
    )+};
}

impl<'w, S: Serializer, D: Dialect> Serializer for Adapted<'w, S, D> {
    type Ok = S::Ok;
    type Error = S::Error;

    scalars!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    scalars!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_bool: bool);
    scalars!(serialize_i128: i128, serialize_u128: u128, serialize_char: char, serialize_bytes: &[u8]);

    compounds! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct;
        serialize_struct(name: Name, len: usize) -> SerializeStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize)
            -> SerializeTupleVariant, deeper;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize)
            -> SerializeStructVariant, deeper;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_u64(self, value: u64) -> Result<S::Ok, S::Error> {
        match (self.scope.role, Entity::from_bits(value)) {
            (Role::Handle, Some(entity)) if D::IS_TEXT => self.inner.collect_str(&entity),
            _ => self.inner.serialize_u64(value),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        if D::IS_JSON && (!value.is_finite() || value.abs() == ROUNDS_TWICE) {
            return self.serialize_f64(value.into());
        }
        self.inner.serialize_f32(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_f64(self, value: f64) -> Result<S::Ok, S::Error> {
        if D::IS_JSON && !value.is_finite() {
            return self.inner.collect_str(&format_args!("${value}"));
        }
        self.inner.serialize_f64(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_str(self, text: &str) -> Result<S::Ok, S::Error> {
        if D::IS_JSON && marked_number(text).is_some() {
            return self.inner.collect_str(&format_args!("${text}"));
        }
        self.inner.serialize_str(text)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_none(self) -> Result<S::Ok, S::Error> {
        if D::IS_JSON && matches!(self.scope.role, Role::Present) {
            return Err(Error::custom("JSON cannot tell `Some(None)` from `None`"));
        }
        self.inner.serialize_none()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.inner.serialize_some(&self.scope.deeper().with(Role::Present).wrap(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit(self) -> Result<S::Ok, S::Error> {
        if D::IS_JSON && matches!(self.scope.role, Role::Present) {
            return self.inner.serialize_map(Some(0))?.end();
        }
        self.inner.serialize_unit()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_struct(self, name: Name) -> Result<S::Ok, S::Error> {
        if D::IS_JSON { self.serialize_unit() } else { self.inner.serialize_unit_struct(name) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_variant(
        self,
        name: Name,
        index: u32,
        variant: Name,
    ) -> Result<S::Ok, S::Error> {
        self.inner.serialize_unit_variant(name, index, variant)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        if D::IS_TEXT && name == ENTITY_NEWTYPE {
            return value.serialize(self.scope.with(Role::Handle).wrap(self.inner));
        }
        self.inner
            .serialize_newtype_struct(name, &self.scope.deeper().with(self.scope.role).wrap(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.inner.serialize_newtype_variant(name, index, variant, &self.scope.deeper().wrap(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_human_readable(&self) -> bool {
        D::IS_TEXT
    }
}

macro_rules! parts {
    ($($compound:ident { $($method:ident($($key:ident)?)),+ $(; $skip:ident)? })+) => {$(
        impl<S: ser::$compound, D: Dialect> ser::$compound for Adapted<'_, S, D> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), S::Error> {
                    self.inner.$method($($key,)? &self.scope.wrap(value))
                }
            )+

            $(
                fn $skip(&mut self, key: Name) -> Result<(), S::Error> {
                    let why = "binary saves have no field names, so `skip_serializing_if` would misplace the rest";
                    if D::IS_TEXT { self.inner.$skip(key) } else { Err(Error::custom(self.scope.refuse(why))) }
                }
            )?

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn end(self) -> Result<S::Ok, S::Error> {
                self.inner.end()
            }
        }
    )+};
}

parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(key); skip_field }
    SerializeStructVariant { serialize_field(key); skip_field }
}
