//! A compile-time Entity-Component-System.
//!
//! Derive [`Component`](macro@Component) on your types and list them in [`world!`]. Systems are
//! plain functions, which [`schedule!`] calls directly. Nothing is looked up by type at run time,
//! and wiring mistakes are compile errors.
//!
//! ```
//! use ecs::prelude::*;
//!
//! #[derive(Component)]
//! struct Position(f32);
//! #[derive(Component)]
//! struct Velocity(f32);
//!
//! world! { struct Game { components: [Position, Velocity] } }
//!
//! fn movement(position: &mut Position, velocity: &Velocity) {
//!     position.0 += velocity.0;
//! }
//!
//! schedule! { struct Frame for Game { movement } }
//!
//! let mut game = Game::new();
//! let ball = game.spawn((Position(0.0), Velocity(2.0)));
//! Frame::new().run(&mut game);
//! assert_eq!(game.get::<Position>(ball).unwrap().0, 2.0);
//! ```
//!
//! A world's methods are in [`World`], and a schedule's in [`Schedule`].

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
// Each module that is excepted has its invariants in `docs/architecture.md`.
#![deny(unsafe_code)]

// Columns share memory through `Arc`, and views on several threads edit one signature.
#[cfg(not(all(target_has_atomic = "8", target_has_atomic = "32", target_has_atomic = "ptr")))]
compile_error!("`ecs` needs atomic compare-and-swap, which this target lacks");

extern crate alloc;
// So that the derives work inside this crate.
extern crate self as ecs;
#[cfg(feature = "std")]
extern crate std;

mod access;
#[cfg(feature = "serde")]
mod codec;
mod component;
pub mod condition;
#[cfg(feature = "serde")]
pub mod data;
mod entity;
mod error;
pub mod event;
pub mod inspect;
pub mod library;
mod macros;
pub mod observer;
#[cfg(feature = "parallel")]
mod parallel;
pub mod param;
mod query;
pub mod relation;
pub mod rollback;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
pub mod save;
mod schedule;
mod schema;
pub mod state;
mod storage;
mod system;
#[cfg(any(feature = "xml", feature = "json", feature = "ron"))]
pub mod template;
#[cfg(any(feature = "xml", feature = "json", feature = "ron"))]
mod text;
pub mod time;
mod util;
#[cfg(feature = "serde")]
pub mod value;
mod world;

/// What there is of components as data without the feature `serde`.
#[cfg(not(feature = "serde"))]
pub mod data {
    pub use crate::component::EntityFields;
}

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

pub use component::{ChildOf, Component, Indexed, Name, Relation};
pub use ecs_derive::{Bundle, Component, QueryData, SystemParam};
pub use entity::Entity;
pub use error::{Error, Rejected};
#[cfg(feature = "parallel")]
pub use parallel::{Fork, ParQuery, ParallelSchedule};
pub use query::{
    Added, Changed, IncludeDisabled, Mut, Or, Query, QueryData, QueryFilter, QueryIter,
    ReadOnlyQueryData, Rest, SliceData, Slices, SystemParam, SystemParamIn, With, Without,
};
pub use rollback::{Rewind, Rollback, Snapshot};
pub use schedule::{Planned, Schedule, SystemError, SystemInfo, SystemSet};
pub use schema::{EventIn, In, Includes, ResourceIn, Schema, Signature};
pub use storage::{Capacity, LookupIter, RelatedIter, Tick};
pub use system::{
    Commands, EventReader, EventWriter, Exclusive, Hooks, Local, Lookup, ParCommands, Related,
    RemovedComponents, Res, ResMut, RunContext, ViewMut, pack_step,
};
pub use world::{Bundle, ColumnStats, EntityBuilder, Spawned, World};
#[cfg(feature = "serde")]
pub use {data::Data, ecs_derive::Data};

/// What most programs use: `use ecs::prelude::*`.
pub mod prelude {
    #[cfg(feature = "serde")]
    pub use crate::Data;
    #[cfg(feature = "parallel")]
    pub use crate::ParallelSchedule;
    pub use crate::world::{Linking as _, Trees as _, Triggers as _};
    pub use crate::{
        Added, Bundle, Changed, ChildOf, Commands, Component, Entity, EntityBuilder, EventReader,
        EventWriter, Exclusive, Hooks, In, IncludeDisabled, Includes, Local, Lookup, Mut, Name, Or,
        ParCommands, Query, QueryData, Related, RemovedComponents, Res, ResMut, Rewind, Rollback,
        RunContext, Schedule, Snapshot, SystemParam, ViewMut, With, Without, World, group,
        schedule, systems, world,
    };
}
