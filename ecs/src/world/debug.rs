//! Describing an entity to people.

use core::fmt;

use super::store::Store;
use crate::entity::{Entity, Located};
use crate::schema::Schema;

/// Prints an entity with its [`Name`] and its components: their values where they are `Debug`,
/// else their names.
pub(crate) struct DebugEntity<'w, W: Schema> {
    pub(crate) store: &'w Store<W>,
    pub(crate) entity: Entity,
}

impl<W: Schema> fmt::Debug for DebugEntity<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (core, entity) = (self.store.core(), self.entity);
        let Some(Located { slot, .. }) = core.entities.find(entity) else {
            return write!(f, "{entity} (dead)");
        };
        write!(f, "{entity} ")?;
        if let Some(name) = self.store.name(entity) {
            write!(f, "{:?} ", name.as_str())?;
        }
        if core.entities.is_disabled(slot) {
            f.write_str("(disabled) ")?;
        }
        let mut components = f.debug_set();
        for component in core.components_of(slot) {
            let column = &core.columns[component];
            if !column.info().names_entity {
                match W::ABILITIES[component].debug_value(column, slot) {
                    Some(value) => components.entry(&value),
                    None => components.entry(&format_args!("{}", column.info().name)),
                };
            }
        }
        components.finish()
    }
}
