//! Parameters for the world's resources.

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
pub struct ResMut<'w, T>(&'w mut T);

reference_like!(Res);
reference_like!(&mut ResMut);

/// For a test that calls a system directly.
impl<'w, T> From<&'w T> for Res<'w, T> {
    #[inline(always)]
    fn from(value: &'w T) -> Self {
        Self(value)
    }
}
