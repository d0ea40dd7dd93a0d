//! The function-like macros. They pass `$crate` on, so they work when this crate is renamed.

/// Declares a world: a struct with a column for each component, its resources and its events.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Position(f32);
/// #[derive(Component)]
/// struct Timer<T>(u32, T);
/// struct Burn;
///
/// #[derive(Default)]
/// struct Score(u32);
/// struct Gravity(f32);
/// struct Seed(u64);
/// struct Dice(u64);
/// struct Target(Entity);
/// struct Hit;
///
/// world! {
///     /// Everything in the game.
///     pub struct Game {
///         components: [Position, Timer<Burn>, #[cfg(debug_assertions)] Name],
///         resources: [
///             Score,                   // starts as its `Default`
///             Gravity = Gravity(9.8),  // starts as this value
///             seed: Seed,              // is passed to `new`
///             Dice = Dice(seed.0 + 1), // may use what is passed
///             Option<Target>,          // comes and goes
///         ],
///         events: [#[keep(100_000)] Hit],
///     }
/// }
///
/// let game = Game::new(Seed(7));
/// assert_eq!(game.resource::<Dice>().0, 8);
/// const _: () = assert!(Game::index_of::<Timer<Burn>>() == 1);
/// ```
///
/// | List, each optional | What it holds |
/// |---|---|
/// | `components: [..]` | Types that derive `Component`. |
/// | `resources: [..]` | One value of each type, listed as `Type`, `Type = value` or `name: Type`. |
/// | `events: [..]` | Types that systems send and read. |
/// | `states: [..]` | [States](crate::state), listed as `Type` or `Type = first`. Each is `Clone` and `PartialEq`, and is saved if it derives `Data`. |
/// | `links: [..]` | The data of each [many-to-many relation](crate::relation::Linking). |
/// | `observers: [..]` | [Observers](crate::observer), which run in this order. Those of groups come first if `groups` is written first. |
/// | `groups: [..]` | What libraries have put in a [`group!`](crate::group!). |
///
/// | Attribute | Where | What it does |
/// |---|---|---|
/// | `#[rollback]` | The struct | Enables [snapshots](crate::rollback). |
/// | `#[watch]` | The struct | Enables a [`Watch`](crate::inspect::Watch), as `#[rollback]` does too. A group passes it on to its worlds. |
/// | `#[rollback(skip)]` | Any entry | Leaves it out of snapshots. |
/// | `#[cfg(..)]` | Any entry | Lists it only under that condition. |
/// | `#[data]` | A resource | Opts it in to saves and access by name. It must derive `Data`. |
/// | `#[track]` | A resource | Gives it a change mark, for [`ResRef`](crate::param::ResRef). |
/// | `#[within(Outer::Value)]` | A state | Makes it exist only while another state matches that pattern. |
/// | `#[keep(count)]` | An event | Sets how many old events are kept for a reader that lags. |
/// | `#[bubble(Relation)]` | An event | Passes it up that relation when it is triggered at an entity. |
///
/// The struct also takes doc comments, lint levels and `#[derive(Debug)]`. A type that is written
/// by a macro call is listed through a `type` alias.
///
/// The struct has the methods of [`World`](crate::World), and these items:
///
/// | Item | What it is |
/// |---|---|
/// | `new(..)` | An empty world. There is a `Default` too if it takes no arguments. |
/// | `with_fixed_capacity(capacity, ..)` | One that allocates a [`Capacity`](crate::Capacity) up front. |
/// | `COMPONENT_COUNT` | The number of components. |
/// | `index_of::<T>()` | A component's position: in listed order, then links and states, then group by group. |
/// | `signature_of::<B>()` | The components of a bundle, as a constant. |
/// | `GameSignature`, beside `Game` | The world's [`Signature`](crate::Signature) type. |
#[macro_export]
macro_rules! world {
    ($($declaration:tt)*) => {
        $crate::__private::world! { $crate $($declaration)* }
    };
}

/// Declares a named group of components, resources and events, which a world includes by that name.
///
/// The lists and attributes are those of [`world!`](crate::world!), but for `groups` and
/// `name: Type`. The types must be the crate's own, may be private, and each belongs to one group.
///
/// | After the name | What it does |
/// |---|---|
/// | `for W where Name: In<W>` | Names the world for observers, as in `explode::<W>`, and says what else they need of it. |
///
/// ```
/// mod physics {
///     use ecs::{Includes, prelude::*};
///
///     #[derive(Component)]
///     pub struct Height(pub f32);
///     struct Gravity(f32);
///
///     group! { pub struct Physics { components: [Height], resources: [Gravity = Gravity(2.0)] } }
///
///     fn fall(height: &mut Height, gravity: Res<Gravity>) {
///         height.0 -= gravity.0;
///     }
///
///     systems! { pub struct Step for W where W: Includes<Physics> { fall } }
/// }
///
/// use ecs::prelude::*;
///
/// world! { struct Game { groups: [physics::Physics] } }
/// schedule! { struct Frame for Game { physics::Step } }
///
/// let mut game = Game::new();
/// let apple = game.spawn(physics::Height(5.0));
/// Frame::new().run(&mut game);
/// assert_eq!(game.get::<physics::Height>(apple).unwrap().0, 3.0);
/// ```
#[macro_export]
macro_rules! group {
    ($($declaration:tt)*) => {
        $crate::__private::group! { $crate $($declaration)* }
    };
}

