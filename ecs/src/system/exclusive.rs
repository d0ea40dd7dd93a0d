//! Parameters for the whole world, and for what the caller lends to a run.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

use super::resource::reference_like;
use crate::access::{Access, Use};
use crate::param::{Constant, Env, SystemParam, SystemParamIn};
use crate::schema::Schema;

/// The whole world. Queued commands are applied first, and no other system runs meanwhile.
///
/// Beside it, a system can take only [`Local`](crate::Local)s and a [`RunContext`].
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game {} }
///
/// fn restart(mut game: Exclusive<Game>) {
///     game.clear();
///     game.spawn(());
/// }
///
/// let mut game = Game::new();
/// game.spawn_batch([(); 9]);
/// game.run(restart);
/// assert_eq!(game.len(), 1);
/// ```
pub struct Exclusive<'w, W>(&'w mut W);

/// What the caller lends to one run of a schedule that is declared `with T`: a renderer, say.
///
/// ```
/// use ecs::prelude::*;
///
/// struct Canvas<'a>(&'a mut String);
///
/// world! { struct Game { components: [Name] } }
///
/// fn draw(name: &Name, mut canvas: RunContext<Canvas<'_>>) {
///     canvas.0.push_str(name.as_str());
/// }
///
/// schedule! { struct Render for Game with Canvas<'_> { draw } }
///
/// let (mut game, mut screen) = (Game::new(), String::new());
/// game.spawn(Name::new("rat"));
/// Render::new().run_with(&mut game, &mut Canvas(&mut screen));
/// // One system alone, as a unit test would run it.
/// game.run_with(draw, &mut Canvas(&mut screen));
/// assert_eq!(screen, "ratrat");
/// ```
pub struct RunContext<'w, T: ?Sized> {
    /// Not a reference, which would ask `T` to outlive every `'w` that a system is generic over.
    value: *mut T,
    borrow: PhantomData<&'w mut ()>,
}

impl<T: ?Sized> Deref for RunContext<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the value is lent to `self` alone.
        unsafe { &*self.value }
    }
}

impl<T: ?Sized> DerefMut for RunContext<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the value is lent to `self` alone.
        unsafe { &mut *self.value }
    }
}

/// For a test that calls a system directly.
impl<'w, T: ?Sized> From<&'w mut T> for RunContext<'w, T> {
    fn from(value: &'w mut T) -> Self {
        Self { value, borrow: PhantomData }
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for RunContext<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

reference_like!(&mut Exclusive);

// SAFETY: the item is the world that was fetched.
unsafe impl<W: Schema> SystemParam for Exclusive<'_, W> {
    type Item<'w> = Exclusive<'w, W>;
    type State = ();
    type Fetch = Constant<NonNull<W>>;

    #[inline(always)]
    unsafe fn item<'w>(mut world: NonNull<W>, _: usize) -> Self::Item<'w> {
        // SAFETY: exclusive access is granted.
        Exclusive(unsafe { world.as_mut() })
    }
}

// SAFETY: the access is the whole world.
unsafe impl<W: Schema, C: ?Sized> SystemParamIn<W, C> for Exclusive<'_, W> {
    const ACCESS: Access = Access::of(Use::World);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        Constant(env.core.cast())
    }
}

/// A schedule's context type, if it is `T`.
#[diagnostic::on_unimplemented(
    message = "this schedule is not run with a `{T}` as its context",
    label = "needs `RunContext<{T}>`",
    note = "declare the schedule as `for World with {T}`, and call `run_with`"
)]
pub trait Lends<T: ?Sized> {}

impl<T: ?Sized> Lends<T> for T {}

// SAFETY: the item is the context that was fetched.
unsafe impl<T: ?Sized> SystemParam for RunContext<'_, T> {
    type Item<'w> = RunContext<'w, T>;
    type State = ();
    type Fetch = Constant<*mut T>;

    #[inline(always)]
    unsafe fn item<'w>(context: *mut T, _: usize) -> Self::Item<'w> {
        RunContext { value: context, borrow: PhantomData }
    }
}

// SAFETY: it touches the context alone.
unsafe impl<W, C: ?Sized + Lends<T>, T: ?Sized> SystemParamIn<W, C> for RunContext<'_, T> {
    const ACCESS: Access = Access::of(Use::Context);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the context is a `&mut C`, and `C` is `T`.
        Constant(unsafe { env.context.cast::<*mut T>().read() })
    }
}
