//! Running the client's own entities ahead of the server.
//!
//! After each input, the client keeps a hash of what it made of them. When the server says what came of
//! that input, the two are compared, and only a difference is paid for with a replay.

use std::collections::VecDeque;

use ecs::inspect::Watch;
use ecs::prelude::*;
use ecs::rollback::Digest;

use super::connection::Connection;
use super::projection::Projection;
use super::records::Status;
use crate::error::Fault;
use crate::protocol::{Column, DISABLED, Tables};
use crate::value::{Blob, Payload};
use crate::wire::{Id, RESOURCES, id_of};
use crate::{Error, Networking, Owner, Predicted, Replicated};

/// After so many ticks in which the own entities never came together, the latest of each has to do.
const PATIENCE: u32 = 30;

pub struct Prediction<W> {
    pub corrections: u64,
    /// The number of each input that was simulated, and the hash after it.
    history: VecDeque<(u32, u64)>,
    /// The server's tick that was last compared.
    checked: u32,
    /// The client's ticks since then.
    unchecked: u32,
    /// On the mark, and by column, to find what a simulation did to entities that are not its own.
    marks: Watch<W>,
    watches: Vec<Option<Watch<W>>>,
    scratch: Vec<u8>,
}

type Own = (With<Owner>, With<Replicated>, IncludeDisabled);

fn hash(entity: Entity, column: u16, blob: &Blob) -> u64 {
    Digest::of(&(entity, column, blob.bytes.len(), crc32fast::hash(&blob.bytes)))
}

impl<W: Includes<Networking>> Prediction<W> {
    pub fn new(tables: &Tables<W>) -> Self {
        let watches = tables.columns.iter().map(Column::watch).collect();
        Self {
            corrections: 0,
            history: VecDeque::new(),
            checked: 0,
            unchecked: 0,
            marks: Watch::of::<Replicated>(),
            watches,
            scratch: Vec::new(),
        }
    }

    /// Simulates the inputs that are new, or after a wrong prediction all that the server has yet to use.
    pub fn run<I: Payload>(
        &mut self,
        world: &mut W,
        projection: &mut Projection<W>,
        connection: &Connection,
        mut simulate: impl FnMut(&mut W, (u32, I), bool),
    ) -> Result<(), Error> {
        let confirmed = connection.latest.header;
        let simulated = self.history.back().map_or(0, |&(input, _)| input);
        while self.history.pop_front_if(|&mut (input, _)| input < confirmed.input).is_some() {}
        // One that waits for an entity which it names could not be set back.
        let is_shown = |&id: &Id| {
            let record = &projection.mirror.records[id];
            record.local.is_some() && !record.is_dirty
        };
        self.unchecked = self.unchecked.saturating_add(1);
        if confirmed.tick > self.checked
            && (connection.latest.is_complete() || self.unchecked > PATIENCE)
            && projection.mirror.own.iter().all(is_shown)
        {
            (self.checked, self.unchecked) = (confirmed.tick, 0);
            let truth = (confirmed.input, expected(world, projection)?);
            if self.history.front() != Some(&truth) {
                self.corrections += u64::from(!self.history.is_empty());
                self.set_back(world, projection)?;
                self.history.push_back(truth);
            }
            projection.unconfirmed.retain(|key, _| key.tick > confirmed.input);
        }

        let done = self.history.back().map_or(0, |&(input, _)| input);
        self.poll(world, |_, _| {});
        for (number, blob) in
            (confirmed.input + 1..).zip(&connection.inputs).filter(|&(number, _)| number > done)
        {
            let mut map = |remote| projection.mirror.local(remote).unwrap_or(Entity::PLACEHOLDER);
            let is_replay = number <= simulated;
            simulate(
                world,
                (number, projection.tables.input.decode_mapped(blob, &mut map)?),
                is_replay,
            );
            if is_replay {
                projection.tables.pass_over_events(world);
            }
            let spawned = world.query_filtered_ref::<(Entity, &Predicted), Own>();
            let unknown =
                spawned.iter().filter(|(entity, _)| !projection.remotes.contains_key(entity));
            projection.unconfirmed.extend(unknown.map(|(entity, &key)| (key, entity)));
            let hash = self.actual(world, &projection.tables)?;
            self.history.push_back((number, hash));
        }
        self.undo_side_effects(world, projection)
    }

