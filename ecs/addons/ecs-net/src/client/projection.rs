//! Bringing the client's world in line with the mirror.

use std::collections::BTreeSet;
use std::mem::take;

use ecs::inspect::AnyComponent;
use ecs::prelude::*;
use foldhash::{HashMap, HashSet};

use super::interpolation::{Clock, Glides};
use super::mirror::{Mirror, Need};
use super::records::{Record, Status, Value};
use super::references::References;
use crate::error::Fault;
use crate::protocol::{OWNER, PREDICTED, Tables};
use crate::value::Blob;
use crate::wire::{Id, RESOURCES, id_of};
use crate::{Error, Networking, Predicted, Replicated};

pub struct Projection<W> {
    pub tables: Tables<W>,
    pub mirror: Mirror,
    /// The server's entity for each local one.
    pub remotes: HashMap<Entity, Entity>,
    /// Whether own entities are left to prediction.
    pub is_predicting: bool,
    /// Those that were spawned ahead, and are not yet the server's.
    pub unconfirmed: HashMap<Predicted, Entity>,
    pub clock: Clock,
    /// By column.
    tracks: Vec<Option<Box<dyn Glides<W>>>>,
    references: References,
    /// The records that must be shown at once, even if they are predicted or interpolated.
    pub forced: HashSet<Id>,
    /// The records that have just lost a one-to-one link to another, each with its column.
    robbed: Vec<(Id, u16)>,
}

impl<W: World> Projection<W> {
    pub fn remote(&self, local: Entity) -> Entity {
        self.remotes.get(&local).copied().unwrap_or(Entity::PLACEHOLDER)
    }

    /// A value as the world should have it, with local handles. Links that lead nowhere are no value.
    pub fn localised(&self, world: &W, column: u16, blob: &Blob) -> Result<Option<Blob>, Fault> {
        let mut map = |remote| {
            self.mirror
                .local(remote)
                .filter(|&local| world.contains(local))
                .unwrap_or(Entity::PLACEHOLDER)
        };
        let local = self.tables.columns[usize::from(column)].remap(blob, &mut map)?;
        Ok((local.has_handles || !blob.has_handles).then_some(local))
    }

    pub fn is_gliding(&self, column: u16, local: Entity) -> bool {
        self.tracks[usize::from(column)].as_ref().is_some_and(|tracks| tracks.has(local))
    }

    pub fn glide(&mut self, world: &mut W, fraction: f32) {
        let time = self.clock.time(fraction);
        self.tracks.iter_mut().flatten().for_each(|tracks| tracks.apply(world, time));
    }

    fn is_relation(&self, column: u16) -> bool {
        self.tables.columns[usize::from(column)].is_relation()
    }
}

fn is_shown<W: World>(record: &Record, world: &W) -> bool {
    record.local.is_some_and(|local| local == Entity::PLACEHOLDER || world.contains(local))
}

impl<W: Includes<Networking>> Projection<W> {
    pub fn new(tables: Tables<W>) -> Self {
        let (mirror, remotes, unconfirmed, references, forced, robbed) = Default::default();
        let tracks = tables.columns.iter().map(|column| column.tracks()).collect();
        Self {
            tables,
            mirror,
            remotes,
            is_predicting: false,
            unconfirmed,
            clock: Clock::new(),
            tracks,
            references,
            forced,
            robbed,
        }
    }

    pub fn clear(self, world: &mut W) {
        let locals: BTreeSet<_> =
            self.remotes.into_keys().chain(self.unconfirmed.into_values()).collect();
        locals.into_iter().for_each(|local| _ = world.despawn(local));
    }

    /// Shows all that can be shown. The rest stays dirty.
    pub fn apply(&mut self, world: &mut W) -> Result<(), Error> {
        let departed = take(&mut self.mirror.departed);
        let relations: Vec<_> =
            AnyComponent::<W>::all().filter(|component| component.is_relation()).collect();
        // Those in a tree go last, so that what has left the tree does not go with them.
        let (in_trees, loners): (Vec<_>, Vec<_>) = departed.into_iter().partition(|&(local, _)| {
            relations.iter().any(|relation| {
                relation.is_on(world, local) || relation.related(world, local).next().is_some()
            })
        });
        loners.into_iter().for_each(|(local, _)| self.despawn(world, local));

        let (mut waiting, mut has_progressed) = (Vec::new(), true);
        self.references.update(&mut self.mirror, &self.tables)?;
        let held = self.held(world);
        // A link can be refused as a cycle until another has been undone.
        while take(&mut has_progressed) || !self.mirror.dirty.is_empty() {
            let mut refused = take(&mut waiting);
            refused.reverse();
            for id in refused.into_iter().chain(self.in_order(world, &held)) {
                if !held.contains(&id) && self.project(world, id)? {
                    has_progressed = true;
                } else {
                    waiting.push(id);
                }
            }
            has_progressed &= waiting.iter().any(|id| !held.contains(id));
        }
        self.mirror.dirty = waiting;
        take(&mut self.robbed).into_iter().for_each(|(id, column)| self.invalidate(id, column));
        self.fell(world, &in_trees, &relations);
        Ok(())
    }

