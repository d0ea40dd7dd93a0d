//! The components that come with the library. A world lists them like any other.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

use ecs_derive::Component;

use crate::component::Component;
use crate::entity::Entity;

/// A name for people to read, shown by [`World::debug`](crate::World::debug).
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Debug)]
/// struct Health(u32);
///
/// world! { struct Game { components: [Name, Health] } }
///
/// let mut game = Game::new();
/// let rat = game.spawn((Name::new("rat"), Health(5)));
/// assert_eq!(format!("{:?}", game.debug(rat)), r#"0v1 "rat" {Health(5)}"#);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Cow<'static, str>);

// SAFETY: a dense, plain component, and the one that names entities.
unsafe impl Component for Name {
    type Wiring = ();
    const NAME: &'static str = "Name";
    const NAMES_ENTITY: bool = true;
}

impl Name {
    /// A name. A string literal is not copied.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&'static str> for Name {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Name {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The relation of a child to its parent. Despawning the parent despawns the child.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [ChildOf] } }
///
/// let mut game = Game::new();
/// let tank = game.spawn(());
/// let turret = game.spawn(ChildOf(tank));
/// assert!(game.related::<ChildOf>(tank).eq([turret]));
/// assert!(game.insert(tank, ChildOf(turret)).is_err(), "a cycle is refused");
///
/// game.despawn(tank)?;
/// assert!(!game.contains(turret));
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[component(relation, cascade)]
pub struct ChildOf(pub Entity);
