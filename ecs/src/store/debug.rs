//! Describing entities and columns to people.

use core::fmt;

use super::typed::Store;
use crate::entity::Entity;
use crate::name::Name;
use crate::schema::Schema;

/// Prints an entity with its [`Name`] and its components: their values where they are `Debug`,
/// else their names.
pub struct DebugEntity<'w, W: Schema> {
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
        // SAFETY: only `Name` claims to name entities, and a slot that is found is present.
        unsafe {
            Some(
                &*core.columns[component]
                    .find::<Name>(entity, &core.entities)?
                    .value(entity.slot()),
            )
        }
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
                components.entry(&fmt::from_fn(|f| match W::ABILITIES[component].debug {
                    // SAFETY: the slot is present, and the function is this component's.
                    Some(debug) => unsafe { debug(column.entry(entity.block()), entity.slot(), f) },
                    None => f.write_str(column.info().name),
                }));
            }
        }
        components.finish()
    }
}

/// How full one component's column is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnStats {
    /// The component, as it was listed.
    pub name: &'static str,
    /// The number of entities that have it.
    pub len: usize,
    /// The memory that the column holds, without what its values own.
    pub bytes: usize,
}
