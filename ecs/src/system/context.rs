//! The parameter for what the caller lends to a run.

use core::fmt;
use core::ops::{Deref, DerefMut};

use super::params::Lent;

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
pub struct RunContext<'w, T: ?Sized>(pub(super) Lent<'w, T>);

impl<T: ?Sized> Deref for RunContext<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0.get()
    }
}

impl<T: ?Sized> DerefMut for RunContext<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }
}

/// For a test that calls a system directly.
impl<'w, T: ?Sized> From<&'w mut T> for RunContext<'w, T> {
    fn from(value: &'w mut T) -> Self {
        Self(Lent::from(value))
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for RunContext<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
