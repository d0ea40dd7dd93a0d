//! The parameter that makes a system an observer, and calling such a system.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr::{self, NonNull};

use super::call::{is_ready, reaction_env};
use super::function::{Call, Function};
use crate::access::{Access, Phases, Subject, Traits, Use};
use crate::component::{Component, Relation};
use crate::entity::Entity;
use crate::query::{
    Constant, Env, IncludeDisabled, Matcher, SystemParam, SystemParamIn, fetch_once, visit,
};
use crate::schema::{EventIn, In};
use crate::storage::{Firing, Observer, RawWorld, Route};
use crate::util::span::ProfilerSpan;

/// What an observer is called for: the event `E`, or with [`Add`], [`Insert`], [`Replace`] or
/// [`Remove`] for `E`, what happens to the component `T`.
///
/// Query terms beside it are those of the entity concerned, disabled or not. The observer is called
/// only if there is one, and it matches.
///
/// ```
/// use ecs::observer::{Add, On};
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Armour;
/// struct Hit(u32);
///
/// fn absorb(mut hit: On<Hit>, _: With<Armour>) {
///     hit.0 /= 2;
/// }
///
/// fn hurt(hit: On<Hit>, health: &mut Health) {
///     health.0 -= hit.0;
/// }
///
/// fn toughen(_: On<Add, Armour>, health: &mut Health) {
///     health.0 += 10;
/// }
///
/// world! {
///     struct Game { components: [Health, Armour], events: [Hit], observers: [absorb, hurt, toughen] }
/// }
///
/// let mut game = Game::new();
/// let knight = game.spawn((Armour, Health(20)));
/// game.trigger_at(knight, Hit(8))?;
/// assert_eq!(game.get::<Health>(knight).unwrap().0, 20 + 10 - 4);
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct On<'w, E, T = ()> {
    event: &'w mut E,
    origin: Option<Entity>,
    is_stopped: &'w mut bool,
    component: PhantomData<fn() -> T>,
}

impl<E> On<'_, E> {
    /// The entity that the event was aimed at, before any bubbling.
    pub fn origin(&self) -> Option<Entity> {
        self.origin
    }

    /// Keeps the event from all later observers, here and further up.
    pub fn stop(&mut self) {
        *self.is_stopped = true;
    }
}

impl<E> Deref for On<'_, E> {
    type Target = E;

    #[inline(always)]
    fn deref(&self) -> &E {
        self.event
    }
}

impl<E> DerefMut for On<'_, E> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut E {
        self.event
    }
}

impl<E: fmt::Debug, T> fmt::Debug for On<'_, E, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.event.fmt(f)
    }
}

/// The address of a [`Firing`].
#[derive(Clone, Copy)]
pub struct FiringAt(*mut Firing);

// SAFETY: the item is the firing that was fetched.
unsafe impl<E: 'static, T> SystemParam for On<'_, E, T> {
    type Item<'w> = On<'w, E, T>;
    type State = ();
    type Fetch = Constant<FiringAt>;

    #[inline(always)]
    unsafe fn item<'w>(firing: &FiringAt, _: usize) -> Self::Item<'w> {
        // SAFETY: only an observer can have a trigger, and only one. It is called for its subject,
        // whose event is an `E`.
        let Firing { event, origin, is_stopped, .. } = unsafe { &mut *firing.0 };
        // SAFETY: as above.
        let event = unsafe { &mut *event.cast() };
        On { event, origin: *origin, is_stopped, component: PhantomData }
    }
}

// SAFETY: it touches only the firing of this event.
unsafe impl<W, C: ?Sized, E: EventIn<W>> SystemParamIn<W, C> for On<'_, E> {
    const ACCESS: Access = Access::of(Use::Trigger(Subject::Event(E::PLACE.index)));

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        Constant(FiringAt(env.context.cast()))
    }
}

macro_rules! phases {
    ($($(#[$doc:meta])+ $name:ident $phase:ident)+) => {$(
        $(#[$doc])+
        #[derive(Debug)]
        #[non_exhaustive]
        pub struct $name;

        // SAFETY: it touches only the firing, whose event has no bytes.
        unsafe impl<W, C: ?Sized, T: Component + In<W>> SystemParamIn<W, C> for On<'_, $name, T> {
            const ACCESS: Access = Access::of(Use::Trigger(Subject::Component(T::INDEX, Phases::$phase)));

            #[inline(always)]
            unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
                Constant(FiringAt(env.context.cast()))
            }
        }
    )+};
}

phases! {
    /// For [`On`]: an entity has gained the component.
    Add ADD
    /// For [`On`]: an entity has got a value, whether or not it had one before.
    Insert INSERT
    /// For [`On`]: a value is about to go, whether or not another takes its place.
    Replace REPLACE
    /// For [`On`]: an entity is about to lose the component, or to be despawned with it.
    Remove REMOVE
}

/// What an observer returns.
#[diagnostic::on_unimplemented(
    message = "an observer cannot return `{Self}`",
    note = "return nothing: change the event or send another, to say how it went"
)]
pub trait Nothing {}

impl Nothing for () {}

/// Finds `function` to be an observer in `W`.
pub const fn observer<W, F, P>(name: &'static str, _function: F) -> Observer
where
    F: Copy + Function<P, Output: Nothing> + Call<P, F::Output>,
    P: SystemParamIn<W>,
{
    assert!(size_of::<F>() == 0, "an observer must be a function, not a pointer to one");
    let (access, subject) = const { (&P::ACCESS, P::ACCESS.triggers().0) };
    Observer { name, access, subject, position: 0, call: call::<W, F, P>, span: ProfilerSpan::NONE }
}

/// # Safety
///
/// The world is a `W`, whose observers `check_reactions` has passed. The firing is of this subject.
#[inline]
unsafe fn call<W, F, P>(world: RawWorld<'_>, firing: &mut Firing)
where
    F: Copy + Function<P> + Call<P, F::Output>,
    P: SystemParamIn<W>,
{
    let (entity, state) = (firing.entity, NonNull::dangling().as_ptr());
    let env = Env { context: ptr::from_mut(firing).cast(), ..reaction_env(&world) };
    // SAFETY: `F` is zero-sized and `Copy`, and `observer` was given one. The world is exclusive,
    // and the checked parameters have no state and do not conflict.
    unsafe {
        let mut function = NonNull::<F>::dangling().read();
        if const { P::ACCESS.has(Traits::SINGLE) } && !is_ready::<W, (), P>(&env, state) {
            return;
        }
        if const { !P::ACCESS.has(Traits::PER_ENTITY) } {
            function.call(P::item(&fetch_once::<W, (), P>(&env, state), 0));
        } else if let Some(entity) = entity
            && let matcher = Matcher::new((P::fetch(&env, state), IncludeDisabled), env.entities())
            && let Some(((block, ()), slot)) = matcher.find(entity)
        {
            function.call(visit::<P>(&block, slot.offset()));
        }
    }
}

/// Says that the event `E` bubbles along `R`.
pub const fn route<W, E: EventIn<W>, R: Relation + In<W>>() -> Route {
    Route::new(E::PLACE.index, R::INDEX)
}
