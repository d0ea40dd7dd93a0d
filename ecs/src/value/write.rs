//! The serializer that builds a [`Value`].

use std::borrow::ToOwned;
use std::boxed::Box;
use std::vec::Vec;

use serde::ser::{self, Serialize};

use super::{ENTITY_NEWTYPE, Kind, Value, ValueError};

type Result<T = Value> = std::result::Result<T, ValueError>;

pub(super) struct Writer;

/// A list or map that is being written, and the variant that it is the contents of.
#[derive(Default)]
pub(super) struct Compound {
    variant: Option<&'static str>,
    keys: Vec<Value>,
    values: Vec<Value>,
}

impl Compound {
    fn of(variant: &'static str) -> Self {
        Self { variant: Some(variant), ..Self::default() }
    }

    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.values.push(Value::of(value)?);
        Ok(())
    }

    fn into_list(self) -> Result {
        Ok(wrap(self.variant, Kind::List(self.values).into()))
    }

    fn into_map(self) -> Result {
        let pairs = self.keys.into_iter().zip(self.values).collect();
        Ok(wrap(self.variant, Value::from_pairs(pairs)))
    }
}

fn wrap(variant: Option<&str>, contents: Value) -> Value {
    match variant {
        Some(name) => Kind::Variant(name.to_owned(), Box::new(contents)).into(),
        None => contents,
    }
}

macro_rules! write_scalars {
    ($($method:ident($type:ty)),+) => {$(
        fn $method(self, value: $type) -> Result {
            Ok(value.into())
        }
    )+};
}

impl ser::Serializer for Writer {
    type Ok = Value;
    type Error = ValueError;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    write_scalars!(serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64));
    write_scalars!(serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64));
    write_scalars!(serialize_i128(i128), serialize_u128(u128));
    write_scalars!(serialize_f32(f32), serialize_f64(f64));
    write_scalars!(serialize_bool(bool), serialize_char(char), serialize_str(&str));

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        Ok(Value::list(bytes.iter().copied()))
    }

    fn serialize_none(self) -> Result {
        Ok(Value::default())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::default())
    }

    fn serialize_unit_struct(self, _: &str) -> Result {
        Ok(Value::default())
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, inner: &T) -> Result {
        let inner = inner.serialize(self)?;
        match name {
            ENTITY_NEWTYPE => inner.read::<crate::Entity>().map(Value::from),
            _ => Ok(inner),
        }
    }

    fn serialize_newtype_variant<T>(self, _: &str, _: u32, variant: &str, inner: &T) -> Result
    where
        T: Serialize + ?Sized,
    {
        Ok(wrap(Some(variant), inner.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound> {
        Ok(Compound::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound> {
        Ok(Compound::default())
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Compound> {
        Ok(Compound::default())
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound> {
        Ok(Compound::default())
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Compound> {
        Ok(Compound::default())
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound> {
        Ok(Compound::of(variant))
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound> {
        Ok(Compound::of(variant))
    }
}

macro_rules! write_compounds {
    ($($trait:ident::$method:ident($($key:ident)?) -> $finish:ident;)+) => {$(
        impl ser::$trait for Compound {
            type Ok = Value;
            type Error = ValueError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &str,)? value: &T) -> Result<()> {
                $(self.keys.push($key.into());)?
                self.push(value)
            }

            fn end(self) -> Result {
                self.$finish()
            }
        }
    )+};
}

write_compounds! {
    SerializeSeq::serialize_element() -> into_list;
    SerializeTuple::serialize_element() -> into_list;
    SerializeTupleStruct::serialize_field() -> into_list;
    SerializeTupleVariant::serialize_field() -> into_list;
    SerializeStruct::serialize_field(key) -> into_map;
    SerializeStructVariant::serialize_field(key) -> into_map;
}

impl ser::SerializeMap for Compound {
    type Ok = Value;
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.keys.push(Value::of(key)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.push(value)
    }

    fn end(self) -> Result {
        self.into_map()
    }
}
