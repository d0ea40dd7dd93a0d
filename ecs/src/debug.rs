//! Describing an entity to people.

use core::fmt;

use crate::entity::Entity;
use crate::name::Name;
use crate::schema::Schema;
use crate::store::Store;

/// Prints an entity with its [`Name`] and its components: their values where they are `Debug`,
/// else their names.
pub(crate) struct DebugEntity<'w, W: Schema> {
    pub(crate) store: &'w Store<W>,
    pub(crate) entity: Entity,
}

impl<W: Schema> Store<W> {
    /// The entity's [`Name`], if the world has that component and the entity has one.
    pub(crate) fn name(&self, entity: Entity) -> Option<&Name> {
        let component = const {
            let (mut rest, mut found) = (W::INFO.components, None);
            while let [front @ .., last] = rest {
                if last.names_entity {
                    found = Some(front.len());
                }
                rest = front;
            }
            found
        }?;
        let core = self.core();
        core.columns[component].get(entity).filter(|_| core.entities.is_current(entity))
    }
}

impl<W: Schema> fmt::Debug for DebugEntity<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (core, entity) = (self.store.core(), self.entity);
        if !core.entities.contains(entity) {
            return write!(f, "{entity} (dead)");
        }
        write!(f, "{entity} ")?;
        if let Some(name) = self.store.name(entity) {
            write!(f, "{:?} ", name.as_str())?;
        }
        if core.entities.is_disabled(entity) {
            f.write_str("(disabled) ")?;
        }
        let mut components = f.debug_set();
        for component in core.components_of(entity) {
            let column = &core.columns[component];
            if !column.info().names_entity {
                match W::ABILITIES[component].debug_value(column, entity) {
                    Some(value) => components.entry(&value),
                    None => components.entry(&format_args!("{}", column.info().name)),
                };
            }
        }
        components.finish()
    }
}
