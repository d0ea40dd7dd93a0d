//! A system's own state.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use crate::rollback::value::Undeclared;

/// A `T` that one system keeps from run to run. It starts as `T::default()`.
///
/// A system that is listed twice has two. [`World::run`](crate::World::run) makes a new one each
/// time.
///
/// In a `#[rollback]` schedule it says what a restore does with it: `Local<T, Restored>` or
/// `Local<T, Skipped>`. See [`LocalPolicy`](crate::rollback::LocalPolicy).
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [Name] } }
///
/// fn spawn_every_third_frame(mut frames: Local<u32>, mut commands: Commands<Game>) {
///     *frames += 1;
///     if *frames % 3 == 0 {
///         commands.spawn(Name::new("rat"));
///     }
/// }
///
/// schedule! { struct Frame for Game { spawn_every_third_frame } }
///
/// let (mut game, mut frame) = (Game::new(), Frame::new());
/// (0..7).for_each(|_| frame.run(&mut game));
/// assert_eq!(game.len(), 2);
/// ```
pub struct Local<'w, T, Policy = Undeclared>(&'w mut T, PhantomData<fn() -> Policy>);

impl<T, P> Deref for Local<'_, T, P> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0
    }
}

impl<T, P> DerefMut for Local<'_, T, P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl<T: fmt::Debug, P> fmt::Debug for Local<'_, T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// For a test that calls a system directly.
impl<'w, T, P> From<&'w mut T> for Local<'w, T, P> {
    #[inline(always)]
    fn from(value: &'w mut T) -> Self {
        Self(value, PhantomData)
    }
}
