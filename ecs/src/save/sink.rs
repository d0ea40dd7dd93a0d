//! Writes the values of one type, and proves that they would load as they are.
//!
//! The proof is to read a value back and compare. That is done for the first value of each shape.
//! If the type only copied it in, it will do the same with others. If it did anything else, such as
//! convert or choose, every value is read back.

use std::boxed::Box;
use std::collections::HashSet;
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, mem};

use super::types::{Saved, SavedType, Staged};
use crate::Entity;
use crate::codec::token::are_same;
use crate::codec::{Decoder, Dialect, Encoder, Fault, MAX_DEPTH, Reading, Token, Values};

/// A larger value is not taken apart to see what its type does: reading each one back costs less.
const MAX_PROBED_BYTES: usize = 1 << 16;

/// An encoding of tokens.
pub(super) trait Spelling {
    fn dialect(&self) -> Dialect;

    fn write(&mut self, tokens: &[Token<'static>]) -> Result<(), String>;

    /// What a load would make of the last value, if that is not its own tokens.
    fn read_back(&self) -> Option<Result<Vec<Token<'_>>, String>> {
        None
    }
}

pub(super) enum Target<'a> {
    /// The encoder's own bytes.
    #[cfg_attr(not(feature = "postcard"), expect(dead_code))]
    Bytes,
    Tokens(&'a mut dyn Spelling),
    /// Nothing is written, but each handle is shown.
    Handles(&'a mut dyn FnMut(Entity)),
}

pub(super) enum Refusal {
    /// These values cannot be written as bare bytes.
    NeedsTags,
    Unwritable(String),
    Unreadable(String),
}

pub(super) struct Sink<'a> {
    pub(super) encoder: Encoder,
    pub(super) refusal: Option<Refusal>,
    /// Whether each value needs more than to be encoded.
    is_watchful: bool,
    verifies: bool,
    ty: &'a SavedType,
    target: Target<'a>,
    copies: Box<dyn Staged>,
    reading: Reading<'static>,
    /// Hashes of the shapes that need no more proof.
    proven: HashSet<u64>,
}

impl<'a> Sink<'a> {
    /// `bytes` are appended to, if they are the target.
    pub(super) fn new(
        ty: &'a SavedType,
        target: Target<'a>,
        bytes: Vec<u8>,
        verifies: bool,
    ) -> Self {
        let (mut encoder, dialect) = match &target {
            Target::Bytes => (Encoder::of_bytes(bytes), Dialect::Compact),
            Target::Tokens(spelling) => (Encoder::of_tokens(true), spelling.dialect()),
            Target::Handles(_) => (Encoder::of_handles(), Dialect::Readable),
        };
        encoder.max_depth = MAX_DEPTH;
        Self {
            encoder,
            refusal: None,
            is_watchful: verifies || !matches!(target, Target::Bytes),
            verifies,
            ty,
            target,
            copies: ty.no_values(),
            reading: Reading::new(dialect, &[]),
            proven: HashSet::new(),
        }
    }

    /// After an error, [`refusal`](Self::refusal) says why.
    #[inline(never)]
    pub(super) fn put(&mut self, value: &dyn Saved) -> Result<(), ()> {
        let start = self.encoder.bytes.len();
        self.encoder.begin();
        match value.encode(&mut self.encoder) {
            Ok(()) if !(self.is_watchful | self.encoder.is_novel) => Ok(()),
            written => self.review(written, value, start),
        }
    }

    #[inline(never)]
    fn review(
        &mut self,
        written: Result<(), Fault>,
        value: &dyn Saved,
        start: usize,
    ) -> Result<(), ()> {
        let mut tokens = mem::take(&mut self.encoder.tokens);
        let outcome = match (&mut self.target, written) {
            (Target::Handles(visit), _) => {
                self.ty.visit_entities(value, *visit);
                Ok(())
            }
            (Target::Bytes, Ok(())) => self.check_bytes(value, start).ok_or(Refusal::NeedsTags),
            // Writing with tags will fail too, and say why.
            (Target::Bytes, Err(_)) => Err(Refusal::NeedsTags),
            (Target::Tokens(_), Ok(())) => self.write_tokens(value, &tokens),
            (Target::Tokens(_), Err(fault)) => Err(Refusal::Unwritable(fault.to_string())),
        };
        tokens.clear();
        self.encoder.tokens = tokens;
        self.copies.truncate(0);
        outcome.map_err(|refusal| self.refusal = Some(refusal))
    }

    /// Checks the bytes from `start` on.
    fn check_bytes(&mut self, value: &dyn Saved, start: usize) -> Option<()> {
        let (is_novel, end) = (self.encoder.is_novel, self.encoder.bytes.len());
        self.encoder.settle().then_some(())?;
        let copies: &mut dyn Values = &mut *self.copies;
        let mut decoder = Decoder::of_bytes(&self.encoder.layout, &self.encoder.bytes[start..], 1);
        copies.decode(&mut decoder).ok().filter(|()| decoder.is_used_up())?;

        self.encoder.begin();
        copies.last().encode(&mut self.encoder).ok().filter(|()| !self.encoder.is_novel)?;
        let is_same = self.encoder.bytes[start..end] == self.encoder.bytes[end..];
        self.encoder.bytes.truncate(end);

        let record = || Encoder::record(value, false).ok();
        if !is_same {
            are_same(&record()?, &copies.pop_tokens(false).ok()?).then_some(())?;
        }
        if is_novel && !self.is_watchful {
            self.is_watchful =
                end - start > MAX_PROBED_BYTES || !self.reading.is_direct(&record()?, copies);
        }
        Some(())
    }

    fn write_tokens(
        &mut self,
        value: &dyn Saved,
        original: &[Token<'static>],
    ) -> Result<(), Refusal> {
        let Target::Tokens(spelling) = &mut self.target else { return Ok(()) };
        spelling.write(original).map_err(Refusal::Unwritable)?;
        let shape = shape(original);
        if self.proven.contains(&shape) {
            return Ok(());
        }
        let parsed = spelling.read_back().transpose().map_err(Refusal::Unreadable)?;
        let (tokens, copies) = (parsed.as_deref().unwrap_or(original), &mut *self.copies);
        let habits = self
            .reading
            .read(tokens, copies)
            .map_err(|error| Refusal::Unreadable(error.to_string()))?;
        let difference = self.reading.difference(original, tokens, copies);
        let what = match difference.map_err(|fault| Refusal::Unwritable(fault.to_string()))? {
            Some(field) if !field.is_empty() => format!("its `{field}`"),
            Some(_) => "it".into(),
            None if habits.is_untagged && value.differs_from(copies.get(0)) => "it".into(),
            None => {
                if !self.verifies
                    && !habits.may_drop_fields
                    && self.reading.is_direct(tokens, copies)
                {
                    self.proven.insert(shape);
                }
                return Ok(());
            }
        };
        let cause = match habits.is_untagged {
            true => "an earlier variant of an untagged enum takes it too",
            false => "what `Deserialize` makes of it is not what `Serialize` was given",
        };
        Err(Refusal::Unwritable(format!("{what} would load as another value, since {cause}")))
    }
}

/// A hash of all but the scalars' values.
fn shape(tokens: &[Token<'_>]) -> u64 {
    let mix = |hash: u64, word: usize| {
        (hash.rotate_left(23) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    tokens.iter().fold(0, |hash, token| {
        let name = token.name().unwrap_or_default();
        mix(mix(hash, token.tag() as usize + (name.len() << 8)), name.as_ptr().addr())
    })
}
