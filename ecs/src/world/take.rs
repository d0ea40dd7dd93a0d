//! Taking a bundle back from an entity.

use super::bundle::{Alone, Bundle, Composite};
use super::store::Store;
use crate::entity::{Entity, Located};
use crate::schema::{In, Schema, Signature};
use crate::util::tuples::for_tuples;

/// A bundle that [`World::take`](crate::World::take) can put together again: a component, an
/// `Option` or a tuple of such bundles, or a struct that derives `Bundle`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be taken from an entity of the world `{W}`",
    note = "it must be made of components that `{W}` lists"
)]
pub trait Take<W: Schema>: Bundle<W> + Repack<W, <Self as Bundle<W>>::__Shape> {}

impl<W: Schema, B: Bundle<W> + Repack<W, B::__Shape>> Take<W> for B {}

/// What a [`Take`] of the shape `S` does.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be taken from an entity",
    note = "take a component, or an `Option`, a tuple or a derived bundle of components"
)]
pub trait Repack<W: Schema, S = Composite>: Sized {
    /// The components to take, unless the entity lacks one that is needed.
    #[doc(hidden)]
    fn find(entity: &Giver<'_, W>) -> Option<Signature<W>>;

    /// `None` only where `find` gives that.
    #[doc(hidden)]
    fn take(entity: &mut Giver<'_, W>) -> Option<Self>;
}

/// A live entity that is giving up components.
pub struct Giver<'w, W: Schema> {
    store: &'w mut Store<W>,
    at: Located,
    /// The components that are unwired, and so can go. Safe code can implement `Repack`, and a
    /// relation that went otherwise would leave its link behind.
    released: Signature<W>,
}

impl<W: Schema> Store<W> {
    pub(super) fn take<B: Take<W>>(&mut self, entity: Entity) -> Option<B> {
        let at = self.core().entities.find(entity)?;
        let mut giver = Giver { store: self, at, released: Signature::EMPTY };
        let found = B::find(&giver)?;
        let components =
            const { &B::ACCESS }.components().filter(|&component| found.has_index(component));
        giver.released = components.clone().fold(Signature::EMPTY, Signature::with_index);
        giver.store.raw().prepare_remove(components, at);
        let bundle = B::take(&mut giver);
        self.raw().finish_edit();
        bundle
    }
}

impl<W: Schema, T: In<W>> Repack<W, Alone> for T {
    fn find(entity: &Giver<'_, W>) -> Option<Signature<W>> {
        entity.store.core().columns[T::INDEX]
            .has(entity.at.slot)
            .then(|| Signature::EMPTY.with_index(T::INDEX))
    }

    fn take(entity: &mut Giver<'_, W>) -> Option<Self> {
        if !entity.released.has::<T>() {
            return None;
        }
        let (column, edit) = entity.store.core_mut().edit(T::INDEX);
        column.take(entity.at, edit)
    }
}

impl<W: Schema, B: Take<W>> Repack<W> for Option<B> {
    fn find(entity: &Giver<'_, W>) -> Option<Signature<W>> {
        B::find(entity).or(Some(Signature::EMPTY))
    }

    fn take(entity: &mut Giver<'_, W>) -> Option<Self> {
        Some(B::find(entity).and_then(|_| B::take(entity)))
    }
}

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        #[allow(unused_variables, reason = "the empty tuple")]
        impl<W: Schema, $($name: Take<W>),*> Repack<W> for ($($name,)*) {
            fn find(entity: &Giver<'_, W>) -> Option<Signature<W>> {
                Some(Signature::EMPTY $(.union($name::find(entity)?))*)
            }

            fn take(entity: &mut Giver<'_, W>) -> Option<Self> {
                Some(($($name::take(entity)?,)*))
            }
        }
    };
}

for_tuples!(tuple);
