//! The component that names entities. A world lists it like any other.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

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

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