    /// Gives the client's own entities the server's last word, and despawns those that it has not confirmed.
    pub fn set_back(&mut self, world: &mut W, projection: &mut Projection<W>) -> Result<(), Error> {
        self.history.clear();
        projection.unconfirmed.clear();
        let own = Vec::from_iter(world.query_filtered_ref::<Entity, Own>().iter());
        own.into_iter()
            .filter(|local| !projection.remotes.contains_key(local))
            .for_each(|local| _ = world.despawn(local));
        for id in projection.mirror.own.clone() {
            projection.forced.insert(id);
            projection.mirror.mark_dirty(id);
            for column in 0..projection.tables.columns.len() as u16 {
                self.restore(world, projection, id, column)?;
            }
        }
        projection.apply(world)
    }

    /// The hash of the client's own entities in its world.
    fn actual(&mut self, world: &W, tables: &Tables<W>) -> Result<u64, Error> {
        let mut sum = 0_u64;
        for entity in world.query_filtered_ref::<Entity, Own>().iter() {
            for (number, column) in tables.numbered().filter(|(_, column)| !column.is_resource) {
                let blob = column
                    .exact(world, entity, &mut self.scratch)
                    .map_err(|fault| fault.unsendable(column.codec.name))?;
                sum = sum.wrapping_add(blob.map_or(0, |blob| hash(entity, number, &blob)));
            }
        }
        Ok(sum)
    }

    /// Has a value shown again if the world's is not the mirror's.
    fn restore(
        &mut self,
        world: &W,
        projection: &mut Projection<W>,
        id: Id,
        number: u16,
    ) -> Result<(), Fault> {
        let (record, column) =
            (&projection.mirror.records[id], &projection.tables.columns[usize::from(number)]);
        let Some(local) = record.local.filter(|_| column.is_resource == (id == RESOURCES)) else {
            return Ok(());
        };
        let wanted = record
            .blob(number)
            .map(|blob| projection.localised(world, number, blob))
            .transpose()?
            .flatten();
        if !column.exact(world, local, &mut self.scratch).is_ok_and(|actual| actual == wanted) {
            projection.invalidate(id, number);
            projection.forced.insert(id);
        }
        Ok(())
    }

    /// Shows what may have been written since the last call, each with its column.
    fn poll(&mut self, world: &mut W, mut visit: impl FnMut(u16, &[Entity])) {
        visit(DISABLED, self.marks.poll(world));
        for (column, watch) in (0..).zip(&mut self.watches) {
            watch.iter_mut().for_each(|watch| visit(column, watch.poll(world)));
        }
    }

    fn undo_side_effects(
        &mut self,
        world: &mut W,
        projection: &mut Projection<W>,
    ) -> Result<(), Error> {
        let mut suspects = Vec::new();
        self.poll(world, |column, written| {
            let others = written
                .iter()
                .filter_map(|local| Some((*local, id_of(*projection.remotes.get(local)?))));
            suspects.extend(
                others
                    .filter(|(_, id)| !projection.mirror.own.contains(id))
                    .map(|(local, id)| (local, id, column)),
            );
        });
        if projection
            .mirror
            .records
            .get(RESOURCES)
            .is_some_and(|record| record.status == Status::Live)
        {
            let resources = projection.tables.numbered().filter(|(_, column)| column.is_resource);
            suspects.extend(resources.map(|(column, _)| (Entity::PLACEHOLDER, RESOURCES, column)));
        }
        for (local, id, column) in suspects {
            if id != RESOURCES && !world.contains(local) {
                projection.mirror.mark_dirty(id);
            } else if !projection.is_gliding(column, local)
                && !projection.tables.columns[usize::from(column)].is_private
            {
                self.restore(world, projection, id, column)?;
            }
        }
        projection.apply(world)
    }
}

/// The hash of the client's own entities as the mirror has them.
fn expected<W: World>(world: &W, projection: &Projection<W>) -> Result<u64, Fault> {
    let mut sum = 0_u64;
    for record in projection.mirror.own.iter().map(|&id| &projection.mirror.records[id]) {
        for (value, local) in record.values.iter().filter_map(|value| Some((value, record.local?)))
        {
            let blob = value
                .blob
                .as_ref()
                .map(|blob| projection.localised(world, value.column, blob))
                .transpose()?;
            sum =
                sum.wrapping_add(blob.flatten().map_or(0, |blob| hash(local, value.column, &blob)));
        }
    }
    Ok(sum)
}
