//! Reads components however they are stored.

use super::Data;
use crate::component::{Component, Form};
use crate::schema::with_value;
use crate::world::Store;
use crate::{Entity, In, World};

/// A reference to scattered fields needs a copy, which only `Copy` makes harmless.
pub(super) const fn is_readable<T: Component + Data>() -> bool {
    !matches!(T::FORM, Form::Fields(_)) || T::COPY.is_some()
}

/// Shows `read` the `T` of `entity`, however it is stored. A
/// [`ComponentVisitor`](super::ComponentVisitor) cannot use [`World::get`], since its `T` may be
/// `soa`.
#[inline]
pub fn with_component<W: World, T: Data + In<W>, R>(
    world: &W,
    entity: Entity,
    read: impl FnOnce(&T) -> R,
) -> Option<R> {
    const { assert!(is_readable::<T>()) };
    let entry = Store::of(world).find::<T>(entity)?;
    // SAFETY: the slot is present, the world stays borrowed, and an `soa` component is `Copy`.
    Some(unsafe { with_value(entry, entity.offset(), read) })
}

/// Shows `read` each `T` in some slots of a block, until it fails. The error comes with its slot.
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
#[inline]
pub(crate) fn try_each_in_block<W: World, T: Data + In<W>, E>(
    world: &W,
    block: usize,
    slots: u64,
    mut read: impl FnMut(&T) -> Result<(), E>,
) -> Result<(), (usize, E)> {
    const { assert!(is_readable::<T>()) };
    let entry = Store::of(world).core().columns[T::INDEX].entry(block);
    for slot in crate::util::bits::Ones(slots & entry.mask) {
        // SAFETY: the slot is present, the world stays borrowed, and an `soa` component is `Copy`.
        unsafe { with_value(entry, slot, &mut read) }.map_err(|error| (slot, error))?;
    }
    Ok(())
}
