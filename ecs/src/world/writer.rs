//! Moving the components of a bundle into an entity.

use super::bundle::{Bundle, Part, Sink};
use super::store::{Store, full};
use crate::component::ChildOf;
use crate::entity::{Entity, Located};
use crate::error::{Error, Rejected};
use crate::schema::{In, Schema};
use crate::storage::Insertion;
use crate::util::guard::Guard;

/// Proof that an entity is alive. Only a [`Writer`] has one, and nothing that it runs can despawn.
pub(super) struct Living(pub(super) Insertion, ());

pub(super) struct Writer<'w, W: Schema> {
    store: &'w mut Store<W>,
    to: Living,
    /// Whether to leave the components that the entity has as they are.
    keeps_old: bool,
    /// Whether entities are arriving, which hooks may not change at will.
    is_limited: bool,
    /// The rank of the last child so far.
    last_rank: u32,
}

impl<W: Schema> Store<W> {
    #[inline(always)]
    fn writer_at(&mut self, at: Located, is_new: bool) -> Writer<'_, W> {
        let to = Living(Insertion { at, is_new, rank: 0 }, ());
        Writer { store: self, to, keeps_old: false, is_limited: false, last_rank: 0 }
    }

    /// `None` if the entity is not alive.
    #[inline(always)]
    pub(super) fn writer(&mut self, entity: Entity) -> Option<Writer<'_, W>> {
        let at = self.core().entities.find(entity)?;
        Some(self.writer_at(at, false))
    }

    /// Makes an entity of this kind. The world must have room.
    #[inline(always)]
    fn create(&mut self, kind: u64) -> Writer<'_, W> {
        let Some(at) = self.core_mut().create(kind) else { full(self.core().allocator.limit()) };
        self.writer_at(at, true)
    }

    /// Whether the bundle's relations can be made, from `source` or from a new entity, and there is
    /// room for its children.
    #[inline(always)]
    fn check<B: Bundle<W>>(&self, source: Option<Entity>, bundle: &B) -> Result<(), Error> {
        let (core, mut outcome) = (self.core(), Ok(()));
        if const { !B::UNIFORM } {
            bundle.show_wired(&mut |component, value| {
                outcome =
                    outcome.and_then(|()| core.check_link(component, source, value).map(drop));
            });
        }
        let count = bundle.__descendant_count();
        if count != 0 && !core.allocator.has_room_for(count + usize::from(source.is_none())) {
            return outcome.and(Err(Error::EntitiesFull));
        }
        outcome
    }

    #[inline]
    pub(crate) fn spawn<B: Bundle<W>>(&mut self, bundle: B) -> Entity {
        self.create(bundle.kind()).write(bundle)
    }

    pub(crate) fn try_spawn<B: Bundle<W>>(&mut self, bundle: B) -> Result<Entity, Rejected<B>> {
        let checked = self.check(None, &bundle);
        match checked
            .and_then(|()| self.core_mut().create(bundle.kind()).ok_or(Error::EntitiesFull))
        {
            Ok(at) => Ok(self.writer_at(at, true).write(bundle)),
            Err(error) => Err(Rejected { error, value: bundle }),
        }
    }

    /// Spawns into a slot that was reserved, unless the reservation was cancelled.
    pub(crate) fn spawn_reserved<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
        match self.core_mut().create_reserved(entity) {
            Some(at) => _ = self.writer_at(at, true).write(bundle),
            None => self.raw().report("spawn", entity, Error::NoSuchEntity(entity)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn insert<B: Bundle<W>>(
        &mut self,
        entity: Entity,
        bundle: B,
        keeps_old: bool,
    ) -> Result<(), Rejected<B>> {
        let found = self.core().check_alive(entity);
        match found.and_then(|at| self.check(Some(entity), &bundle).map(|()| at)) {
            Ok(at) => Ok(_ = Writer { keeps_old, ..self.writer_at(at, false) }.write(bundle)),
            Err(error) => Err(Rejected { error, value: bundle }),
        }
    }

    /// Like [`insert`](Self::insert) for a relation, which goes to a position among its siblings.
    pub(crate) fn insert_at<R: In<W>>(
        &mut self,
        entity: Entity,
        relation: R,
        position: usize,
    ) -> Result<(), Rejected<R>> {
        let found = self.core().check_alive(entity);
        let at = match found.and_then(|at| self.check(Some(entity), &relation).map(|()| at)) {
            Ok(at) => at,
            Err(error) => return Err(Rejected { error, value: relation }),
        };
        self.writer_at(at, false)
            .write_and(relation, |store| store.core_mut().columns[R::INDEX].place(at, position));
        Ok(())
    }

    /// Inserts what can be inserted, as a command does.
    #[inline]
    pub(crate) fn insert_leniently<B: Bundle<W>>(
        &mut self,
        entity: Entity,
        bundle: B,
        keeps_old: bool,
    ) {
        let is_limited = Self::WIRED && self.core().reactions.arrival.is_some();
        match self.writer(entity) {
            Some(writer) => _ = Writer { keeps_old, is_limited, ..writer }.write(bundle),
            None => self.raw().report("insert", entity, Error::NoSuchEntity(entity)),
        }
    }

    pub(super) fn insert_if_alive<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
        if let Some(writer) = self.writer(entity) {
            writer.write(bundle);
        }
    }

    /// Drops whichever components of `B` the entity has, as a command does.
    pub(crate) fn discard<B: Bundle<W>>(&mut self, entity: Entity) {
        if let Err(error) = self.try_discard::<B>(entity) {
            self.raw().report("remove", entity, error);
        }
    }

    pub(super) fn try_discard<B: Bundle<W>>(&mut self, entity: Entity) -> Result<(), Error> {
        let (mut world, components) = (self.raw(), const { &B::ACCESS }.components());
        let at = world.check_alive(entity)?;
        if const { Self::WIRED } {
            world.remove_all(at, components);
        } else {
            components.for_each(|component| world.unwire_and_discard(component, at));
        }
        Ok(())
    }
}

