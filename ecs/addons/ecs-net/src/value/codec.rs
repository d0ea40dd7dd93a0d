//! Choosing how a value is written, so that it can be read.

use ecs::Entity;
use ecs::data::EntityFields;
use ecs::value::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use super::deserializer::Deserializer;
use super::serializer::Serializer;
use super::shape::Shape;
use super::tree::{Tree, unordered};
use crate::error::{Fault, ensure};
use crate::wire::{Listing, Reader, put_bytes};

/// A type whose values can be sent.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be sent",
    note = "add `#[derive(Data, Serialize, Deserialize)]` to `{Self}`"
)]
pub trait Payload: Serialize + DeserializeOwned + EntityFields + 'static {}

impl<T: Serialize + DeserializeOwned + EntityFields + 'static> Payload for T {}

/// How a value was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Exact,
    /// With its floats as multiples of the type's step.
    Rounded,
    /// As a [`Tree`], for a type that cannot be read without its names.
    Named,
}

impl Form {
    pub fn of(code: u8) -> Result<Self, Fault> {
        let form = [Self::Exact, Self::Rounded, Self::Named].get(usize::from(code)).copied();
        form.ok_or_else(|| Fault::new("a value is in no known form"))
    }
}

/// A value that has been written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blob {
    pub bytes: SmallVec<[u8; 16]>,
    pub form: Form,
    pub has_handles: bool,
}

impl Blob {
    /// Writes it as an event or an input.
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.push(self.form as u8);
        put_bytes(out, &self.bytes);
    }

    pub(crate) fn read(reader: &mut Reader<'_>, limit: usize) -> Result<Self, Fault> {
        let (form, bytes) = (Form::of(reader.byte()?)?, reader.bytes()?);
        ensure!(
            bytes.len() <= limit,
            "a value has {} bytes, and the limit is {limit}",
            bytes.len()
        );
        Ok(Self { bytes: bytes.into(), form, has_handles: true })
    }
}

/// What it takes to write and read the values of one type.
pub struct Codec {
    pub name: &'static str,
    shape: Shape,
    step: Option<f64>,
    limit: usize,
}

impl Codec {
    pub fn of<T: Payload>(name: &'static str, step: Option<f64>, limit: usize) -> Self {
        Self { name, shape: Shape::of::<T>(), step, limit }
    }

    /// `details` is whatever else both sides must agree on.
    pub fn listing(&self, role: &str, details: impl std::fmt::Debug) -> Listing {
        let text = format!("{} {:?} {details:?}", self.shape.text, self.step.map(f64::to_bits));
        Listing {
            name: format!("the {role} `{}`", self.name),
            shape: crc32fast::hash(text.as_bytes()),
        }
    }

    /// Writes the value, unless that gives `known`.
    #[inline]
    pub fn encode_if_new<T: Payload>(
        &self,
        value: &T,
        may_round: bool,
        known: Option<&Blob>,
        scratch: &mut Vec<u8>,
    ) -> Result<Option<Blob>, Fault> {
        let step = self.step.filter(|_| may_round);
        let form = if step.is_some() { Form::Rounded } else { Form::Exact };
        let is_written = self.write(value, step, scratch).is_ok();
        let alike = known
            .filter(|known| is_written && known.form == form && known.bytes.len() == scratch.len());
        if alike.is_some_and(|known| *known.bytes == **scratch) {
            return Ok(None);
        }
        let is_readable = alike.is_some() && self.shape.is_plain
            || is_written && self.read::<T>(step, scratch).is_ok();
        let form = if is_readable { form } else { self.write_otherwise(value, scratch)? };
        let mut blob = Blob { bytes: SmallVec::from_slice(scratch), form, has_handles: false };
        value.visit_entities(&mut |_| blob.has_handles = true);
        Ok((is_readable || Some(&blob) != known).then_some(blob))
    }

    /// Writes the value without rounding.
    pub fn encode<T: Payload>(&self, value: &T) -> Result<Blob, Fault> {
        self.encode_if_new(value, false, None, &mut Vec::new()).map(Option::unwrap_or_default)
    }

    /// The value, if it is small enough to be sent. One that stays may grow as its handles are mapped.
    #[inline]
    pub fn sendable(&self, blob: Blob) -> Result<Blob, Fault> {
        let (len, limit) = (blob.bytes.len(), self.limit);
        ensure!(len <= limit, "it has {len} bytes, and the limit is {limit}");
        Ok(blob)
    }

    /// For floats that are out of range, and for tagged, flattened or partly skipped types.
    #[cold]
    fn write_otherwise<T: Payload>(&self, value: &T, out: &mut Vec<u8>) -> Result<Form, Fault> {
        let bare_len = self.write(value, None, out).ok().map(|()| out.len());
        if bare_len.is_some() && self.read::<T>(None, out).is_ok() {
            return Ok(Form::Exact);
        }
        let tree = Value::of(value).map_err(Fault::new)?;
        let named = Tree::from(tree.clone());
        self.write(&named, None, out)?;
        let copy: T = self.read_named(out)?;
        // A tree does not tell `Some(None)` from `None`, but the bare length does.
        let mut bare = Vec::new();
        let is_as_long = self.write(&copy, None, &mut bare).ok().map(|()| bare.len()) == bare_len;
        ensure!(
            is_as_long && Value::of(&copy).is_ok_and(|copy| unordered(&copy) == unordered(&tree)),
            "it would be read as another value"
        );
        Ok(Form::Named)
    }

    #[inline]
    pub fn decode<T: Payload>(&self, blob: &Blob) -> Result<T, Fault> {
        match blob.form {
            Form::Exact => self.read(None, &blob.bytes),
            Form::Rounded => self.read(self.step, &blob.bytes),
            Form::Named => self.read_named(&blob.bytes),
        }
        .map_err(|fault| Fault::new(format_args!("a `{}` cannot be read: {fault}", self.name)))
    }

    /// Reads a value, and replaces its handles.
    pub fn decode_mapped<T: Payload>(
        &self,
        blob: &Blob,
        map: &mut dyn FnMut(Entity) -> Entity,
    ) -> Result<T, Fault> {
        let mut value: T = self.decode(blob)?;
        value.map_entities(map);
        Ok(value)
    }

    /// The same value with its handles replaced.
    pub fn remap<T: Payload>(
        &self,
        blob: &Blob,
        map: &mut dyn FnMut(Entity) -> Entity,
    ) -> Result<Blob, Fault> {
        self.encode(&self.decode_mapped::<T>(blob, map)?)
    }

    #[inline]
    fn write<T: Serialize>(
        &self,
        value: &T,
        step: Option<f64>,
        out: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        out.clear();
        value.serialize(&mut Serializer { out, step, variants: &self.shape.variants, depth: 0 })
    }

    #[inline]
    fn read<T: DeserializeOwned>(&self, step: Option<f64>, bytes: &[u8]) -> Result<T, Fault> {
        let mut source =
            Deserializer { reader: Reader(bytes), step, variants: &self.shape.variants, depth: 0 };
        let value = T::deserialize(&mut source)?;
        source.reader.finish().map(|()| value)
    }

    #[cold]
    fn read_named<T: Payload>(&self, bytes: &[u8]) -> Result<T, Fault> {
        Value::from(self.read::<Tree>(None, bytes)?).read().map_err(Fault::new)
    }
}