    /// Has a value shown again, whatever the world has.
    pub fn invalidate(&mut self, id: Id, column: u16) {
        if let Some(record) =
            self.mirror.records.get_mut(id).filter(|record| record.status == Status::Live)
        {
            record.value_mut(column).is_dirty = true;
            self.mirror.mark_dirty(id);
        }
    }

    /// The dirty records that must wait: for an entity that they name, or for their own next entry.
    fn held(&mut self, world: &W) -> HashSet<Id> {
        let mut needs = take(&mut self.mirror.needs);
        needs.retain(|_, needs| {
            let before = needs.len();
            needs.sort_unstable();
            needs.dedup_by_key(|need| need.remote);
            needs.retain(|need| !self.mirror.has_heard_of(need));
            self.mirror.memory.give_back((before - needs.len()) * size_of::<Need>());
            !needs.is_empty()
        });
        let mut pending: Vec<Id> = needs.keys().copied().collect();
        self.mirror.needs = needs;
        if !self.references.is_empty() {
            pending.extend(self.mirror.dirty.iter().filter(|&&id| self.is_outdated(world, id)));
        }
        let mut held = HashSet::default();
        while let Some(id) = pending.pop() {
            let record = &self.mirror.records[id];
            if record.status == Status::Live && held.insert(id) && !is_shown(record, world) {
                pending.extend(self.references.sources_of(id));
            }
        }
        held
    }

    /// Whether a relation of the record leads to what has died since, so that more must be coming.
    fn is_outdated(&self, world: &W, id: Id) -> bool {
        let targets = self.references.targets_of(id);
        let has_died = |remote: Entity| {
            self.mirror.records.get(id_of(remote)).is_some_and(|target| {
                match (target.status, target.remote == remote) {
                    (Status::Live, true) => !target.is_dirty && !is_shown(target, world),
                    (Status::Live, false) | (Status::Dead, true) => {
                        target.tick > self.mirror.records[id].tick
                    }
                    _ => false,
                }
            })
        };
        let mut values =
            targets.chunk_by(|a, b| a.0 == b.0).filter(|handles| self.is_relation(handles[0].0));
        values.any(|handles| handles.iter().all(|&(_, remote)| has_died(remote)))
    }

    /// Takes the dirty records, with each that is to be spawned before those that name it. One that is
    /// named in a circle is spawned now, empty.
    fn in_order(&mut self, world: &mut W, held: &HashSet<Id>) -> Vec<Id> {
        let dirty = take(&mut self.mirror.dirty);
        if self.references.is_empty() {
            return dirty;
        }
        let (mut ordered, mut is_done) = (Vec::with_capacity(dirty.len()), HashMap::default());
        let mut unvisited: HashSet<Id> = dirty.iter().copied().collect();
        for root in dirty {
            let mut path = Vec::from_iter(unvisited.remove(&root).then_some((root, 0)));
            while let Some((id, next)) = path.pop() {
                let target =
                    self.references.targets_of(id).get(next).filter(|_| !held.contains(&id));
                is_done.insert(id, target.is_none());
                let Some(&(_, remote)) = target else {
                    ordered.push(id);
                    continue;
                };
                path.push((id, next + 1));
                let is_due = |record: &Record| {
                    record.remote == remote
                        && record.status == Status::Live
                        && !is_shown(record, world)
                };
                if self.mirror.records.get(id_of(remote)).is_some_and(is_due) {
                    if unvisited.remove(&id_of(remote)) {
                        path.push((id_of(remote), 0));
                    } else if is_done.get(&id_of(remote)) == Some(&false)
                        && !self.adopt(id_of(remote))
                    {
                        // If the world is full, its own turn reports that.
                        _ = world
                            .try_spawn(Replicated)
                            .map(|local| self.bind_anew(id_of(remote), local));
                    }
                }
            }
        }
        ordered
    }

