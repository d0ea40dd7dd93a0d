//! Wrappers around any serializer and deserializer, which close the gaps between what serde can
//! say and what a save must hold, and bound what a hostile file can ask for.

mod read;
mod write;

use std::cell::Cell;
use std::marker::PhantomData;
use std::string::{String, ToString};

/// How deep a value may nest. With a save's own levels it stays within serde_json's 128.
const MAX_DEPTH: u8 = 120;
const TOO_DEEP: &str = "the value is nested more than 120 levels deep";

/// What an encoding needs done for it.
pub(super) trait Dialect: 'static {
    /// Whether it has names, and writes handles as text.
    const IS_TEXT: bool;
    /// Whether it lacks non-finite numbers and a spelling for `Some`.
    const IS_JSON: bool;
}

/// What the wrappers around one section share.
pub(super) struct Watch<D> {
    /// Why a wrapper gave up. postcard's errors cannot carry a message.
    refusal: Cell<Option<&'static str>>,
    /// How many more items collections may have. An item can take no bytes at all, so a count in
    /// a binary file is not bounded by the file's length.
    items: Cell<usize>,
    dialect: PhantomData<D>,
}

impl<D> Watch<D> {
    /// How many items each byte of a section pays for.
    const ITEMS_PER_BYTE: usize = 64;

    /// For a section of this many bytes.
    pub(super) fn new(bytes: usize) -> Self {
        let items = bytes.saturating_add(1024).saturating_mul(Self::ITEMS_PER_BYTE);
        Self { refusal: Cell::new(None), items: Cell::new(items), dialect: PhantomData }
    }

    /// Wraps a value to be written, or a seed to be read.
    #[inline]
    pub(super) fn wrap<T>(&self, inner: T) -> Adapted<'_, T, D> {
        Adapted { inner, scope: Scope { watch: self, depth: 0, role: Role::Plain } }
    }

    /// Why a wrapper failed, or else `error`.
    #[cold]
    pub(super) fn explain(&self, error: impl ToString) -> String {
        self.refusal.take().map_or_else(|| error.to_string(), String::from)
    }
}

/// One of serde's values, seeds, visitors, serializers, deserializers or accessors, whose nested
/// ones are wrapped in turn.
pub(super) struct Adapted<'w, T, D> {
    inner: T,
    scope: Scope<'w, D>,
}

struct Scope<'w, D> {
    watch: &'w Watch<D>,
    depth: u8,
    role: Role,
}

/// What is known of the value at hand from the one around it.
#[derive(Clone, Copy)]
enum Role {
    Plain,
    /// The bits of an entity.
    Handle,
    /// Directly inside `Some`.
    Present,
    /// A unit, which may have been written as `{}`.
    Unit,
    /// A sequence or map whose length the file gives.
    Counted,
    /// The key of a map.
    Key,
    /// A struct with these fields, or one of its keys.
    Fields(&'static [&'static str]),
}

impl<'w, D> Scope<'w, D> {
    #[inline]
    fn wrap<T>(self, inner: T) -> Adapted<'w, T, D> {
        Adapted { inner, scope: self }
    }

    #[inline]
    fn with(self, role: Role) -> Self {
        Self { role, ..self }
    }

    #[inline]
    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, role: Role::Plain, ..self }
    }

    #[cold]
    fn refuse(self, why: &'static str) -> &'static str {
        self.watch.refusal.set(Some(why));
        why
    }
}

impl<D> Clone for Scope<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for Scope<'_, D> {}

/// For a JSON string that is some `$` and then the name of a number that JSON lacks, that number.
/// With one `$` the string stands for the number, and with more for itself less one `$`.
fn marked_number(text: &str) -> Option<f64> {
    match text.strip_prefix('$')?.trim_start_matches('$') {
        "NaN" => Some(f64::NAN),
        "inf" => Some(f64::INFINITY),
        "-inf" => Some(f64::NEG_INFINITY),
        _ => None,
    }
}
