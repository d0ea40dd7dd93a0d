//! What the workloads ask of a library.
//!
//! Operations come in batches, so that an adapter can borrow its storage once or make a bulk call.

use std::ops::Range;

use crate::{Mover, Vec3};

/// How a workload uses boosts, for libraries that offer a choice of storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boosts {
    /// No entity gets one.
    Unused,
    /// Added once, and iterated over many times.
    Lasting,
    /// Held for many steps, while a few come and go in each.
    Drifting,
    /// Added and removed in every step.
    Fleeting,
}

/// A world of movers in one library. Its methods may panic on a stale handle.
pub trait Library: 'static {
    /// The library's entity handle.
    type Id: Copy;

    /// Makes an empty world.
    fn new(boosts: Boosts) -> Self;

    /// Spawns one [`Mover::numbered`].
    fn spawn(&mut self, number: u32) -> Self::Id;

    /// Spawns a mover for each number, and appends the handles in that order.
    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Self::Id>);

    /// Spawns an entity that has only a position.
    fn spawn_scenery(&mut self, position: Vec3);

    /// Despawns movers.
    fn despawn(&mut self, ids: &[Self::Id]);

    /// Brings like entities together, if the library leaves that to its user. Not timed.
    fn pack(&mut self) {}

    /// Does one frame's share of [`pack`](Self::pack).
    fn pack_step(&mut self) {}

    /// Runs the `advance` pass.
    fn advance(&mut self);

    /// Runs the passes `accelerate`, `advance`, `attract`, `drag` and `place`.
    fn frame(&mut self);

    /// Reads positions by handle, and returns their [`digest`](crate::digest).
    fn read_positions(&mut self, ids: &[Self::Id]) -> u32;

    /// Copies a mover out. Not timed.
    fn mover(&mut self, id: Self::Id) -> Mover;

    /// Counts the entities that have a position. Not timed.
    fn population(&mut self) -> usize;
}

/// A library whose entities can gain and lose components.
pub trait Restructure: Library {
    /// Gives each mover a boost of [`BOOST`](crate::BOOST).
    fn add_boosts(&mut self, ids: &[Self::Id]);

    /// Takes each mover's boost away.
    fn remove_boosts(&mut self, ids: &[Self::Id]);

    /// Runs the `boost` pass.
    fn apply_boosts(&mut self);

    /// Gives a mover the chosen one-byte components, one by one. Not timed.
    fn add_flags(&mut self, id: Self::Id, flags: [bool; 10]);

    /// Tells which one-byte components a mover has. Not timed.
    fn flags(&mut self, id: Self::Id) -> [bool; 10];
}
