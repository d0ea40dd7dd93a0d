//! Supplying the components that another one requires.

use super::bundle::Sink;
use super::writer::Writer;
use crate::schema::{In, Schema};
use crate::storage::Requirement;

/// A component with `#[component(requires(..))]`, in a world that has all it requires.
pub trait Requires<W: Schema> {
    /// Its requirements, in written order.
    const LIST: &'static [Requirement];

    /// Gives the entity the value of one of them.
    fn supply(position: usize, entity: &mut Requirer<'_, W>);
}

/// An entity that lacks a component which another requires.
pub struct Requirer<'w, W: Schema>(pub(super) Writer<'w, W>);

impl<W: Schema> Requirer<'_, W> {
    /// Inserts it.
    pub fn put<T: In<W>>(&mut self, make: impl FnOnce() -> T) {
        self.0.put(make());
    }
}
