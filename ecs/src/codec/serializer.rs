//! serde's face of the [`Encoder`]: the part that is compiled for each type.

use std::mem;

use serde::ser::{self, Serialize, Serializer};

use super::encoder::Scope;
use super::layout::NOWHERE;
use super::token::UNIT;
use super::{Encoder, Fault, Tag, Token};

type Name = &'static str;
type Done = Result<(), Fault>;

macro_rules! fixed {
    ($($method:ident($type:ty) $tag:ident, $bytes:expr, $token:expr;)+) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            #[cold]
            #[inline(never)]
            fn otherwise(encoder: &mut Encoder, value: $type) {
                encoder.scalar($token(value));
            }
            self.fixed(Tag::$tag, $bytes(value), value, otherwise);
            Ok(())
        }
    )+};
}

macro_rules! scalars {
    ($($method:ident($($argument:tt: $type:ty),*) => $own:ident($($passed:expr),*);)+) => {$(
        #[inline]
        fn $method(self, $($argument: $type),*) -> Done {
            self.$own($($passed),*);
            Ok(())
        }
    )+};
}

impl<'a> Serializer for &'a mut Encoder {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Items<'a>;
    type SerializeMap = Items<'a>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeStruct = Self;
    type SerializeTupleVariant = Variant<'a>;
    type SerializeStructVariant = Variant<'a>;

    fixed! {
        serialize_bool(bool) Bool, |flag| [u8::from(flag)], Token::Bool;
        serialize_u8(u8) U8, u8::to_le_bytes, |n| Token::Unsigned(Tag::U8, u128::from(n));
        serialize_i8(i8) I8, i8::to_le_bytes, |n| Token::Signed(Tag::I8, i128::from(n));
        serialize_f32(f32) F32, f32::to_le_bytes, Token::F32;
        serialize_f64(f64) F64, f64::to_le_bytes, Token::F64;
    }

    scalars! {
        serialize_u16(n: u16) => unsigned(Tag::U16, n.into());
        serialize_u32(n: u32) => unsigned(Tag::U32, n.into());
        serialize_u64(n: u64) => unsigned(Tag::U64, n);
        serialize_u128(n: u128) => scalar(Token::Unsigned(Tag::U128, n));
        serialize_i16(n: i16) => signed(Tag::I16, n.into());
        serialize_i32(n: i32) => signed(Tag::I32, n.into());
        serialize_i64(n: i64) => signed(Tag::I64, n);
        serialize_i128(n: i128) => scalar(Token::Signed(Tag::I128, n));
        serialize_char(letter: char) => scalar(Token::Char(letter));
        serialize_str(text: &str) => text(text);
        serialize_bytes(bytes: &[u8]) => byte_string(bytes);
        serialize_none() => none();
    }

    fn serialize_unit(self) -> Done {
        self.serialize_unit_struct(UNIT)
    }

    /// The name tells it from a unit variant's contents, and from another unit struct.
    fn serialize_unit_struct(self, name: Name) -> Done {
        self.unit_struct(name);
        Ok(())
    }

    fn serialize_unit_variant(self, _: Name, index: u32, name: Name) -> Done {
        // It holds nothing, so it is no level.
        let depth = mem::take(&mut self.depth);
        let scope = self.variant(index, name)?;
        self.scalar(Token::Unit);
        self.leave(scope);
        self.depth = depth;
        Ok(())
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        let scope = tri!(self.some());
        tri!(value.serialize(&mut *self));
        self.leave(scope);
        Ok(())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Done {
        tri!(self.wrap(name));
        tri!(value.serialize(&mut *self));
        self.depth -= 1;
        Ok(())
    }

    #[inline]
    fn serialize_newtype_variant<T>(self, _: Name, index: u32, name: Name, value: &T) -> Done
    where
        T: Serialize + ?Sized,
    {
        let scope = tri!(self.variant(index, name));
        tri!(value.serialize(&mut *self));
        self.leave(scope);
        Ok(())
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Items<'a>, Fault> {
        Items::new(self, Tag::List, len)
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Items<'a>, Fault> {
        Items::new(self, Tag::Map, len)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, Fault> {
        tri!(self.open(Tag::Tuple, ""));
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: Name, len: usize) -> Result<Self, Fault> {
        self.serialize_tuple(len)
    }

    #[inline]
    fn serialize_struct(self, name: Name, _: usize) -> Result<Self, Fault> {
        tri!(self.open(Tag::Struct, name));
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        index: u32,
        name: Name,
        len: usize,
    ) -> Result<Variant<'a>, Fault> {
        Ok(Variant { scope: self.variant(index, name)?, encoder: self.serialize_tuple(len)? })
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        index: u32,
        name: Name,
        len: usize,
    ) -> Result<Variant<'a>, Fault> {
        Ok(Variant {
            scope: self.variant(index, name)?,
            encoder: self.serialize_struct(name, len)?,
        })
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.is_readable
    }
}

/// A list or map that is being written.
pub struct Items<'a> {
    encoder: &'a mut Encoder,
    scope: Scope,
    /// The first step of each item.
    start: usize,
    left: usize,
}

impl<'a> Items<'a> {
    #[inline]
    fn new(encoder: &'a mut Encoder, tag: Tag, len: Option<usize>) -> Result<Self, Fault> {
        let scope = tri!(encoder.collection(tag, len));
        Ok(Self { start: encoder.at, encoder, scope, left: len.unwrap_or(0) })
    }

    #[inline]
    fn next(&mut self) -> &mut Encoder {
        if self.start == NOWHERE {
            self.start = self.encoder.learnt_item(self.scope);
        }
        (self.encoder.at, self.left) = (self.start, self.left.wrapping_sub(1));
        self.encoder
    }

    #[inline]
    fn finish(self) {
        self.encoder.leave_collection(self.scope, self.left == 0);
    }
}

/// A variant with several fields that is being written.
pub struct Variant<'a> {
    scope: Scope,
    encoder: &'a mut Encoder,
}

impl Variant<'_> {
    fn finish(self) {
        self.encoder.close();
        self.encoder.leave(self.scope);
    }
}

macro_rules! compounds {
    ($($trait:ident for $type:ty, $end:ident {
        $($method:ident($self:ident $(, $key:ident)?) => $encoder:expr),+
    })+) => {$(
        impl ser::$trait for $type {
            type Ok = ();
            type Error = Fault;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut $self, $($key: Name,)? value: &T) -> Done {
                    let encoder: &mut Encoder = $encoder;
                    $(encoder.field($key);)?
                    value.serialize(encoder)
                }
            )+

            #[inline]
            fn end(self) -> Done {
                self.$end();
                Ok(())
            }
        }
    )+};
}

compounds! {
    SerializeSeq for Items<'_>, finish { serialize_element(self) => self.next() }
    SerializeMap for Items<'_>, finish {
        serialize_key(self) => self.next(), serialize_value(self) => self.encoder
    }
    SerializeTuple for &mut Encoder, close { serialize_element(self) => self }
    SerializeTupleStruct for &mut Encoder, close { serialize_field(self) => self }
    SerializeStruct for &mut Encoder, close { serialize_field(self, key) => self }
    SerializeTupleVariant for Variant<'_>, finish { serialize_field(self) => self.encoder }
    SerializeStructVariant for Variant<'_>, finish { serialize_field(self, key) => self.encoder }
}
