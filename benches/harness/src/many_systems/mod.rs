//! A frame shaped like a large game's: 300 small systems over 128 components.
//!
//! `plan` decides what the kinds and systems are, `declare` turns that into an adapter's types, and
//! `trial` populates a world and times it.

mod declare;
mod plan;
mod trial;

pub use declare::{Either, update};
pub use plan::{Birth, KINDS, SYSTEMS, System, width};
pub(crate) use trial::set_up;

/// A world and its 300 systems in one library.
pub trait ManySystems: 'static {
    /// The library's entity handle.
    type Id: Copy;

    /// Makes an empty world.
    fn new() -> Self;

    /// Spawns the bundle that [`with_bundle!`](crate::with_bundle) gives. Not timed.
    fn spawn(&mut self, birth: Birth) -> Self::Id;

    /// Despawns an entity. Not timed.
    fn despawn(&mut self, id: Self::Id);

    /// Brings like entities together, if the library leaves that to its user. Not timed.
    fn pack(&mut self) {}

    /// Does one frame's share of [`pack`](Self::pack).
    fn pack_step(&mut self) {}

    /// Runs every system, in order.
    fn frame(&mut self);

    /// An entity's numbers, as [`values!`](crate::values) gives them. Not timed.
    fn values(&mut self, id: Self::Id) -> Vec<f32>;
}
