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

mod buffer;
mod builtin;
mod check;
mod component;
mod events;
mod handles;
mod links;
mod names;
mod nested;
mod probe;
mod resource;
mod states;
mod table;
#[cfg(feature = "uuid")]
mod uuid;
mod version;

use std::mem;
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::nested::NestedTypes;
use crate::codec::Fault;
use crate::{Entity, In, World};

pub use crate::component::EntityFields;
pub(crate) use buffer::Buffer;
pub use component::{ComponentData, with_component};
pub use events::events_since;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
pub(crate) use names::find_saved;
pub use resource::ResourceData;
pub(crate) use table::ResourceVisitor;
pub use table::{ComponentVisitor, DataWorld};
#[cfg(feature = "uuid")]
pub use {self::uuid::EntityUuid, ::uuid::Uuid};

/// What the macros' output refers to.
#[doc(hidden)]
pub mod __private {
    pub use super::check::check_names;
    pub use super::handles::{
        ByNeither, BySerde, ByTrait, ByTypes, ErasedFields, FieldProbe, TypedFields, Way,
        map_written, visit_written,
    };
    pub use super::names::Names;
    pub use super::nested::{Holds, HoldsNone, NestedProbe, NestedTypes, Versions};
    pub use super::probe::{Equal, LacksData, Opaque, OpaqueState, Prototype, Share, VisitProbe};
    pub use super::table::{DataGroup, ResourceVisitor, discard_events, row, visit_resource};
    pub use super::version::{Source, Stored, migrate};
    pub use crate::codec::Fault;
    pub use crate::schema::Probe;
    pub use serde::{Deserialize, Serialize, de::DeserializeOwned};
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
    const PROTOTYPE: Option<probe::Share<Self>> = None;

    /// Its `PartialEq`, unless serde skips one of its fields.
    #[doc(hidden)]
    const EQ: Option<probe::Equal<Self>> = None;

    /// Exchanges the fields that serde skips, if it is a struct that has some.
    #[doc(hidden)]
    const SWAP_SKIPPED: Option<fn(&mut Self, &mut Self)> = None;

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
    fn read_version<S: version::Source>(_version: u32, source: S) -> Result<Vec<Self>, Fault> {
        source.read(Self::nested)
    }

    /// Adds the `Data` types that its fields name.
    #[doc(hidden)]
    fn nested(_found: &mut NestedTypes) {}

    /// The same for each version before this one.
    #[doc(hidden)]
    fn formerly_nested(_found: &mut NestedTypes) {}
}

/// A resource that can be absent goes by the name of what it holds.
impl<T: Data> Data for Option<T> {
    const NAME: &'static str = T::NAME;
    const ALIASES: &'static [&'static str] = T::ALIASES;
    const DEFAULT: Option<fn() -> Self> = Some(|| None);
    const VERSION: u32 = T::VERSION;
    const EQ: Option<probe::Equal<Self>> = Some(|a, b| match (a, b, T::EQ) {
        (Some(a), Some(b), Some(eq)) => eq(a, b),
        _ => a.as_ref().map(mem::discriminant) == b.as_ref().map(mem::discriminant),
    });
    const SWAP_SKIPPED: Option<fn(&mut Self, &mut Self)> = match T::SWAP_SKIPPED {
        Some(_) => Some(|a, b| {
            if let (Some(a), Some(b), Some(swap)) = (a, b, T::SWAP_SKIPPED) {
                swap(a, b);
            }
        }),
        None => None,
    };

    fn has_version(version: u32) -> bool {
        T::has_version(version)
    }

    fn read_version<S: version::Source>(version: u32, source: S) -> Result<Vec<Self>, Fault> {
        version::read_optional(version, source)
    }

    fn nested(found: &mut NestedTypes) {
        T::nested(found);
    }
}
