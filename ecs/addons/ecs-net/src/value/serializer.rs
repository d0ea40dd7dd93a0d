//! Writing a value bare.

use std::any::type_name;

use serde::ser::{self, Serialize};

use crate::error::{Fault, ensure};
use crate::limits::DEPTH;
use crate::wire::{put, put_bytes};

/// A rounded float is a signed number of three bytes, which keep their places as it changes.
const MAX_STEPS: f64 = ((1 << 23) - 1) as f64;

pub struct Serializer<'a> {
    pub out: &'a mut Vec<u8>,
    /// What floats are rounded to.
    pub step: Option<f64>,
    /// The names that are written as their position, from 1. Any other follows a 0.
    pub variants: &'a [&'static str],
    pub depth: usize,
}

type Done = Result<(), Fault>;

impl Serializer<'_> {
    #[inline]
    fn inner<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        ensure!(self.depth < DEPTH, "it nests more than {DEPTH} deep");
        self.depth += 1;
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }

    /// An item of a list takes some room, or a count could keep the reader busy for nothing.
    #[inline]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        let start = self.out.len();
        self.inner(value)?;
        ensure!(self.out.len() > start, "an item is empty");
        Ok(())
    }

    #[inline]
    fn raw(&mut self, bytes: &[u8]) -> Done {
        self.out.extend_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn number(&mut self, number: impl Into<u64>) -> Done {
        put(self.out, number);
        Ok(())
    }

    #[inline]
    fn signed(&mut self, number: impl Into<i64>) -> Done {
        let number = number.into();
        self.number((number << 1 ^ number >> 63).cast_unsigned())
    }

    #[inline]
    fn float(&mut self, number: f64, exact: &[u8]) -> Done {
        let Some(step) = self.step else { return self.raw(exact) };
        let steps = number / step;
        ensure!(steps.abs() <= MAX_STEPS, "a float is out of range");
        // Without SSE4.1, `round` is a call.
        self.raw(&((steps + 0.5_f64.copysign(steps)) as i32).to_le_bytes()[..3])
    }

    fn variant(&mut self, name: &str) -> &mut Self {
        let position = self.variants.iter().position(|&known| known == name);
        put(self.out, position.map_or(0, |position| position as u64 + 1));
        if position.is_none() {
            put_bytes(self.out, name.as_bytes());
        }
        self
    }

    /// Writes a list. The items of a hash table are sorted, so that equal tables have equal bytes.
    fn list<I: IntoIterator>(&mut self, items: I, write: fn(&mut Self, I::Item) -> Done) -> Done {
        let mut items = items.into_iter();
        let (count, most) = items.size_hint();
        self.counted(most.filter(|&most| most == count))?;
        // Serde shows no other difference from a collection whose order has a meaning.
        let path = type_name::<I>().split('<').next().unwrap_or_default();
        if !path.ends_with("HashMap") && !path.ends_with("HashSet") {
            return items.try_for_each(|item| write(self, item));
        }
        let (first, mut ranges) = (self.out.len(), Vec::with_capacity(count));
        for item in items {
            let start = self.out.len() - first;
            write(self, item)?;
            ranges.push(start..self.out.len() - first);
        }
        let bytes = self.out.split_off(first);
        ranges.sort_unstable_by_key(|range| &bytes[range.clone()]);
        ranges.into_iter().try_for_each(|range| self.raw(&bytes[range]))
    }

    fn counted(&mut self, count: Option<usize>) -> Result<&mut Self, Fault> {
        self.number(count.ok_or_else(|| Fault::new("a length is unknown"))? as u64)?;
        Ok(self)
    }
}

macro_rules! methods {
    ($this:ident; $($method:ident($($name:tt: $type:ty),*) -> $output:ty = $body:expr;)+) => {$(
        #[inline]
        fn $method($this, $($name: $type),*) -> Result<$output, Fault> {
            $body
        }
    )+};
}

impl ser::Serializer for &mut Serializer<'_> {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    methods! { self;
        serialize_bool(flag: bool) -> () = self.raw(&[flag.into()]);
        serialize_u8(number: u8) -> () = self.raw(&[number]);
        serialize_u16(number: u16) -> () = self.number(number);
        serialize_u32(number: u32) -> () = self.number(number);
        serialize_u64(number: u64) -> () = self.number(number);
        serialize_u128(number: u128) -> () = self.raw(&number.to_le_bytes());
        serialize_i8(number: i8) -> () = self.raw(&number.to_le_bytes());
        serialize_i16(number: i16) -> () = self.signed(number);
        serialize_i32(number: i32) -> () = self.signed(number);
        serialize_i64(number: i64) -> () = self.signed(number);
        serialize_i128(number: i128) -> () = self.raw(&number.to_le_bytes());
        serialize_f32(number: f32) -> () = self.float(number.into(), &number.to_le_bytes());
        serialize_f64(number: f64) -> () = self.float(number, &number.to_le_bytes());
        serialize_char(letter: char) -> () = self.number(letter);
        serialize_str(text: &str) -> () = self.serialize_bytes(text.as_bytes());
        serialize_bytes(bytes: &[u8]) -> () = self.counted(Some(bytes.len()))?.raw(bytes);
        serialize_none() -> () = self.raw(&[0]);
        serialize_unit() -> () = Ok(());
        serialize_unit_struct(_: &'static str) -> () = Ok(());
        serialize_unit_variant(_: &'static str, _: u32, name: &'static str) -> () = self.variant(name).serialize_unit();
        serialize_seq(count: Option<usize>) -> Self = self.counted(count);
        serialize_map(count: Option<usize>) -> Self = self.counted(count);
        serialize_tuple(_: usize) -> Self = Ok(self);
        serialize_tuple_struct(_: &'static str, _: usize) -> Self = Ok(self);
        serialize_struct(_: &'static str, _: usize) -> Self = Ok(self);
        serialize_tuple_variant(_: &'static str, _: u32, name: &'static str, _: usize) -> Self = Ok(self.variant(name));
        serialize_struct_variant(_: &'static str, _: u32, name: &'static str, _: usize) -> Self = Ok(self.variant(name));
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.out.push(1);
        self.inner(value)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        self.inner(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Done {
        self.variant(name).inner(value)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Done {
        self.list(items, |this, item| this.item(&item))
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Done {
        self.list(entries, |this, (key, value)| this.item(&key).and_then(|()| this.inner(&value)))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($kind:ident { $($method:ident($($key:ty)?) by $write:ident),+ $(; $skip:ident)? })+) => {$(
        impl ser::$kind for &mut Serializer<'_> {
            type Ok = ();
            type Error = Fault;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Done {
                self.$write(value)
            })+

            $(fn $skip(&mut self, _: &'static str) -> Done {
                Err(Fault::new("a field is left out"))
            })?

            #[inline]
            fn end(self) -> Done {
                Ok(())
            }
        }
    )+};
}

compounds! {
    SerializeSeq { serialize_element() by item }
    SerializeMap { serialize_key() by item, serialize_value() by inner }
    SerializeTuple { serialize_element() by inner }
    SerializeTupleStruct { serialize_field() by inner }
    SerializeTupleVariant { serialize_field() by inner }
    SerializeStruct { serialize_field(&'static str) by inner; skip_field }
    SerializeStructVariant { serialize_field(&'static str) by inner; skip_field }
}
