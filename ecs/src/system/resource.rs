//! Parameters for the world's resources.

use core::ops::DerefMut;

use super::reference::reference_like;

/// Read access to the resource `T`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Velocity(f32);
/// struct Gravity(f32);
///
/// world! { struct Game { components: [Velocity], resources: [Gravity = Gravity(9.8)] } }
///
/// fn fall(velocity: &mut Velocity, gravity: Res<Gravity>) {
///     velocity.0 -= gravity.0;
/// }
///
/// let mut game = Game::new();
/// let stone = game.spawn(Velocity(0.0));
/// game.run(fall);
/// assert_eq!(game.get::<Velocity>(stone).unwrap().0, -9.8);
/// ```
pub struct Res<'w, T>(&'w T);

/// Write access to the resource `T`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Mine(u32);
/// #[derive(Default)]
/// struct Gold(u32);
///
/// world! { struct Game { components: [Mine], resources: [Gold] } }
///
/// fn dig(mine: &Mine, mut gold: ResMut<Gold>) {
///     gold.0 += mine.0;
/// }
///
/// let mut game = Game::new();
/// game.spawn_batch([Mine(2), Mine(5)]);
/// game.run(dig);
/// assert_eq!(game.resource::<Gold>().0, 7);
/// ```
pub struct ResMut<'w, T>(pub(super) &'w mut T, pub(super) Option<(&'w mut u64, u64)>);

/// Reads a resource that is listed with `#[track]`, and tells whether it has changed.
///
/// ```
/// use ecs::param::ResRef;
/// use ecs::prelude::*;
///
/// #[derive(Default)]
/// struct Score(u32);
/// #[derive(Default)]
/// struct Redraws(u32);
///
/// world! { struct Game { resources: [#[track] Score, Redraws] } }
///
/// fn draw(score: ResRef<Score>, mut redraws: ResMut<Redraws>) {
///     redraws.0 += u32::from(score.is_changed());
/// }
///
/// schedule! { struct Frame for Game { draw } }
///
/// let (mut game, mut frame) = (Game::new(), Frame::new());
/// frame.run(&mut game);
/// frame.run(&mut game);
/// game.resource_mut::<Score>().0 += 1;
/// frame.run(&mut game);
/// assert_eq!(game.resource::<Redraws>().0, 2);
/// ```
pub struct ResRef<'w, T>(pub(super) &'w T, pub(super) Ticks);

#[derive(Clone, Copy)]
pub(super) struct Ticks {
    pub(super) changed: u64,
    pub(super) since: u64,
}

impl<T> ResRef<'_, T> {
    /// Whether it was borrowed mutably since this system last ran. In the first run it was.
    pub fn is_changed(&self) -> bool {
        self.1.changed > self.1.since
    }

    /// The tick of the system's last run.
    pub(crate) fn since(&self) -> u64 {
        self.1.since
    }
}

impl<T> DerefMut for ResMut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        if let Some((changed, tick)) = &mut self.1 {
            **changed = *tick;
        }
        self.0
    }
}

impl<'w, T> From<&'w mut T> for ResMut<'w, T> {
    #[inline(always)]
    fn from(value: &'w mut T) -> Self {
        Self(value, None)
    }
}

reference_like!(Res);
reference_like!(ResMut);
reference_like!(ResRef);

/// For a test that calls a system directly.
impl<'w, T> From<&'w T> for Res<'w, T> {
    #[inline(always)]
    fn from(value: &'w T) -> Self {
        Self(value)
    }
}