impl<W: Schema> Writer<'_, W> {
    pub(super) fn ranked(mut self, rank: u32) -> Self {
        self.to.0.rank = rank;
        self
    }

    #[inline(always)]
    fn skips(&self, component: usize) -> bool {
        let (core, at) = (self.store.core(), self.to.0.at);
        self.keeps_old && core.columns[component].has(at.slot)
            || self.is_limited && core.is_covered(component, at)
    }

    /// Inserts the bundle, and does all that follows from it.
    #[inline(always)]
    pub(super) fn write<B: Bundle<W>>(self, bundle: B) -> Entity {
        self.write_and(bundle, |_| {})
    }

    /// `also` is a part of the same edit.
    #[inline(always)]
    fn write_and<B: Bundle<W>>(mut self, bundle: B, also: impl FnOnce(&mut Store<W>)) -> Entity {
        if const { !Store::<W>::WIRED || B::UNIFORM } {
            bundle.unpack(&mut self);
            return self.to.0.at.entity;
        }
        let mut writer = Guard::new(&mut self, |writer| writer.store.raw().abandon_edit());
        let (Insertion { at, is_new, .. }, keeps_old, mut displaces) =
            (writer.to.0, writer.keeps_old, false);
        bundle.show_wired(&mut |component, _| {
            let info = &W::INFO.components[component];
            displaces |= info.is_one_to_one()
                || info.is_watched()
                    && !is_new
                    && writer.store.core().columns[component].has(at.slot);
        });
        if displaces {
            writer
                .store
                .raw()
                .before_insert(at, keeps_old, &|mut visit| bundle.show_wired(&mut visit));
        }
        bundle.unpack(*writer);
        also(writer.store);
        writer.dismiss();
        self.store.raw().finish_edit();
        self.to.0.at.entity
    }
}

impl<W: Schema> Sink<W> for Writer<'_, W> {
    #[inline(always)]
    fn put<T: In<W>>(&mut self, value: T) {
        if !self.skips(T::INDEX) {
            self.store.put(&self.to, value);
        }
    }

    fn put_part(&mut self, Part { component, value, .. }: Part<W>) {
        if !self.skips(component) {
            self.store.raw().insert_boxed(component, self.to.0, value);
        }
    }

    fn put_child<B: Bundle<W>>(&mut self, child_of: usize, child: B) {
        if self.is_limited {
            return;
        }
        let (parent, rank) = (ChildOf(self.to.0.at.entity), self.last_rank + 1);
        let kind = child.kind().wrapping_add(W::INFO.components[child_of].kind);
        let mut writer = Writer { last_rank: rank, ..self.store.create(kind).ranked(rank) };
        writer.store.raw().insert_parent(child_of, writer.to.0, parent);
        child.unpack(&mut writer);
        self.last_rank = writer.last_rank;
    }
}
