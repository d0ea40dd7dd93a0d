//! The ways in which an operation on a world can be refused.

use core::fmt;

use crate::entity::Entity;

/// Why an operation was refused. The world is as it was before.
///
/// ```
/// use ecs::Error;
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [Name] } }
///
/// let mut game = Game::new();
/// assert_eq!(game.query::<&Name>().single(), Err(Error::NoMatch));
///
/// let [rat, _] = ["rat", "bat"].map(|name| game.spawn(Name::new(name)));
/// assert_eq!(game.query::<&Name>().single(), Err(Error::SeveralMatches));
///
/// game.despawn(rat)?;
/// assert_eq!(game.despawn(rat), Err(Error::NoSuchEntity(rat)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The entity was despawned, or never belonged to this world.
    NoSuchEntity(Entity),
    /// The entity does not match the query.
    Mismatch(Entity),
    /// The entity was asked for twice where each access must be exclusive.
    Aliased(Entity),
    /// One match was expected, and there is none.
    NoMatch,
    /// One match was expected, and there are more.
    SeveralMatches,
    /// The link would make `entity` its own ancestor.
    Cycle {
        /// The entity that was to hold the link.
        entity: Entity,
        /// The entity that it would point at.
        target: Entity,
    },
    /// The entity has a component that cannot be cloned.
    NotClone {
        /// The component's name.
        component: &'static str,
    },
    /// The entity has a component whose handles cannot be replaced: derive `Data` for it, or
    /// implement [`EntityFields`](crate::data::EntityFields).
    UnreachableHandles {
        /// The component's name.
        component: &'static str,
    },
    /// The world has no free slot left.
    EntitiesFull,
    /// The system has used up the command buffer of a fixed-capacity world.
    CommandsFull,
    /// This frame has used up the event buffer of a fixed-capacity world.
    EventsFull,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchEntity(entity) => write!(f, "entity {entity} is not alive"),
            Self::Mismatch(entity) => write!(f, "entity {entity} does not match the query"),
            Self::Aliased(entity) => write!(f, "entity {entity} was asked for twice"),
            Self::NoMatch => f.write_str("no entity matches the query"),
            Self::SeveralMatches => f.write_str("more than one entity matches the query"),
            Self::Cycle { entity, target } => {
                write!(f, "linking entity {entity} to {target} would form a cycle")
            }
            Self::NotClone { component } => write!(f, "component `{component}` cannot be cloned"),
            Self::UnreachableHandles { component } => write!(
                f,
                "the handles in `{component}` cannot be replaced: derive `Data` for it, or implement `EntityFields`"
            ),
            Self::EntitiesFull => f.write_str("the world has no room for another entity"),
            Self::CommandsFull => f.write_str("the command buffer is full"),
            Self::EventsFull => f.write_str("the event buffer is full"),
        }
    }
}

impl core::error::Error for Error {}

/// A refused operation, with the value that it was given.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Loot(Vec<u32>);
///
/// world! { struct Game { components: [Loot] } }
///
/// let mut game = Game::new();
/// let thief = game.spawn(());
/// game.despawn(thief)?;
///
/// let rejected = game.insert(thief, Loot(vec![5, 20])).unwrap_err();
/// assert_eq!(rejected.error, ecs::Error::NoSuchEntity(thief));
///
/// // The loot is not lost, and can go elsewhere.
/// let chest = game.spawn(rejected.value);
/// assert_eq!(game.get::<Loot>(chest).unwrap().0, [5, 20]);
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejected<T> {
    /// Why it was refused.
    pub error: Error,
    /// The value, untouched.
    pub value: T,
}

impl<T> fmt::Debug for Rejected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rejected").field("error", &self.error).finish_non_exhaustive()
    }
}

impl<T> fmt::Display for Rejected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl<T> core::error::Error for Rejected<T> {}

impl<T> From<Rejected<T>> for Error {
    fn from(rejected: Rejected<T>) -> Self {
        rejected.error
    }
}

/// The event that a command was skipped, or a link left out, where no error could be returned.
/// It is sent only in a world that lists it under `events`.
///
/// ```
/// use ecs::event::SkippedCommand;
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [Name], events: [SkippedCommand] } }
///
/// let mut game = Game::new();
/// let rat = game.spawn(());
/// game.run(|mut commands: Commands<Game>| {
///     commands.despawn(rat);
///     commands.insert(rat, Name::new("too late"));
/// });
/// let skipped = game.events::<SkippedCommand>().next().unwrap();
/// assert_eq!(skipped.to_string(), "`insert` for entity 0v1 was skipped: entity 0v1 is not alive");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkippedCommand {
    /// The name of the method, or of the relation that was left out.
    pub name: &'static str,
    /// The entity that it was for.
    pub entity: Entity,
    /// Why.
    pub error: Error,
}

impl fmt::Display for SkippedCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` for entity {} was skipped: {}", self.name, self.entity, self.error)
    }
}