    /// Makes an entity that was spawned ahead the record's, if there is one.
    fn adopt(&mut self, id: Id) -> bool {
        let record = &self.mirror.records[id];
        let key = record.blob(PREDICTED).filter(|_| record.local.is_none());
        let key = key.and_then(|key| {
            self.tables.columns[usize::from(PREDICTED)].codec.decode::<Predicted>(key).ok()
        });
        key.and_then(|key| self.unconfirmed.remove(&key))
            .map(|local| self.bind(id, local))
            .is_some()
    }

    /// Like [`bind`](Self::bind), for an entity that has none of the values yet.
    fn bind_anew(&mut self, id: Id, local: Entity) {
        self.bind(id, local);
        self.forced.insert(id);
        self.record(id).values.iter_mut().for_each(|value| value.is_dirty = true);
    }

    fn bind(&mut self, id: Id, local: Entity) {
        let record = self.record(id);
        let (remote, old) = (record.remote, record.local.replace(local));
        old.map(|old| self.remotes.remove(&old));
        self.remotes.insert(local, remote);
        for source in self.references.sources_of(id) {
            let named =
                self.references.targets_of(source).iter().filter(|&&(_, target)| target == remote);
            for column in named.map(|&(column, _)| column).collect::<BTreeSet<_>>() {
                self.invalidate(source, column);
            }
        }
    }

    fn record(&mut self, id: Id) -> &mut Record {
        &mut self.mirror.records[id]
    }

    /// Shows one record, as one edit. Says whether the world took it.
    #[inline]
    fn project(&mut self, world: &mut W, id: Id) -> Result<bool, Error> {
        let record = &mut self.mirror.records[id];
        // Most often one plain value has changed.
        let mut dirty = record.values.iter_mut().filter(|value| value.is_dirty);
        if let (Some(value), None, Some(local)) = (dirty.next(), dirty.next(), record.local)
            && !value.is_new
            && let Some(blob @ Blob { has_handles: false, .. }) = &value.blob
            && self.tracks[usize::from(value.column)].is_none()
            && !(self.is_predicting && self.mirror.own.contains(&id))
            && self.forced.is_empty()
            && self.tables.columns[usize::from(value.column)].insert(blob, world, local)?.is_ok()
        {
            (value.is_dirty, record.is_dirty) = (false, false);
            return Ok(true);
        }
        let is_forced = self.forced.remove(&id);
        let is_predicted = self.is_predicting && self.mirror.own.contains(&id) && !is_forced;
        let is_left_alone = self.record(id).status != Status::Live
            || is_predicted && (self.adopt(id) || self.record(id).local.is_some());
        if !is_left_alone && !self.show(world, id, is_forced)? {
            return Ok(false);
        }
        let record = self.record(id);
        record.is_dirty = false;
        record.values.retain(|value| {
            (value.is_dirty, value.is_new) = (false, false);
            value.blob.is_some()
        });
        Ok(true)
    }

