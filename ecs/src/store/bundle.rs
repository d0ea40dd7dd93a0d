//! Sets of components that are spawned or inserted together.

use alloc::boxed::Box;
use core::any::Any;
use core::marker::PhantomData;

use crate::access::{Access, Mode, Presence};
use crate::component::Component;
use crate::entity::Entity;
use crate::error::Error;
use crate::schema::{In, Schema};
use crate::signature::Signature;
use crate::storage::{ComponentInfo, Core};
use crate::tuples::for_tuples;

/// Components of the world `W` that are spawned or inserted together: a component, an `Option` or
/// a tuple of bundles, an [`EntityBuilder`](crate::EntityBuilder), or a struct with
/// [`#[derive(Bundle)]`](macro@crate::Bundle).
///
/// # Safety
///
/// Only this crate and its derives may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component or bundle of the world `{W}`",
    label = "`{W}` cannot store this",
    note = "every component in it needs `#[derive(Component)]`, and an entry under `components` in the `world!` that declares `{W}`"
)]
pub unsafe trait Bundle<W>: Sized + 'static {
    /// A write for each component that it may have.
    #[doc(hidden)]
    const ACCESS: Access;

    /// Whether every value has exactly the components of `ACCESS`, and all are plain.
    #[doc(hidden)]
    const UNIFORM: bool;

    /// The wrapping sum of its components' kinds.
    #[doc(hidden)]
    fn kind(&self) -> u64;

    /// Whether its relations can be made, from `source` or from a new entity.
    #[doc(hidden)]
    fn check(&self, world: &Core, source: Option<Entity>) -> Result<(), Error>;

    #[doc(hidden)]
    fn unpack(self, sink: &mut impl Sink<W>);
}

/// Takes the components of a bundle.
pub trait Sink<W> {
    /// Takes a component.
    fn put<T: In<W>>(&mut self, value: T);

    /// Takes a component whose type is known only at run time.
    fn put_part(&mut self, part: Part<W>);
}

/// A boxed component of `W`.
pub struct Part<W> {
    pub(super) component: usize,
    pub(super) info: &'static ComponentInfo,
    pub(super) value: Box<dyn Any>,
    world: PhantomData<fn(W) -> W>,
}

impl<W: Schema> Part<W> {
    /// Never inlined, so that the table is not copied into every caller's object file.
    #[inline(never)]
    pub(super) fn new(component: usize, value: Box<dyn Any>) -> Self {
        let info = &W::INFO.components[component];
        assert!((*value).type_id() == info.placement.type_id);
        Self { component, info, value, world: PhantomData }
    }
}

/// The components that every `B` has.
pub const fn signature_of<W: Schema, B: Bundle<W>>() -> Signature<W> {
    const { Signature::demanded_by(&B::ACCESS, Presence::Required) }
}

// SAFETY: the one component is what is declared and what is unpacked.
unsafe impl<W: Schema, T: Component + In<W>> Bundle<W> for T {
    const ACCESS: Access = Access::component(T::INDEX, Mode::Write);
    const UNIFORM: bool = T::PLAIN;

    #[inline(always)]
    fn kind(&self) -> u64 {
        const { W::INFO.components[T::INDEX].kind }
    }

    #[inline(always)]
    fn check(&self, world: &Core, source: Option<Entity>) -> Result<(), Error> {
        if const { T::PLAIN } {
            return Ok(());
        }
        world.check_link(T::INDEX, source, self).map(drop)
    }

    #[inline(always)]
    fn unpack(self, sink: &mut impl Sink<W>) {
        sink.put(self);
    }
}

// SAFETY: it has at most the inner components, and does not claim to be uniform.
unsafe impl<W, B: Bundle<W>> Bundle<W> for Option<B> {
    const ACCESS: Access = Access::maybe(&B::ACCESS);
    const UNIFORM: bool = false;

    #[inline]
    fn kind(&self) -> u64 {
        self.as_ref().map_or(0, B::kind)
    }

    #[inline]
    fn check(&self, world: &Core, source: Option<Entity>) -> Result<(), Error> {
        self.as_ref().map_or(Ok(()), |bundle| bundle.check(world, source))
    }

    #[inline]
    fn unpack(self, sink: &mut impl Sink<W>) {
        if let Some(bundle) = self {
            bundle.unpack(sink);
        }
    }
}

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        // SAFETY: it has exactly the components of its members.
        #[allow(unused_variables, reason = "the empty tuple")]
        unsafe impl<W, $($name: Bundle<W>),*> Bundle<W> for ($($name,)*) {
            const ACCESS: Access = Access::all(&[$($name::ACCESS),*]);
            const UNIFORM: bool = true $(&& $name::UNIFORM)*;

            #[inline(always)]
            fn kind(&self) -> u64 {
                0_u64 $(.wrapping_add(self.$field.kind()))*
            }

            #[inline(always)]
            fn check(&self, world: &Core, source: Option<Entity>) -> Result<(), Error> {
                $(self.$field.check(world, source)?;)*
                Ok(())
            }

            #[inline(always)]
            fn unpack(self, sink: &mut impl Sink<W>) {
                $(self.$field.unpack(sink);)*
            }
        }
    };
}

for_tuples!(tuple);
