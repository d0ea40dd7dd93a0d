//! Supplying the components that another one requires.

use super::bundle::Sink;
use super::store::Writer;
use crate::schema::{In, Schema};

/// A component with `#[component(requires(..))]`, in a world that has all it requires.
pub trait Requires<W: Schema> {
    /// Offers a value for each requirement.
    fn insert_requirements(entity: &mut Requirer<'_, W>);
}

/// An entity that has just gained a component with requirements.
pub struct Requirer<'w, W: Schema> {
    pub(super) writer: Writer<'w, W>,
    /// By component: whether to leave it out, as a load does with those that its file covers.
    pub(super) withheld: &'w [bool],
}

impl<W: Schema> Requirer<'_, W> {
    /// Inserts a `T` unless the entity has one.
    pub fn require<T: In<W>>(&mut self, make: impl FnOnce() -> T) {
        let is_withheld = self.withheld.get(T::INDEX) == Some(&true);
        if !is_withheld && !self.writer.has::<T>() {
            self.writer.put(make());
        }
    }
}