/// Declares a schedule: a struct that calls systems in written order.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Position(f32);
/// #[derive(Component)]
/// struct Velocity(f32);
/// #[derive(Default)]
/// struct Paused(bool);
///
/// world! { struct Game { components: [Position, Velocity], resources: [Paused] } }
///
/// fn launch(mut commands: Commands<Game>) {
///     commands.spawn((Position(0.0), Velocity(0.0)));
/// }
/// fn accelerate(velocity: &mut Velocity) {
///     velocity.0 += 1.0;
/// }
/// fn advance(position: &mut Position, velocity: &Velocity) {
///     position.0 += velocity.0;
/// }
/// fn playing(paused: Res<Paused>) -> bool {
///     !paused.0
/// }
///
/// schedule! { struct Physics for Game { fuse { accelerate, advance } } }
/// schedule! { struct Frame for Game { launch, flush, Physics.run_if(playing) } }
///
/// let mut game = Game::new();
/// Frame::new().run(&mut game);
/// assert_eq!(game.query::<&Position>().single()?.0, 1.0);
/// const _: () = assert!(Frame::SYSTEMS[1].required().has::<Velocity>());
/// # Ok::<(), ecs::Error>(())
/// ```
///
/// | Step | What it does |
/// |---|---|
/// | `name`, `path::name::<T>` | Runs a system. |
/// | `Name`, with a capital | Runs another schedule or a [`systems!`](crate::systems!), as if written here. |
/// | `{ a, b }` | Groups steps. |
/// | `flush` | Applies the queued commands. |
/// | `fuse { a, b }` | Runs per-entity systems over one tile of entities at a time, while it is in cache. |
/// | `step.run_if(condition)` | Runs the step if that system returns true. |
/// | `step.run_while(condition)` | Runs the step for as long as it does, with a `flush` before each question. |
/// | `transitions { a, b }` | Changes the [states](crate::state), and runs these steps for each exit and entry. |
/// | `Name.insert_after(theirs, step)` | Runs a step right after the first one in that set which is spelt `theirs`. |
/// | `step.after(earlier)` | In a parallel run, waits for an earlier step although no types conflict. |
/// | `step.parallel()` | In a parallel run, spreads a per-entity system or a `fuse` over threads. It takes `batch_size = slots` and `threshold = entities`, which is compared with the size of the world. |
///
/// | Condition | What it is |
/// |---|---|
/// | `name` | A system that returns `bool`. [`condition`](crate::condition) has the usual ones. |
/// | `name(arguments)`, or a closure | An expression that gives one. It is evaluated anew for each run. |
/// | `!a`, `a && b`, `a \|\| b` | A combination. It stops early, and a part that was not asked sees later what has changed since it last was. |
///
/// | Elsewhere | What it does |
/// |---|---|
/// | `for Game with Canvas<'_>` | Declares a [`RunContext`](crate::RunContext). Its lifetimes are written `'_`, also in `&'_ str`. |
/// | `#[rollback]` on the struct | Lets [snapshots](crate::rollback) cover its state. |
/// | `#[cfg(..)]` on a step | Runs it only under that condition. |
///
/// The struct also takes doc comments, lint levels and `#[derive(Debug)]`.
///
/// The struct has `new`, `Default`, the methods of [`Schedule`](crate::Schedule), and the constant
/// `SYSTEMS`, a list of [`SystemInfo`](crate::SystemInfo). It is `Send`.
#[macro_export]
macro_rules! schedule {
    ($($declaration:tt)*) => {
        $crate::__private::schedule! { $crate $($declaration)* }
    };
}

/// Declares a set of systems that names no world, which a schedule includes by its name.
///
/// `for W` introduces a name for the world, and the `where` clause says what the systems need of
/// it: groups by [`Includes`](crate::Includes), single types by [`In`](crate::In),
/// [`ResourceIn`](crate::ResourceIn) and [`EventIn`](crate::EventIn). The steps are those of
/// [`schedule!`](crate::schedule!), as is `with`, and may be private. See [`group!`](crate::group!) too.
///
/// ```
/// use ecs::{In, prelude::*};
///
/// fn christen<W: World>(all: Query<Entity, Without<Name>>, mut commands: ParCommands<W>)
/// where
///     Name: In<W>,
/// {
///     all.iter().for_each(|entity| commands.insert(entity, Name::new("anonymous")));
/// }
///
/// systems! { pub struct Naming for W where Name: In<W> { christen::<W> } }
///
/// world! { struct Game { components: [Name] } }
/// schedule! { struct Frame for Game { Naming } }
///
/// let mut game = Game::new();
/// let stranger = game.spawn(());
/// Frame::new().run(&mut game);
/// assert!(game.has::<Name>(stranger));
/// ```
#[macro_export]
macro_rules! systems {
    ($($declaration:tt)*) => {
        $crate::__private::systems! { $crate $($declaration)* }
    };
}

/// Keeps its input only if this crate has its `serde` feature. A `cfg` in a macro's output would
/// test the features of the user's crate.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($item:tt)*) => {};
}

/// The `ProfilerSpan` with this name.
#[cfg(feature = "profiling")]
#[doc(hidden)]
#[macro_export]
macro_rules! __profiler_span {
    ($name:literal) => {
        $crate::__private::ProfilerSpan(|work| {
            $crate::__private::profiling::scope!($name);
            work();
        })
    };
}

// A build script's `ecs` shares its `ecs-derive` with the program's, which may have the feature.
#[cfg(not(feature = "profiling"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __profiler_span {
    ($name:literal) => {
        $crate::__private::ProfilerSpan::NONE
    };
}
