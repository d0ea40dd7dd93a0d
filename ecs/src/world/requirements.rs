//! Supplying the components that another one requires.

use super::bundle::Sink;
use super::store::{Store, Writer};
use crate::entity::Entity;
use crate::schema::{In, Schema};
use crate::storage::{RawWorld, Wiring};

/// A component with `#[component(requires(..))]`, in a world that has all it requires.
pub trait Requires<W: Schema> {
    /// Offers a value for each requirement.
    fn insert_requirements(entity: &mut Requirer<'_, W>);
}

/// An entity that has just gained a component with requirements.
pub struct Requirer<'w, W: Schema> {
    writer: Writer<'w, W>,
    /// By component: whether to leave it out, as a load does with those that its file covers.
    withheld: &'w [bool],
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

impl Wiring {
    /// Adds the requirements of `T`.
    pub const fn requirements<W: Schema, T: Requires<W>>(self) -> Self {
        unsafe fn insert_requirements<W: Schema, T: Requires<W>>(
            world: RawWorld<'_>,
            entity: Entity,
            withheld: &[bool],
        ) {
            // SAFETY: the wiring is in the table of `W`, so the world is one.
            let store = unsafe { world.core.cast::<Store<W>>().as_mut() };
            if let Some(writer) = store.writer(entity) {
                T::insert_requirements(&mut Requirer { writer, withheld });
            }
        }
        Self { requirements: Some(insert_requirements::<W, T>), ..self }
    }
}
