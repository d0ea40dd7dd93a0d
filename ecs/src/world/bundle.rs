//! Sets of components that are spawned or inserted together.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::marker::PhantomData;

use crate::access::{Access, Mode, Presence};
use crate::component::{ChildOf, Component, IfComponent};
use crate::schema::{In, Schema, Signature, check_bundle};
use crate::storage::ComponentInfo;
use crate::util::tuples::for_tuples;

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
    note = "a component is passed by value, has `#[derive(Component)]`, and is listed under `components` in `world!`",
    note = "in generic code, ask for it with `where T: In<W>`"
)]
pub unsafe trait Bundle<W>: Unpack<W, <Self as Bundle<W>>::__Shape> {
    #[doc(hidden)]
    type __Shape;
}

// SAFETY: `Unpack` makes the promises.
unsafe impl<W, B: Shaped + Unpack<W, B::Shape>> Bundle<W> for B {
    type __Shape = B::Shape;
}

/// Tells a component from the other bundles, in any world.
///
/// Where two impls could apply to a type and both fail, the compiler blames that type. An impl of
/// `Bundle` for every component would be the second for each tuple. With the shape only one
/// applies, so the compiler goes on to the part that is at fault.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component or bundle",
    label = "an entity cannot have this",
    note = "pass a value, not a reference, of a type that has `#[derive(Component)]` or `#[derive(Bundle)]`",
    note = "another crate's type goes inside a component of your own"
)]
pub trait Shaped {
    /// `Alone` or `Composite`.
    type Shape;
}

/// The shape of a component.
pub struct Alone;

/// The shape of any other bundle.
pub struct Composite;

#[diagnostic::do_not_recommend]
impl<T: Component> Shaped for T {
    type Shape = Alone;
}

/// What a [`Bundle`] of the shape `S` does.
///
/// # Safety
///
/// Only this crate and its derives may implement this trait.
pub unsafe trait Unpack<W, S = Composite>: Sized + 'static {
    /// A write for each component that it may have.
    #[doc(hidden)]
    const ACCESS: Access;

    /// Whether every value has exactly the components of `ACCESS`, and all are plain.
    #[doc(hidden)]
    const UNIFORM: bool;

    /// The wrapping sum of its components' kinds.
    #[doc(hidden)]
    fn kind(&self) -> u64;

    /// Shows those of its components that have wiring, with their indices.
    #[doc(hidden)]
    fn show_wired(&self, visit: &mut impl FnMut(usize, &dyn Any));

    /// How many entities it spawns below its own.
    #[doc(hidden)]
    #[inline(always)]
    fn __descendant_count(&self) -> usize {
        0
    }

    #[doc(hidden)]
    fn unpack(self, sink: &mut impl Sink<W>);
}

/// Takes the components of a bundle.
pub trait Sink<W> {
    /// Takes a component.
    fn put<T: In<W>>(&mut self, value: T);

    /// Takes a component whose type is known only at run time.
    fn put_part(&mut self, part: Part<W>);

    /// Takes a child. `child_of` is the index of `ChildOf`.
    fn put_child<B: Bundle<W>>(&mut self, child_of: usize, child: B);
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
        assert!((*value).type_id() == info.layout.type_id);
        Self { component, info, value, world: PhantomData }
    }
}

/// The components that every `B` has.
pub const fn signature_of<W: Schema, B: Bundle<W>>() -> Signature<W> {
    const { Signature::demanded_by(&B::ACCESS, Presence::Required) }
}

// SAFETY: the one component is what is declared and what is unpacked.
unsafe impl<W: Schema, T: Component> Unpack<W, Alone> for T
where
    IfComponent<T>: In<W>,
{
    const ACCESS: Access = Access::component(T::INDEX, Mode::Write);
    const UNIFORM: bool = W::INFO.components[T::INDEX].wiring.is_none();

    #[inline(always)]
    fn kind(&self) -> u64 {
        const { W::INFO.components[T::INDEX].kind }
    }

    #[inline(always)]
    fn show_wired(&self, visit: &mut impl FnMut(usize, &dyn Any)) {
        if !<Self as Unpack<W, Alone>>::UNIFORM {
            visit(T::INDEX, self);
        }
    }

    #[inline(always)]
    fn unpack(self, sink: &mut impl Sink<W>) {
        sink.put(self);
    }
}

impl<B> Shaped for Option<B> {
    type Shape = Composite;
}

