//! What macro output and this project's tests refer to. Not a part of the public interface.

use core::num::NonZeroU32;

pub use ecs_derive::{group, schedule, systems, world};

pub use crate::__if_serde as if_serde;
pub use crate::abilities::{Abilities, Lacks, Probe};
pub use crate::access::Access;
pub use crate::component::{Field, Form};
pub use crate::diagnose::{
    DefaultRequirement, Gate, Hooked, IfValid, Listed, NotComponent, check_hooks,
};
pub use crate::param::{Batching, BlockOf, Constant, Env, State, fetch_once};
pub use crate::query::{
    Read, Write, WriteBlock, assert_read_only, field, read_access, write_access,
};
pub use crate::schedule::{
    Failure, Graph, GraphBuilder, Node, RunOutput, Runner, ScheduleState, Split, Step, check_block,
    check_step, edge_bound, flatten, key_count, may_fail, node_count, system, system_count,
    system_infos,
};
pub use crate::schema::{
    DefaultResource, Group, GroupIn, OptionIn, Place, Wired, concat, sum_of_first,
};
pub use crate::signature::{Narrowest, Width, signature_bytes};
pub use crate::storage::{
    Channel, Column, ComponentInfo, Core, Entry, SharedInfo, Wiring, WorldInfo,
};
pub use crate::store::{Requires, Sink, Store, Supply, signature_of};
use crate::{Entity, Schema};

/// Moves the world's clock forward, so that tests can cross the limits of narrower counters.
pub fn skip_ticks<W: Schema>(world: &mut W, ticks: u64) {
    Store::of_mut(world).core_mut().clock.tick += ticks;
}

/// Gives a live entity another generation, so that tests can use one up. Returns its new handle.
pub fn set_generation<W: Schema>(world: &mut W, entity: Entity, generation: NonZeroU32) -> Entity {
    Store::of_mut(world).core_mut().entities.set_generation(entity, generation)
}
