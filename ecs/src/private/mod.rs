//! What macro output refers to. Not a part of the public interface.
//!
//! Safe code can reach all of this. So whatever takes a pointer or grants access is an `unsafe fn`,
//! and a description that anyone can build is trusted only as an item of an `unsafe` trait.

mod stand_in;
mod tables;
pub mod testing;

pub use ecs_derive::{group, schedule, systems, world};
#[cfg(feature = "profiling")]
pub use profiling;
pub use stand_in::{
    DefaultRequirement, DefaultResource, Gate, IfValid, Listed, NotComponent, Same,
};
pub use tables::{Joined, sum_of_first};

pub use crate::__if_serde as if_serde;
pub use crate::__profiler_span as profiler_span;
pub use crate::access::Access;
pub use crate::component::{Field, Form, Handles, hash_key};
pub use crate::query::{BlockOf, Constant, Env, State, fetch_once};
pub use crate::query::{Read, Write, assert_read_only, field, read_access, write_access};
pub use crate::schedule::{
    Combination, Failure, Graph, GraphBuilder, Node, RunOutput, Runner, ScheduleState, Split, Step,
    check_block, check_step, edge_bound, flatten, key_count, made, may_fail, node_count, system,
    system_count, system_infos,
};
pub use crate::schema::{
    Abilities, Findings, Lacks, LacksHandles, Probe, ProbeHandles, TypedHandles,
};
pub use crate::schema::{Group, GroupIn, OptionIn};
pub use crate::schema::{Hooked, Marked, Place, Wired};
pub use crate::schema::{Narrowest, Width, signature_bytes};
pub use crate::schema::{check_reactions, column_room};
pub use crate::state::{StateRow, Within, check_states, transition};
pub use crate::storage::{
    Batching, Block, Channel, Column, ComponentInfo, Core, SharedInfo, Wiring, WorldInfo,
};
pub use crate::storage::{
    Observer, Requirement, Route, observed, observer_count, sorted_observers,
};
pub use crate::system::{observer, route};
pub use crate::util::span::ProfilerSpan;
pub use crate::world::{Composite, Repack, Shaped, Unpack};
pub use crate::world::{Giver, Requirer, Requires, Sink, Store, signature_of};

/// Whether any flag is set. They come as a list, since each may have a `#[cfg]`.
pub const fn any_of(flags: &[bool]) -> bool {
    matches!(flags, [first, rest @ ..] if *first || any_of(rest))
}
