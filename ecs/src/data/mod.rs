//! Components and resources as data: stable names, serde, and access by name.
//!
//! A type opts in with [`#[derive(Data)]`](macro@crate::Data), beside serde's derives. `world!`
//! notices which of its components did. A resource is also marked `#[data]` where it is listed.
//!
//! ```
//! use ecs::data::{ComponentData, ResourceData};
//! use ecs::prelude::*;
//! use ecs::value::Value;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Component, Data, Serialize, Deserialize, Default)]
//! #[data(name = "health", alias = "life")]
//! struct Health { current: u32, max: u32 }
//!
//! #[derive(Data, Serialize, Deserialize, Default)]
//! struct Score(u64);
//!
//! world! { struct Game { components: [Health], resources: [#[data] Score] } }
//!
//! let mut game = Game::new();
//! let rat = game.spawn(Health { current: 5, max: 5 });
//! let health = ComponentData::named("life")?;
//! health.set(&mut game, rat, &Value::map([("current", 1)]))?;
//! assert_eq!(health.get(&game, rat)?, Some(Value::map([("current", 1), ("max", 5)])));
//!
//! ResourceData::named("score")?.set(&mut game, &Value::from(100))?;
//! assert_eq!(game.resource::<Score>().0, 100);
//! # Ok::<(), ecs::value::ValueError>(())
//! ```
//!
//! [`ComponentData`] and [`ResourceData`] speak in [`Value`](crate::value::Value)s. For a
//! component's own type, as a fast encoder needs it, pass a [`ComponentVisitor`].

mod builtin;
mod check;
mod component;
mod entity_fields;
mod names;
mod probe;
mod resource;
mod table;
#[cfg(feature = "uuid")]
mod uuid;
mod version;

use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Entity, In, World};

pub use component::{ComponentData, with_component};
pub use entity_fields::EntityFields;
pub use resource::ResourceData;
pub(crate) use table::ResourceVisitor;
pub use table::{ComponentVisitor, DataWorld};
#[cfg(feature = "uuid")]
pub use {self::uuid::EntityUuid, ::uuid::Uuid};

/// What the macros' output refers to.
#[doc(hidden)]
pub mod __private {
    pub use super::check::check_names;
    pub use super::names::Names;
    pub use super::probe::{LacksData, Opaque, Prototype, VisitProbe};
    pub use super::table::{DataGroup, ResourceVisitor, discard_events, row, visit_resource};
    pub use super::version::{Source, migrate};
    pub use crate::schema::Probe;
    pub use serde::{Serialize, de::DeserializeOwned};
    pub use std::vec::Vec;
}

/// A type that files, scripts and tools can reach by name. Implement it with
/// [`#[derive(Data)]`](macro@crate::Data).
#[diagnostic::on_unimplemented(
    message = "`{Self}` has not opted in to being data",
    note = "add `#[derive(Data, Serialize, Deserialize)]` to `{Self}`"
)]
pub trait Data: Serialize + DeserializeOwned + EntityFields + 'static {
    /// The name in files and scripts.
    const NAME: &'static str;

    /// Other names that are accepted when reading.
    const ALIASES: &'static [&'static str] = &[];

    /// The version of its fields, which saves record. It counts from 1.
    const VERSION: u32 = 1;

    /// Makes the value that omitted fields are taken from.
    const DEFAULT: Option<fn() -> Self> = None;

    #[doc(hidden)]
    const PROTOTYPE: Option<fn(Self) -> probe::Prototype<Self>> = None;

    /// Set only for the component that identifies entities across files.
    #[doc(hidden)]
    const UUID: Option<fn(&Self) -> u128> = None;

    #[doc(hidden)]
    fn find_uuid<W: World>(_world: &W, _uuid: u128) -> Option<Entity>
    where
        Self: In<W>,
    {
        None
    }

    /// Whether `read_version` takes this version.
    #[doc(hidden)]
    fn has_version(version: u32) -> bool {
        version == Self::VERSION
    }

    #[doc(hidden)]
    fn read_version<S: version::Source>(_version: u32, source: S) -> Result<Vec<Self>, S::Error> {
        source.read()
    }
}

/// A resource that can be absent goes by the name of what it holds.
impl<T: Data> Data for Option<T> {
    const NAME: &'static str = T::NAME;
    const ALIASES: &'static [&'static str] = T::ALIASES;
    const DEFAULT: Option<fn() -> Self> = Some(|| None);
    const VERSION: u32 = T::VERSION;

    fn has_version(version: u32) -> bool {
        T::has_version(version)
    }

    fn read_version<S: version::Source>(version: u32, source: S) -> Result<Vec<Self>, S::Error> {
        version::read_optional(version, source)
    }
}