    fn show(&mut self, world: &mut W, id: Id, is_forced: bool) -> Result<bool, Error> {
        let record = &self.mirror.records[id];
        let shown = record.local.filter(|_| is_shown(record, world));
        if shown.is_some()
            && record
                .values
                .iter()
                .any(|value| value.column == OWNER && value.is_dirty && value.blob.is_none())
        {
            // It was the client's own, and has what prediction made of it.
            let columns = self.tables.numbered().filter(|(_, column)| !column.is_resource);
            columns
                .map(|(number, _)| number)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|column| self.invalidate(id, column));
        }
        let record = &self.mirror.records[id];
        let (mut removed, mut together, mut apart, mut gliding) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &Value { column, ref blob, .. } in
            record.values.iter().filter(|value| value.is_dirty || shown.is_none())
        {
            let blob = match blob {
                Some(blob) if blob.has_handles => self.localised(world, column, blob)?,
                plain => plain.clone(),
            };
            let table = &self.tables.columns[usize::from(column)];
            let glides = shown.is_some_and(|local| table.is_on(world, local))
                && !is_forced
                && self.tracks[usize::from(column)].is_some()
                && record.blob(OWNER).is_none();
            match blob {
                None => removed.push(column),
                Some(blob) if glides => gliding.push((column, blob)),
                Some(blob) if table.component.is_none() => apart.push((column, blob)),
                // The world would refuse the whole edit for a relation to nothing.
                Some(blob)
                    if table.is_relation()
                        && table.handles(&blob)?.contains(&Entity::PLACEHOLDER) =>
                {
                    apart.push((column, blob))
                }
                Some(blob) => together.push((column, blob)),
            }
        }
        // A requirement may bring what the server has removed.
        let is_on =
            |number: u16, local| self.tables.columns[usize::from(number)].is_on(world, local);
        let gains = shown.is_none_or(|local| together.iter().any(|it| !is_on(it.0, local)));
        let mut lacking = Vec::new();
        if gains {
            let public = self.tables.numbered().filter(|(_, column)| !column.is_private);
            lacking.extend(public.map(|(number, _)| number).filter(|&number| {
                record.blob(number).is_none() && shown.is_none_or(|it| !is_on(number, it))
            }));
        }
        let tick = record.tick;
        let rivals = self.rivals(world, id, &together)?;
        let mut parts = EntityBuilder::new();
        together.iter().try_for_each(|(column, blob)| {
            self.tables.columns[usize::from(*column)].add_to(blob, &mut parts)
        })?;
        let local = match shown {
            Some(local) => {
                if id != RESOURCES && world.insert(local, parts).is_err() {
                    return Ok(false);
                }
                local
            }
            None => {
                parts.insert(Replicated);
                match world.try_spawn(parts).map_err(ecs::Error::from) {
                    Ok(local) => {
                        self.bind(id, local);
                        local
                    }
                    Err(ecs::Error::EntitiesFull) => return Err(Error::WorldFull),
                    Err(_) => return Ok(false),
                }
            }
        };
        for (column, blob) in apart {
            removed.extend(
                self.tables.columns[usize::from(column)]
                    .insert(&blob, world, local)?
                    .err()
                    .map(|_| column),
            );
        }
        removed.extend(
            lacking
                .into_iter()
                .filter(|&number| self.tables.columns[usize::from(number)].is_on(world, local)),
        );
        for &column in removed.iter().chain(together.iter().map(|(column, _)| column)) {
            self.tracks[usize::from(column)].iter_mut().for_each(|tracks| tracks.stop(local));
        }
        removed
            .into_iter()
            .for_each(|column| self.tables.columns[usize::from(column)].remove(world, local));
        for (column, blob) in gliding {
            let (codec, tracks) = (
                &self.tables.columns[usize::from(column)].codec,
                &mut self.tracks[usize::from(column)],
            );
            tracks.iter_mut().try_for_each(|tracks| {
                tracks.push(world, local, self.clock.time(0.0), tick, codec, &blob)
            })?;
        }
        let is_robbed = |&(rival, column): &(Entity, u16)| {
            !self.tables.columns[usize::from(column)].is_on(world, rival)
        };
        let robbed = rivals
            .into_iter()
            .filter(is_robbed)
            .map(|(rival, column)| (id_of(self.remote(rival)), column));
        self.robbed.extend(robbed.collect::<Vec<_>>());
        Ok(true)
    }

    /// The entities that these values would take a one-to-one link from. If that is because the values
    /// are out of date, no packet will give it back.
    fn rivals(
        &self,
        world: &W,
        id: Id,
        values: &[(u16, Blob)],
    ) -> Result<Vec<(Entity, u16)>, Fault> {
        let mut rivals = Vec::new();
        for (number, blob) in values {
            let column = &self.tables.columns[usize::from(*number)];
            let Some(relation) = column.component.filter(|_| column.is_relation()) else {
                continue;
            };
            for target in column.handles(blob)? {
                let first = relation
                    .related(world, target)
                    .next()
                    .filter(|&rival| id_of(self.remote(rival)) != id);
                rivals.extend(first.map(|rival| (rival, *number)));
            }
        }
        Ok(rivals)
    }

    /// Despawns entities that have relations, each tree from its root, as the server did.
    fn fell(&mut self, world: &mut W, departed: &[(Entity, bool)], relations: &[AnyComponent<W>]) {
        let (going, mut inner): (HashSet<_>, HashSet<_>) =
            (departed.iter().map(|&(local, _)| local).collect(), HashSet::default());
        for &(local, is_dead) in departed {
            for relation in relations {
                for source in Vec::from_iter(relation.related(world, local)) {
                    if going.contains(&source) {
                        inner.insert(source);
                    } else if !is_dead && self.remotes.contains_key(&source) {
                        // It is still to be seen.
                        relation.remove(world, source);
                    }
                }
            }
        }
        let (inner, roots): (Vec<_>, Vec<_>) =
            departed.iter().map(|&(local, _)| local).partition(|local| inner.contains(local));
        roots.into_iter().chain(inner).for_each(|local| self.despawn(world, local));
    }

    fn despawn(&mut self, world: &mut W, local: Entity) {
        self.remotes.remove(&local);
        _ = world.despawn(local);
    }
}
