//! Spawning, inserting and removing whole bundles.

use super::builder::EntityBuilder;
use super::bundle::{Bundle, Part, Sink};
use super::typed::Store;
use crate::access::Use;
use crate::entity::Entity;
use crate::error::{Error, Rejected};
use crate::schema::Schema;

impl<W: Schema> Store<W> {
    #[inline]
    pub(crate) fn spawn<B: Bundle<W>>(&mut self, bundle: B) -> Entity {
        match self.create(bundle.kind()) {
            Some(writer) => writer.write(bundle),
            None => full(self.core().slots.limit()),
        }
    }

    pub(crate) fn try_spawn<B: Bundle<W>>(&mut self, bundle: B) -> Result<Entity, Rejected<B>> {
        let created = bundle
            .check(self.core(), None)
            .and_then(|()| self.create(bundle.kind()).ok_or(Error::EntitiesFull));
        match created {
            Ok(writer) => Ok(writer.write(bundle)),
            Err(error) => Err(Rejected { error, value: bundle }),
        }
    }

    /// Spawns into a slot that was reserved, unless the reservation was cancelled.
    pub(crate) fn spawn_reserved<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
        if let Some(writer) = self.redeem(entity) {
            writer.write(bundle);
        }
    }

    #[inline]
    pub(crate) fn insert<B: Bundle<W>>(
        &mut self,
        entity: Entity,
        bundle: B,
    ) -> Result<(), Rejected<B>> {
        let Some(writer) = self.writer(entity) else {
            return Err(Rejected { error: Error::NoSuchEntity(entity), value: bundle });
        };
        if let Err(error) = bundle.check(writer.core(), Some(entity)) {
            return Err(Rejected { error, value: bundle });
        }
        writer.write(bundle);
        Ok(())
    }

    /// Inserts what can be inserted, as a command does.
    pub(crate) fn insert_leniently<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
        if let Some(writer) = self.writer(entity) {
            writer.write(bundle);
        }
    }

    /// Drops whichever components of `B` the entity has.
    pub(crate) fn discard<B: Bundle<W>>(&mut self, entity: Entity) {
        let (mut world, access) = (self.raw(), const { &B::ACCESS });
        if !world.entities.contains(entity) {
            return;
        }
        for position in 0..access.len() {
            if let Use::Component(component, _) = access.get(position).what {
                world.discard(component, entity);
            }
        }
        if const { Self::WIRED && !B::UNIFORM } {
            world.settle();
        }
    }

    /// Clones of all the entity's components.
    pub(crate) fn duplicate(&self, entity: Entity) -> Result<EntityBuilder<W>, Error> {
        let core = self.core();
        core.check_alive(entity)?;
        let mut builder = EntityBuilder::new();
        for component in core.components_of(entity) {
            let column = &core.columns[component];
            let clone = W::ABILITIES[component].clone_value(column, entity);
            let clone = clone.ok_or(Error::NotClone { component: column.info().name })?;
            builder.put_part(Part::new(component, clone));
        }
        Ok(builder)
    }
}

#[cold]
#[track_caller]
pub(crate) fn full(limit: usize) -> ! {
    panic!("the world is at its capacity of {limit} entities: use `try_spawn` to handle that")
}
