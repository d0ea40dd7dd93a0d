//! serde's face of the [`Decoder`]: the part that is compiled for each type.
//!
//! Each request calls only the methods of a visitor that fit it, since all others would be
//! compiled for nothing.
#![expect(clippy::redundant_pattern_matching, reason = "`is_ok` is compiled for each type too")]

use std::any::type_name;
use std::borrow::Cow;

use serde::de::value::U64Deserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::assumptions::may_be_tagged;
use super::bytes::Input;
use super::entity::ENTITY_NEWTYPE;
use super::{Decoder, Fault, Tag, Token, Want};

type Name = &'static str;

fn integer<T: TryFrom<u128> + TryFrom<i128>>(token: &mut Token<'_>) -> Option<T> {
    match *token {
        Token::Unsigned(_, number) => T::try_from(number).ok(),
        Token::Signed(_, number) => T::try_from(number).ok(),
        _ => None,
    }
}

macro_rules! unpack {
    ($variant:ident) => {
        |token| if let Token::$variant(value) = *token { Some(value) } else { None }
    };
}

/// Each row has a method that takes the scalar from the bytes if it can, and one that asks for it.
macro_rules! scalars {
    ($(#[$inline:meta] $method:ident $visit:ident $type:ident $tag:ident, $read:expr, $unpack:expr;)+) => {
        impl<'de> Decoder<'_, 'de> {$(
            #[$inline]
            fn $type(&mut self, made: Name) -> Result<$type, Fault> {
                #[cold]
                #[inline(never)]
                fn ask(decoder: &mut Decoder<'_, '_>, made: Name) -> Result<$type, Fault> {
                    decoder.scalar(Tag::$tag, made, $unpack)
                }
                let read: fn(&mut Input<'de>) -> Option<$type> = $read;
                if self.advance(Tag::$tag) && let Some(value) = read(&mut self.input) {
                    return Ok(value);
                }
                ask(self, made)
            }
        )+}

        macro_rules! scalar_requests {
            () => {$(
                #[inline]
                fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
                    visitor.$visit(tri!(self.$type(type_name::<V::Value>())))
                }
            )+};
        }
    };
}

scalars! {
    #[inline] deserialize_bool visit_bool bool Bool, Input::flag, unpack!(Bool);
    #[inline] deserialize_u8 visit_u8 u8 U8, Input::byte, integer;
    #[inline] deserialize_i8 visit_i8 i8 I8, |input| input.array().map(i8::from_le_bytes), integer;
    #[inline] deserialize_f32 visit_f32 f32 F32, |input| input.array().map(f32::from_le_bytes), unpack!(F32);
    #[inline] deserialize_f64 visit_f64 f64 F64, |input| input.array().map(f64::from_le_bytes), unpack!(F64);
    #[inline(never)] deserialize_u16 visit_u16 u16 U16, Input::varint, integer;
    #[inline(never)] deserialize_u32 visit_u32 u32 U32, Input::varint, integer;
    #[inline(never)] deserialize_u64 visit_u64 u64 U64, Input::varint, integer;
    #[inline(never)] deserialize_u128 visit_u128 u128 U128, Input::varint, integer;
    #[inline(never)] deserialize_i16 visit_i16 i16 I16, Input::signed, integer;
    #[inline(never)] deserialize_i32 visit_i32 i32 I32, Input::signed, integer;
    #[inline(never)] deserialize_i64 visit_i64 i64 I64, Input::signed, integer;
    #[inline(never)] deserialize_i128 visit_i128 i128 I128, Input::signed, integer;
    #[inline(never)] deserialize_char visit_char char Char, |input| input.text()?.parse().ok(), unpack!(Char);
}

impl<'de> Deserializer<'de> for &mut Decoder<'_, 'de> {
    type Error = Fault;

