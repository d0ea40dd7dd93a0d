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
// Each module that is excepted has its invariants in `docs/architecture.md`.
#![deny(unsafe_code)]

extern crate alloc;
// So that the derives work inside this crate.
extern crate self as ecs;
#[cfg(feature = "std")]
extern crate std;

#[expect(unsafe_code)]
mod abilities;
mod access;
mod bits;
mod child_of;
#[expect(unsafe_code)]
mod component;
#[cfg(feature = "serde")]
pub mod data;
mod debug;
mod diagnose;
mod entity;
mod error;
#[expect(unsafe_code)]
mod group;
mod guard;
pub mod inspect;
mod macros;
mod name;
#[cfg(feature = "parallel")]
mod parallel;
#[expect(unsafe_code)]
mod param;
mod query;
mod rewindable;
pub mod rollback;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
pub mod save;
mod schedule;
#[expect(unsafe_code)]
mod schema;
mod signature;
mod storage;
mod store;
mod system;
#[cfg(any(feature = "xml", feature = "json", feature = "ron"))]
pub mod template;
mod tuples;
#[cfg(feature = "serde")]
pub mod value;
#[expect(unsafe_code)]
mod width;
mod world;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;
#[doc(hidden)]
#[path = "testing.rs"]
pub mod __testing;

pub use child_of::ChildOf;
pub use component::{Component, Indexed, Relation};
pub use ecs_derive::{Bundle, Component, QueryData, SystemParam};
pub use entity::Entity;
pub use error::{Error, Rejected};
pub use group::Includes;
pub use name::Name;
#[cfg(feature = "parallel")]
pub use parallel::{Fork, ParQuery, ParallelSchedule};
pub use param::{SystemParam, SystemParamIn};
pub use query::{
    Added, Changed, IncludeDisabled, Mut, Or, Query, QueryData, QueryFilter, QueryIter,
    ReadOnlyQueryData, Rest, SliceData, Slices, With, Without,
};
pub use rollback::{Rewind, Rollback, Snapshot};
pub use schedule::{Planned, Schedule, SystemError, SystemInfo, SystemSet};
pub use schema::{EventIn, In, ResourceIn, Schema};
pub use signature::Signature;
pub use storage::{Capacity, LookupIter, RelatedIter, Tick};
pub use store::{Bundle, ColumnStats, EntityBuilder, Spawned};
pub use system::{
    Commands, EventReader, EventWriter, Exclusive, Hooks, Local, Lookup, ParCommands, Related,
    RemovedComponents, Res, ResMut, RunContext, ViewMut,
};
pub use world::World;
#[cfg(feature = "serde")]
pub use {data::Data, ecs_derive::Data};

/// What most programs use: `use ecs::prelude::*`.
pub mod prelude {
    #[cfg(feature = "serde")]
    pub use crate::Data;
    #[cfg(feature = "parallel")]
    pub use crate::ParallelSchedule;
    pub use crate::{
        Added, Bundle, Changed, ChildOf, Commands, Component, Entity, EntityBuilder, EventReader,
        EventWriter, Exclusive, Hooks, In, IncludeDisabled, Includes, Local, Lookup, Mut, Name, Or,
        ParCommands, Query, QueryData, Related, RemovedComponents, Res, ResMut, Rewind, Rollback,
        RunContext, Schedule, Snapshot, SystemParam, ViewMut, With, Without, World, group,
        schedule, systems, world,
    };
}
