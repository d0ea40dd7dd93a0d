//! What a checksum is made of.

use core::fmt;

/// A part of a world that has a checksum of its own. Types are named as they were listed.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::rollback::Part;
///
/// #[derive(Component, Rollback)]
/// struct Health(u32);
///
/// world! { #[rollback] struct Game { components: [Health] } }
///
/// let (mut ours, mut theirs) = (Game::new(), Game::new());
/// ours.spawn(Health(5));
/// theirs.spawn(Health(6));
///
/// let mut pairs = ours.checksums(&()).zip(theirs.checksums(&()));
/// let ((part, _), _) = pairs.find(|(ours, theirs)| ours != theirs).unwrap();
/// assert_eq!(part, Part::Component("Health"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// Which entities are alive or disabled, and which ids the next spawns get.
    Entities,
    /// Which entities have a component, its values, its removals, and the order of its links.
    Component(&'static str),
    /// A resource.
    Resource(&'static str),
    /// The events of one type that the world still holds.
    Event(&'static str),
    /// The restored `Local`s, and the events and changes that each system has yet to see.
    Schedules,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entities => f.write_str("the entities"),
            Self::Component(name) => write!(f, "the component `{name}`"),
            Self::Resource(name) => write!(f, "the resource `{name}`"),
            Self::Event(name) => write!(f, "the event `{name}`"),
            Self::Schedules => f.write_str("the schedules"),
        }
    }
}