    scalar_requests!();

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let want = Want::Any { may_be_tagged: may_be_tagged::<V>() };
        let token = tri!(self.ask(want, type_name::<V::Value>()));
        let scope = self.scope();
        let items = Access::<true> { decoder: self, mark: scope.mark };
        let result = match token {
            Token::List => visitor.visit_seq(items),
            Token::Map => visitor.visit_map(items),
            Token::Some => return visitor.visit_some(self),
            scalar => return visit_scalar(scalar, visitor),
        };
        self.leave(scope, matches!(result, Ok(_)));
        result
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match tri!(self.text(type_name::<V::Value>())) {
            Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
            Cow::Owned(text) => visitor.visit_string(text),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match tri!(self.bytes(type_name::<V::Value>())) {
            Cow::Borrowed(bytes) => visitor.visit_borrowed_bytes(bytes),
            Cow::Owned(bytes) => visitor.visit_byte_buf(bytes),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match tri!(self.identifier()) {
            Ok(name) => visitor.visit_str(name),
            Err(position) => visitor.visit_u64(position),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Some(back) = tri!(self.option(type_name::<V::Value>())) else {
            return visitor.visit_none();
        };
        let result = visitor.visit_some(&mut *self);
        self.at = back;
        result
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_unit_struct("", visitor)
    }

    #[inline]
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: Name,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        tri!(self.unit(name, type_name::<V::Value>()));
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: Name,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if name == ENTITY_NEWTYPE {
            return visitor.visit_u64(tri!(self.handle(type_name::<V::Value>())));
        }
        match tri!(self.unwrap(name, type_name::<V::Value>())) {
            None => visitor.visit_newtype_struct(self),
            Some(mark) => {
                let result = visitor.visit_seq(Access::<false> { decoder: self, mark });
                self.close(mark, matches!(result, Ok(_)));
                result
            }
        }
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let scope = tri!(self.collection(Tag::List, type_name::<V::Value>()));
        let result = visitor.visit_seq(Access::<true> { decoder: self, mark: scope.mark });
        self.leave(scope, matches!(result, Ok(_)));
        result
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let scope = tri!(self.collection(Tag::Map, type_name::<V::Value>()));
        let result = visitor.visit_map(Access::<true> { decoder: self, mark: scope.mark });
        self.leave(scope, matches!(result, Ok(_)));
        result
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple_struct("", len, visitor)
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: Name,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let mark = tri!(self.tuple(name, len, type_name::<V::Value>()));
        let result = visitor.visit_seq(Access::<false> { decoder: self, mark });
        self.close(mark, matches!(result, Ok(_)));
        result
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: Name,
        fields: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let (mark, is_in_order) = tri!(self.record(name, fields, type_name::<V::Value>()));
        let access = Access::<false> { decoder: self, mark };
        let result =
            if is_in_order { visitor.visit_seq(access) } else { visitor.visit_map(access) };
        self.close(mark, matches!(result, Ok(_)));
        result
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: Name,
        variants: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let scope = tri!(self.variant(name, variants, type_name::<V::Value>()));
        let result = visitor.visit_enum(Access::<false> { decoder: self, mark: scope.mark });
        self.leave(scope, matches!(result, Ok(_)));
        result
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        tri!(self.ask(Want::Ignored, type_name::<V::Value>()));
        visitor.visit_unit()
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.is_readable
    }
}

fn visit_scalar<'de, V: Visitor<'de>>(token: Token<'de>, visitor: V) -> Result<V::Value, Fault> {
    match token {
        Token::None => visitor.visit_none(),
        Token::Bool(flag) => visitor.visit_bool(flag),
        // serde's buffer has no room for 128 bits.
        Token::Unsigned(_, n) if n > u64::MAX as u128 => visitor.visit_u128(n),
        Token::Signed(_, n) if n != n as i64 as i128 => visitor.visit_i128(n),
        Token::Unsigned(_, number) => visitor.visit_u64(number as u64),
        Token::Signed(_, number) => visitor.visit_i64(number as i64),
        Token::F32(number) => visitor.visit_f32(number),
        Token::F64(number) => visitor.visit_f64(number),
        Token::Char(letter) => visitor.visit_char(letter),
        Token::Text(text) => visitor.visit_str(&text),
        Token::Bytes(bytes) => visitor.visit_bytes(&bytes),
        Token::Handle(entity) => {
            visitor.visit_newtype_struct(U64Deserializer::new(entity.to_bits()))
        }
        _ => visitor.visit_unit(),
    }
}

/// The items of a list or map if `REPEATS`, and else the parts of a tuple, struct or variant.
struct Access<'d, 'a, 'de, const REPEATS: bool> {
    decoder: &'d mut Decoder<'a, 'de>,
    mark: usize,
}

impl<'de, const REPEATS: bool> SeqAccess<'de> for Access<'_, '_, 'de, REPEATS> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let (decoder, wanted) = (&mut *self.decoder, type_name::<S::Value>());
        let next = if REPEATS {
            decoder.next_item(self.mark, wanted)
        } else {
            decoder.next_field(self.mark, wanted)
        };
        Ok(if tri!(next) { Some(tri!(seed.deserialize(decoder))) } else { None })
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        (REPEATS && self.decoder.left > 0).then_some(self.decoder.left)
    }
}

impl<'de, const REPEATS: bool> MapAccess<'de> for Access<'_, '_, 'de, REPEATS> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let (decoder, wanted) = (&mut *self.decoder, type_name::<S::Value>());
        let next = if REPEATS {
            decoder.next_item(self.mark, wanted)
        } else {
            decoder.next_name(self.mark, wanted)
        };
        Ok(if tri!(next) { Some(tri!(seed.deserialize(decoder))) } else { None })
    }

    /// Fields by name are rare enough for one copy of this to serve them all.
    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        tri!(self.decoder.next_part(self.mark, type_name::<S::Value>()));
        seed.deserialize(&mut *self.decoder)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        SeqAccess::size_hint(self)
    }
}

impl<'de> EnumAccess<'de> for Access<'_, '_, 'de, false> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        tri!(self.decoder.next_part(self.mark, ""));
        Ok((tri!(seed.deserialize(&mut *self.decoder)), self))
    }
}

impl<'de> VariantAccess<'de> for Access<'_, '_, 'de, false> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        self.decoder.next_part(self.mark, "")?;
        self.decoder.unit("", "")
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        tri!(self.decoder.contents(self.mark, type_name::<S::Value>()));
        seed.deserialize(self.decoder)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        tri!(self.decoder.next_part(self.mark, ""));
        self.decoder.deserialize_tuple_struct("", len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        tri!(self.decoder.next_part(self.mark, ""));
        self.decoder.deserialize_struct("", fields, visitor)
    }
}
