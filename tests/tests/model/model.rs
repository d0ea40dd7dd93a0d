//! What a world should do, written as plainly as possible.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use ecs::{Entity, Error};

use crate::components::{Kind, Parts};
use crate::links::Link;
use crate::operation::Pick;

/// A count of the model's edits.
pub type Time = u64;

#[derive(Clone, Copy)]
pub struct Part {
    pub value: u32,
    pub added: Time,
    pub changed: Time,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub target: Entity,
    pub linked: Time,
}

#[derive(Clone, Default)]
pub struct Record {
    pub parts: BTreeMap<Kind, Part>,
    pub links: BTreeMap<Link, Edge>,
    pub team: Option<u8>,
    pub is_disabled: bool,
}

impl Record {
    pub fn value(&self, kind: Kind) -> Option<u32> {
        self.parts.get(&kind).map(|part| part.value)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.parts.contains_key(&kind)
    }

    pub fn target(&self, link: Link) -> Option<Entity> {
        self.links.get(&link).map(|edge| edge.target)
    }
}

#[derive(Clone, Default)]
pub struct Model {
    /// Handles sort by index, so until the world packs this is in the order of a query.
    pub live: BTreeMap<Entity, Record>,
    pub issued: BTreeSet<Entity>,
    pub removals: Vec<(Time, Kind, Entity)>,
    pub now: Time,
    /// Whether the script's packing is carried out.
    pub may_pack: bool,
    pub has_packed: bool,
    newest: Option<Entity>,
}

impl Model {
    pub fn pick(&self, pick: Pick) -> Entity {
        let entity = match pick {
            Pick::Live(n) => self.live.keys().nth(n % self.live.len().max(1)).copied(),
            Pick::Issued(n) => self.issued.iter().nth(n % self.issued.len().max(1)).copied(),
            Pick::Newest => self.newest,
        };
        entity.unwrap_or(Entity::PLACEHOLDER)
    }

    /// Puts what a query gave in the order of `live`, if packing may have changed that.
    pub fn ordered<T: Ord>(&self, mut items: Vec<T>) -> Vec<T> {
        if self.has_packed {
            items.sort();
        }
        items
    }

    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    fn record(&mut self, entity: Entity) -> Result<&mut Record, Error> {
        self.live.get_mut(&entity).ok_or(Error::NoSuchEntity(entity))
    }

    /// The world chooses the handle, which must never have been used.
    pub fn spawn(&mut self, entity: Entity, parts: &Parts) {
        assert!(self.issued.insert(entity), "{entity} was issued twice");
        self.newest = Some(entity);
        self.live.insert(entity, Record::default());
        self.insert(entity, parts).unwrap();
    }

    pub fn spawn_clone(&mut self, clone: Entity, original: Entity) {
        let Record { parts, links, team, .. } = self.live[&original].clone();
        self.spawn(clone, &parts.into_iter().map(|(kind, part)| (kind, part.value)).collect());
        self.join(clone, team);
        for (link, edge) in links {
            self.link(link, clone, edge.target).unwrap();
        }
    }

    pub fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        self.record(entity)?;
        Kind::ALL.into_iter().for_each(|kind| _ = self.remove(entity, kind));
        self.live.remove(&entity);
        for follower in self.sources(Link::Follows, entity) {
            self.unlink(Link::Follows, follower);
        }
        self.sources(Link::ChildOf, entity).into_iter().try_for_each(|child| self.despawn(child))
    }

    pub fn insert(&mut self, entity: Entity, parts: &Parts) -> Result<(), Error> {
        let now = self.tick();
        let record = self.record(entity)?;
        for (&kind, &value) in parts {
            let added = record.parts.get(&kind).map_or(now, |old| old.added);
            let value = if kind.has_value() { value } else { 0 };
            record.parts.insert(kind, Part { value, added, changed: now });
        }
        Ok(())
    }

    pub fn value(&self, entity: Entity, kind: Kind) -> Option<u32> {
        self.live.get(&entity)?.value(kind)
    }

    /// Says whether the entity has such a value to write.
    pub fn write(&mut self, entity: Entity, kind: Kind, value: u32) -> bool {
        self.value(entity, kind).is_some() && self.insert(entity, &[(kind, value)].into()).is_ok()
    }

    pub fn remove(&mut self, entity: Entity, kind: Kind) -> Option<u32> {
        let now = self.tick();
        let part = self.record(entity).ok()?.parts.remove(&kind)?;
        self.removals.push((now, kind, entity));
        Some(part.value)
    }

    pub fn set_disabled(&mut self, entity: Entity, is_disabled: bool) -> Result<(), Error> {
        self.record(entity).map(|record| record.is_disabled = is_disabled)
    }

    pub fn join(&mut self, entity: Entity, team: Option<u8>) {
        _ = self.record(entity).map(|record| record.team = team);
    }

    pub fn link(&mut self, link: Link, entity: Entity, target: Entity) -> Result<(), Error> {
        self.record(entity)?;
        self.record(target)?;
        if iter::successors(Some(target), |at| self.live[at].target(link)).any(|at| at == entity) {
            return Err(Error::Cycle { entity, target });
        }
        if self.live[&entity].target(link) != Some(target) {
            let linked = self.tick();
            self.record(entity)?.links.insert(link, Edge { target, linked });
        }
        Ok(())
    }

    pub fn unlink(&mut self, link: Link, entity: Entity) -> Option<Entity> {
        self.record(entity).ok()?.links.remove(&link).map(|edge| edge.target)
    }

    pub fn sources(&self, link: Link, target: Entity) -> Vec<Entity> {
        let mut sources = self.select(|record| record.target(link) == Some(target));
        sources.sort_by_key(|source| self.live[source].links[&link].linked);
        sources
    }

    /// The entities that pass, disabled or not.
    pub fn select(&self, passes: impl Fn(&Record) -> bool) -> Vec<Entity> {
        self.live.iter().filter(|(_, record)| passes(record)).map(|(&entity, _)| entity).collect()
    }
}