// SAFETY: it has at most the inner components, and does not claim to be uniform.
unsafe impl<W, B: Bundle<W>> Unpack<W> for Option<B> {
    const ACCESS: Access = Access::maybe(&B::ACCESS);
    const UNIFORM: bool = false;

    #[inline]
    fn kind(&self) -> u64 {
        self.as_ref().map_or(0, B::kind)
    }

    #[inline]
    fn show_wired(&self, visit: &mut impl FnMut(usize, &dyn Any)) {
        self.iter().for_each(|bundle| bundle.show_wired(visit));
    }

    #[inline]
    fn __descendant_count(&self) -> usize {
        self.as_ref().map_or(0, B::__descendant_count)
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
        impl<$($name),*> Shaped for ($($name,)*) {
            type Shape = Composite;
        }

        // SAFETY: it has exactly the components of its members.
        #[allow(unused_variables, reason = "the empty tuple")]
        unsafe impl<W, $($name: Bundle<W>),*> Unpack<W> for ($($name,)*) {
            const ACCESS: Access = Access::all(&[$($name::ACCESS),*]);
            const UNIFORM: bool = true $(&& $name::UNIFORM)*;

            #[inline(always)]
            fn kind(&self) -> u64 {
                0_u64 $(.wrapping_add(self.$field.kind()))*
            }

            #[inline(always)]
            fn show_wired(&self, visit: &mut impl FnMut(usize, &dyn Any)) {
                $(self.$field.show_wired(visit);)*
            }

            #[inline(always)]
            fn __descendant_count(&self) -> usize {
                0 $(+ self.$field.__descendant_count())*
            }

            #[inline(always)]
            fn unpack(self, sink: &mut impl Sink<W>) {
                $(self.$field.unpack(sink);)*
            }
        }
    };
}

for_tuples!(tuple);

/// A [`Bundle`] that is put together at run time.
///
/// The entity is born with all of its components, so it shares blocks with others of its kind.
/// One that is spawned empty and then given them does not.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Boss;
///
/// world! { struct Game { components: [Health, Boss] } }
///
/// let mut game = Game::new();
/// let level = 10;
/// let mut monster = EntityBuilder::new();
/// monster.insert(Health(5));
/// if level % 10 == 0 {
///     monster.insert((Boss, Health(50)));
/// }
/// let monster = game.spawn(monster);
/// assert_eq!(game.get::<Health>(monster).unwrap().0, 50);
/// ```
pub struct EntityBuilder<W: Schema> {
    parts: Vec<Part<W>>,
    /// Each with the index of `ChildOf`.
    children: Vec<(usize, Self)>,
}

// SAFETY: the parts are owned components of `W`.
unsafe impl<W: Schema<Components: Send>> Send for EntityBuilder<W> {}
// SAFETY: a shared builder lends only components of `W`, which are `Sync`.
unsafe impl<W: Schema<Components: Sync>> Sync for EntityBuilder<W> {}

impl<W: Schema> EntityBuilder<W> {
    /// A builder without components.
    pub const fn new() -> Self {
        Self { parts: Vec::new(), children: Vec::new() }
    }

    /// Adds components, replacing any of the same type.
    pub fn insert<B: Bundle<W>>(&mut self, bundle: B) -> &mut Self {
        const { check_bundle(&B::ACCESS, W::INFO) };
        bundle.unpack(self);
        self
    }

    /// Adds components, as [`insert`](Self::insert) does, in a chain.
    #[must_use]
    pub fn with<B: Bundle<W>>(mut self, bundle: B) -> Self {
        self.insert(bundle);
        self
    }

    /// The `T` that was inserted.
    pub fn get<T: In<W>>(&self) -> Option<&T> {
        self.parts[self.find(T::INDEX)?].value.downcast_ref()
    }

    /// The `T` that was inserted, to be changed.
    pub fn get_mut<T: In<W>>(&mut self) -> Option<&mut T> {
        let position = self.find(T::INDEX)?;
        self.parts[position].value.downcast_mut()
    }

    /// Takes out the `T` that was inserted.
    pub fn remove<T: In<W>>(&mut self) -> Option<T> {
        Some(*self.parts.remove(self.find(T::INDEX)?).value.downcast().ok()?)
    }

    /// Adds a value of the component with this index.
    #[cfg(feature = "serde")]
    pub(crate) fn insert_boxed(&mut self, component: usize, value: Box<dyn Any>) {
        self.put_part(Part::new(component, value));
    }

