//! Reading a bare value from untrusted bytes. No count is passed on as a hint, so none is allocated for.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Visitor};

use crate::error::{Fault, ensure};
use crate::limits::DEPTH;
use crate::wire::Reader;

/// The counterpart of [`Serializer`](super::serializer::Serializer).
pub struct Deserializer<'a> {
    pub reader: Reader<'a>,
    pub step: Option<f64>,
    pub variants: &'a [&'static str],
    pub depth: usize,
}

impl<'a> Deserializer<'a> {
    #[inline]
    fn inner<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        ensure!(self.depth < DEPTH, "it nests more than {DEPTH} deep");
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    #[inline]
    fn signed(&mut self) -> Result<i64, Fault> {
        let bits: u64 = self.reader.number()?;
        Ok((bits >> 1).cast_signed() ^ -(bits & 1).cast_signed())
    }

    #[inline]
    fn rounded(&mut self, step: f64) -> Result<f64, Fault> {
        let [low, middle, high] = self.reader.array()?;
        Ok(f64::from(i32::from_le_bytes([0, low, middle, high]) >> 8) * step)
    }

    #[inline]
    fn fields(&mut self, left: usize) -> Items<'_, 'a> {
        Items { source: self, left, is_counted: false }
    }

    fn counted(&mut self) -> Result<Items<'_, 'a>, Fault> {
        Ok(Items { left: self.reader.number()?, source: self, is_counted: true })
    }
}

macro_rules! methods {
    ($this:ident, $visitor:ident; $($($method:ident)|+: $arguments:tt => $body:expr;)+) => {
        $($(methods! { @one $this, $visitor, $method $arguments $body })+)+
    };
    (@one $this:ident, $visitor:ident, $method:ident($($name:tt: $type:ty),*) $body:expr) => {
        #[inline]
        fn $method<V: Visitor<'de>>($this, $($name: $type,)* $visitor: V) -> Result<V::Value, Fault> {
            $body
        }
    };
}

pub(super) use methods;

pub(super) type Names = &'static [&'static str];

impl<'de> de::Deserializer<'de> for &mut Deserializer<'_> {
    type Error = Fault;

    methods! { self, visitor;
        deserialize_any | deserialize_identifier | deserialize_ignored_any: () => {
            drop(visitor);
            Err(Fault::new("it needs names"))
        };
        deserialize_bool: () => visitor.visit_bool(self.reader.byte()? != 0);
        deserialize_u8: () => visitor.visit_u8(self.reader.byte()?);
        deserialize_u16: () => visitor.visit_u16(self.reader.number()?);
        deserialize_u32: () => visitor.visit_u32(self.reader.number()?);
        deserialize_u64: () => visitor.visit_u64(self.reader.number()?);
        deserialize_u128: () => visitor.visit_u128(u128::from_le_bytes(self.reader.array()?));
        deserialize_i8: () => visitor.visit_i8(self.reader.byte()?.cast_signed());
        deserialize_i16: () => visitor.visit_i16(self.signed()?.try_into().map_err(Fault::new)?);
        deserialize_i32: () => visitor.visit_i32(self.signed()?.try_into().map_err(Fault::new)?);
        deserialize_i64: () => visitor.visit_i64(self.signed()?);
        deserialize_i128: () => visitor.visit_i128(i128::from_le_bytes(self.reader.array()?));
        deserialize_f32: () => visitor.visit_f32(match self.step {
            Some(step) => self.rounded(step)? as f32,
            None => f32::from_le_bytes(self.reader.array()?),
        });
        deserialize_f64: () => visitor.visit_f64(match self.step {
            Some(step) => self.rounded(step)?,
            None => f64::from_le_bytes(self.reader.array()?),
        });
        deserialize_char: () => visitor.visit_char(self.reader.number::<u32>()?.try_into().map_err(Fault::new)?);
        deserialize_str | deserialize_string: () => visitor.visit_str(self.reader.text()?);
        deserialize_bytes | deserialize_byte_buf: () => visitor.visit_bytes(self.reader.bytes()?);
        deserialize_option: () => match self.reader.byte()? {
            0 => visitor.visit_none(),
            _ => self.inner(|this| visitor.visit_some(this)),
        };
        deserialize_unit: () => visitor.visit_unit();
        deserialize_unit_struct: (_: &'static str) => visitor.visit_unit();
        deserialize_newtype_struct: (_: &'static str) => self.inner(|this| visitor.visit_newtype_struct(this));
        deserialize_seq: () => visitor.visit_seq(self.counted()?);
        deserialize_map: () => visitor.visit_map(self.counted()?);
        deserialize_tuple: (len: usize) => visitor.visit_seq(self.fields(len));
        deserialize_tuple_struct: (_: &'static str, len: usize) => visitor.visit_seq(self.fields(len));
        deserialize_struct: (_: &'static str, names: Names) => visitor.visit_seq(self.fields(names.len()));
        deserialize_enum: (_: &'static str, _: Names) => visitor.visit_enum(self);
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

struct Items<'s, 'a> {
    source: &'s mut Deserializer<'a>,
    left: usize,
    /// Whether the bytes said how many there are.
    is_counted: bool,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        let before = self.source.reader.0.len();
        let item = self.source.inner(|source| seed.deserialize(source))?;
        ensure!(!self.is_counted || self.source.reader.0.len() < before, "an item is empty");
        self.left = left;
        Ok(Some(item))
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, '_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        self.source.inner(|source| seed.deserialize(source))
    }
}

impl<'de> de::EnumAccess<'de> for &mut Deserializer<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        let name = match self.reader.number::<usize>()?.checked_sub(1) {
            Some(position) => {
                self.variants.get(position).ok_or_else(|| Fault::new("a variant is unknown"))?
            }
            None => self.reader.text()?,
        };
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Deserializer<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        self.inner(|source| seed.deserialize(source))
    }

    methods! { self, visitor;
        tuple_variant: (len: usize) => visitor.visit_seq(self.fields(len));
        struct_variant: (names: Names) => visitor.visit_seq(self.fields(names.len()));
    }
}
