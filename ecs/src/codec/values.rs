//! Users' types, as code that does not name them sees them.

use std::any::type_name;
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Decoder, Encoder, Fault, Token};

/// A value that can be written.
pub(crate) trait Encode {
    fn encode(&self, encoder: &mut Encoder) -> Result<(), Fault>;
}

impl<T: Serialize + ?Sized> Encode for T {
    #[inline]
    fn encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        self.serialize(encoder)
    }
}

/// A `Vec` that values are read into.
pub(crate) trait Values {
    /// Appends all the values that `decoder` has.
    fn decode(&mut self, decoder: &mut Decoder<'_, '_>) -> Result<(), Fault>;

    fn len(&self) -> usize;

    fn at(&self, position: usize) -> &dyn Encode;

    fn truncate(&mut self, len: usize);
}

impl<T: Serialize + DeserializeOwned> Values for Vec<T> {
    fn decode(&mut self, decoder: &mut Decoder<'_, '_>) -> Result<(), Fault> {
        self.reserve(decoder.believable_count(size_of::<T>()));
        let mark = decoder.root();
        while tri!(decoder.next_item(mark, type_name::<T>())) {
            self.push(tri!(T::deserialize(&mut *decoder)));
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.len()
    }

    fn at(&self, position: usize) -> &dyn Encode {
        &self[position]
    }

    fn truncate(&mut self, len: usize) {
        self.truncate(len);
    }
}

impl dyn Values + '_ {
    pub(crate) fn last(&self) -> &dyn Encode {
        self.at(self.len() - 1)
    }

    /// The tokens of the last value, which is dropped.
    pub(crate) fn pop_tokens(&mut self, is_readable: bool) -> Result<Vec<Token<'static>>, Fault> {
        let tokens = Encoder::record(self.last(), is_readable);
        self.truncate(self.len() - 1);
        tokens
    }
}
