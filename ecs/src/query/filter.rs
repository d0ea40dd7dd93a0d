//! The terms that only select entities.

use core::fmt;
use core::marker::PhantomData;

/// Entities that have a `T`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Player;
///
/// world! { struct Game { components: [Health, Player] } }
///
/// let mut game = Game::new();
/// game.spawn((Health(10), Player));
/// game.spawn(Health(2));
/// assert_eq!(game.query_filtered::<&Health, With<Player>>().single()?.0, 10);
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct With<T>(PhantomData<fn() -> T>);

/// Entities that have no `T`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Height(f32);
/// #[derive(Component)]
/// struct Flying;
///
/// world! { struct Game { components: [Height, Flying] } }
///
/// fn fall(height: &mut Height, _: Without<Flying>) {
///     height.0 -= 1.0;
/// }
///
/// let mut game = Game::new();
/// let (stone, bird) = (game.spawn(Height(5.0)), game.spawn((Height(5.0), Flying)));
/// game.run(fall);
/// assert_eq!([stone, bird].map(|it| game.get::<Height>(it).unwrap().0), [4.0, 5.0]);
/// ```
pub struct Without<T>(PhantomData<fn() -> T>);

/// Entities that gained a `T` since the system last ran. `T` needs `#[component(track)]`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Level(u32);
///
/// world! { struct Game { components: [Level] } }
///
/// let mut game = Game::new();
/// let veteran = game.spawn(Level(9));
/// let before = game.checkpoint();
/// let recruit = game.spawn(Level(1));
/// game.insert(veteran, Level(10))?;
/// assert!(game.query_filtered::<Entity, Added<Level>>().since(before).iter().eq([recruit]));
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct Added<T>(PhantomData<fn() -> T>);

/// Entities whose `T` was added, replaced or written since the system last ran. `T` needs
/// `#[component(track)]`. A system does not see its own writes.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Health(u32);
///
/// #[derive(Default)]
/// struct Redraws(usize);
///
/// world! { struct Game { components: [Health], resources: [Redraws] } }
///
/// fn redraw(bars: Query<&Health, Changed<Health>>, mut redraws: ResMut<Redraws>) {
///     redraws.0 = bars.count();
/// }
///
/// schedule! { struct Frame for Game { redraw } }
///
/// let (mut game, mut frame) = (Game::new(), Frame::new());
/// let [hero, _] = [Health(9), Health(4)].map(|health| game.spawn(health));
/// frame.run(&mut game);
/// game.get_mut::<Health>(hero).unwrap().0 -= 1;
/// frame.run(&mut game);
/// assert_eq!(game.resource::<Redraws>().0, 1);
/// ```
pub struct Changed<T>(PhantomData<fn() -> T>);

/// Entities that pass any filter of the tuple `F`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Wings;
/// #[derive(Component)]
/// struct Balloon;
///
/// world! { struct Game { components: [Wings, Balloon] } }
///
/// let mut game = Game::new();
/// game.spawn_batch([(Some(Wings), None), (None, Some(Balloon)), (None, None)]);
/// assert_eq!(game.query_filtered::<(), Or<(With<Wings>, With<Balloon>)>>().count(), 2);
/// ```
pub struct Or<F>(PhantomData<fn() -> F>);

/// Lets [disabled](crate::World::disable) entities match too.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Guard;
///
/// world! { struct Game { components: [Guard] } }
///
/// fn raise_alarm(guard: Entity, _: (With<Guard>, IncludeDisabled), mut commands: Commands<Game>) {
///     commands.enable(guard);
/// }
///
/// let mut game = Game::new();
/// let sleeper = game.spawn(Guard);
/// game.disable(sleeper)?;
/// assert!(game.query::<&Guard>().is_empty());
/// game.run(raise_alarm);
/// assert_eq!(game.query::<&Guard>().count(), 1);
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct IncludeDisabled;

macro_rules! markers {
    ($($filter:ident),*) => {$(
        /// A value to pass when a test calls a per-entity system directly.
        impl<T> Default for $filter<T> {
            #[inline(always)]
            fn default() -> Self {
                Self(PhantomData)
            }
        }

        impl<T> Clone for $filter<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $filter<T> {}

        impl<T> fmt::Debug for $filter<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($filter))
            }
        }
    )*};
}

markers!(With, Without, Added, Changed, Or);
