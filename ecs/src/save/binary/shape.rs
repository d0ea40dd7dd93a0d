//! Describes the fields of a value, such as `{x:f32,y:f32}`.
//!
//! Binary values carry no names, so a type whose fields changed would misread them in silence.
//! A shape leaves out whatever differs between two values of one type, and is part of the format.

use std::fmt;
use std::string::String;

use serde::ser::{self, Impossible, Serialize, Serializer};

type Name = &'static str;
type Done = Result<(), fmt::Error>;

pub(super) fn of<T: Serialize>(value: &T) -> String {
    let mut text = String::new();
    Shape(&mut text).describe(value);
    text
}

struct Shape<'a>(&'a mut String);

impl Shape<'_> {
    fn describe<T: Serialize + ?Sized>(&mut self, value: &T) {
        // The error is how `opaque` declines to look inside.
        let _ = value.serialize(Shape(self.0));
    }

    fn word(self, word: &str) -> Done {
        self.0.push_str(word);
        Ok(())
    }

    fn opaque<T>(self, word: &str) -> Result<T, fmt::Error> {
        self.word(word).and(Err(fmt::Error))
    }

    fn open(self, bracket: char) -> Result<Self, fmt::Error> {
        self.0.push(bracket);
        Ok(self)
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: Option<Name>, value: &T) -> Done {
        if !self.0.ends_with(['(', '{']) {
            self.0.push(',');
        }
        self.0.extend(name.into_iter().flat_map(|name| [name, ":"]));
        self.describe(value);
        Ok(())
    }
}

macro_rules! words {
    ($($method:ident($($type:ty),*) $word:literal;)+) => {$(
        fn $method(self, $(_: $type),*) -> Done {
            self.word($word)
        }
    )+};
}

macro_rules! opaque {
    ($($method:ident($($type:ty),*) -> $compound:ident $word:literal;)+) => {$(
        type $compound = Impossible<(), fmt::Error>;

        fn $method(self, $(_: $type),*) -> Result<Self::$compound, fmt::Error> {
            self.opaque($word)
        }
    )+};
}

impl Serializer for Shape<'_> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeStruct = Self;

    words! {
        serialize_i8(i8) "i8"; serialize_i16(i16) "i16"; serialize_i32(i32) "i32";
        serialize_i64(i64) "i64"; serialize_i128(i128) "i128";
        serialize_u8(u8) "u8"; serialize_u16(u16) "u16"; serialize_u32(u32) "u32";
        serialize_u64(u64) "u64"; serialize_u128(u128) "u128";
        serialize_f32(f32) "f32"; serialize_f64(f64) "f64";
        serialize_bool(bool) "bool"; serialize_char(char) "char";
        serialize_str(&str) "str"; serialize_bytes(&[u8]) "bytes";
        serialize_unit() "()"; serialize_unit_struct(Name) "()";
        serialize_none() "option"; serialize_unit_variant(Name, u32, Name) "enum";
    }

    opaque! {
        serialize_seq(Option<usize>) -> SerializeSeq "seq";
        serialize_map(Option<usize>) -> SerializeMap "map";
        serialize_tuple_variant(Name, u32, Name, usize) -> SerializeTupleVariant "enum";
        serialize_struct_variant(Name, u32, Name, usize) -> SerializeStructVariant "enum";
    }

    /// A resource that can be absent has one value, so its contents can be described.
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        if self.0.is_empty() { value.serialize(self.open('?')?) } else { self.word("option") }
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        _: &T,
    ) -> Done {
        self.word("enum")
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        self.open('(')
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Self, fmt::Error> {
        self.open('(')
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, fmt::Error> {
        self.open('{')
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! fields {
    ($($compound:ident::$method:ident($($key:ident)?) $close:literal;)+) => {$(
        impl ser::$compound for Shape<'_> {
            type Ok = ();
            type Error = fmt::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Done {
                self.field(None$(.or(Some($key)))?, value)
            }

            fn end(self) -> Done {
                self.word($close)
            }
        }
    )+};
}

fields! {
    SerializeTuple::serialize_element() ")";
    SerializeTupleStruct::serialize_field() ")";
    SerializeStruct::serialize_field(key) "}";
}