    fn find(&self, component: usize) -> Option<usize> {
        self.parts.iter().position(|part| part.component == component)
    }
}

impl<W: Schema> Default for EntityBuilder<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W: Schema> fmt::Debug for EntityBuilder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("EntityBuilder ")?;
        f.debug_set().entries(self.parts.iter().map(|part| part.info.name)).finish()
    }
}

impl<W: Schema> Sink<W> for EntityBuilder<W> {
    fn put<T: In<W>>(&mut self, value: T) {
        self.put_part(Part::new(T::INDEX, Box::new(value)));
    }

    fn put_part(&mut self, part: Part<W>) {
        match self.find(part.component) {
            Some(position) => self.parts[position] = part,
            None => self.parts.push(part),
        }
    }

    fn put_child<B: Bundle<W>>(&mut self, child_of: usize, child: B) {
        let mut builder = Self::new();
        child.unpack(&mut builder);
        // Its place in the tree says whose child it is.
        builder.parts.retain(|part| part.component != child_of);
        self.children.push((child_of, builder));
    }
}

impl<W: Schema> Shaped for EntityBuilder<W> {
    type Shape = Composite;
}

// SAFETY: it declares nothing and does not claim to be uniform.
unsafe impl<W: Schema> Unpack<W> for EntityBuilder<W> {
    const ACCESS: Access = Access::NONE;
    const UNIFORM: bool = false;

    fn kind(&self) -> u64 {
        self.parts.iter().fold(0, |kind, part| kind.wrapping_add(part.info.kind))
    }

    fn show_wired(&self, visit: &mut impl FnMut(usize, &dyn Any)) {
        let wired = self.parts.iter().filter(|part| part.info.wiring.is_some());
        wired.for_each(|part| visit(part.component, &*part.value));
    }

    fn __descendant_count(&self) -> usize {
        self.children.iter().map(|(_, child)| 1 + child.__descendant_count()).sum()
    }

    fn unpack(self, sink: &mut impl Sink<W>) {
        self.parts.into_iter().for_each(|part| sink.put_part(part));
        self.children.into_iter().for_each(|(child_of, child)| sink.put_child(child_of, child));
    }
}

/// A [`Bundle`] that spawns a child of its entity, as a part of the same edit.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::relation::{Child, Children};
///
/// world! { struct Game { components: [Name, ChildOf] } }
///
/// let mut game = Game::new();
/// let tank = game.spawn((
///     Name::new("tank"),
///     Child((Name::new("turret"), Child(Name::new("barrel")))),
///     Children(vec![Name::new("track"); 2]),
/// ));
/// let names = game.descendants::<ChildOf>(tank).map(|part| game.name(part).unwrap().as_str());
/// assert!(names.eq(["turret", "barrel", "track", "track"]));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Child<B>(pub B);

/// Like [`Child`], for any number of one type.
#[derive(Clone, Debug, Default)]
pub struct Children<B>(pub Vec<B>);

impl<B> FromIterator<B> for Children<B> {
    fn from_iter<I: IntoIterator<Item = B>>(bundles: I) -> Self {
        Self(bundles.into_iter().collect())
    }
}

macro_rules! children {
    ($($name:ident, |$this:ident| $all:expr;)+) => {$(
        impl<B> Shaped for $name<B> {
            type Shape = Composite;
        }

        // SAFETY: it declares nothing, does not claim to be uniform, and holds only bundles.
        unsafe impl<W: Schema, B: Bundle<W>> Unpack<W> for $name<B>
        where
            ChildOf: In<W>,
        {
            const ACCESS: Access = Access::NONE;
            const UNIFORM: bool = false;

            fn kind(&self) -> u64 {
                0
            }

            fn show_wired(&self, _: &mut impl FnMut(usize, &dyn Any)) {}

            fn __descendant_count(&self) -> usize {
                let $this = &self.0;
                $all.into_iter().map(|child| 1 + child.__descendant_count()).sum()
            }

            fn unpack(self, sink: &mut impl Sink<W>) {
                const { check_bundle(&<(B, ChildOf) as Unpack<W>>::ACCESS, W::INFO) };
                let $this = self.0;
                $all.into_iter().for_each(|child| sink.put_child(ChildOf::INDEX, child));
            }
        }
    )+};
}

children! {
    Child, |child| [child];
    Children, |children| children;
}
