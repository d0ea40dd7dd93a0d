//! What goes into a save, in the order in which every encoding writes it.

use std::collections::BTreeMap;
use std::string::String;
use std::vec::Vec;

use super::error::SaveError;
use super::identity::Identity;
use super::roster::Roster;
use crate::data::{
    ComponentData, ComponentVisitor, Data, DataWorld, ResourceData, ResourceVisitor,
};
use crate::entity::Slot;
use crate::storage::{ExportedAllocator, Run};
use crate::world::Store;
use crate::{Entity, In, ResourceIn, World};

/// What the caller left out.
#[derive(Clone, Debug, Default)]
pub(super) struct Omissions {
    /// All entities but these.
    pub(super) all_but: Option<Vec<Entity>>,
    pub(super) components: Vec<usize>,
    pub(super) resources: Vec<usize>,
    pub(super) all_resources: bool,
}

pub(super) struct Selection<'w, W> {
    pub(super) world: &'w W,
    pub(super) roster: Roster,
    /// Only a whole world has it.
    pub(super) allocator: Option<ExportedAllocator>,
    /// The UUIDs of entities that are referred to but not saved.
    pub(super) external: BTreeMap<Entity, u128>,
    /// By name, as the resources are, so that the order in `world!` does not show.
    pub(super) components: Vec<(ComponentData<W>, Vec<Run>)>,
    pub(super) resources: Vec<ResourceData<W>>,
}

impl<'w, W: DataWorld> Selection<'w, W> {
    pub(super) fn new(world: &'w W, omitted: &Omissions) -> Result<Self, SaveError> {
        let core = Store::of(world).core();
        let (roster, allocator) = match &omitted.all_but {
            Some(entities) => (part(world, entities.clone())?, None),
            None => {
                let (blocks, allocator) = core.export();
                (Roster::new(blocks), Some(allocator))
            }
        };
        let mut components: Vec<_> = ComponentData::all()
            .filter(|component| !omitted.components.contains(&component.index()))
            .map(|component| (component, core.runs(component.index(), roster.blocks())))
            .collect();
        components.sort_by_key(|(component, _)| component.name());
        let mut resources: Vec<_> = ResourceData::all()
            .filter(|resource| {
                !omitted.all_resources && !omitted.resources.contains(&resource.index())
            })
            .collect();
        resources.sort_by_key(|resource| resource.name());

        let mut selection =
            Self { world, roster, allocator, external: BTreeMap::new(), components, resources };
        if selection.allocator.is_none()
            && let Some(identity) = Identity::of_world()
        {
            selection.external = selection.find_external(identity);
        }
        Ok(selection)
    }

    /// The oldest version of the format that can hold it.
    pub(super) fn format_version(&self) -> u32 {
        if self.allocator.as_ref().is_some_and(|allocator| allocator.packing.is_some()) {
            2
        } else {
            1
        }
    }

    fn find_external(&self, identity: Identity<W>) -> BTreeMap<Entity, u128> {
        let mut external = BTreeMap::new();
        let visit = &mut |entity| {
            if self.roster.rank(entity).is_none()
                && let Some(uuid) = identity.get(self.world, entity)
            {
                external.insert(entity, uuid);
            }
        };
        for (component, runs) in &self.components {
            component.visit(References { world: self.world, runs, visit });
        }
        for resource in &self.resources {
            resource.visit(References { world: self.world, runs: &[], visit });
        }
        external
    }
}

fn part(world: &impl World, mut entities: Vec<Entity>) -> Result<Roster, SaveError> {
    if let Some(&dead) = entities.iter().find(|&&entity| !world.contains(entity)) {
        return Err(SaveError::NoSuchEntity(dead));
    }
    entities.sort_unstable();
    let mut blocks = Roster::blocks_of(&entities);
    for block in &mut blocks {
        let disabled = block.handles(block.alive).filter(|&entity| world.is_disabled(entity));
        block.disabled = disabled.map(|entity| entity.home().bit()).sum();
    }
    Ok(Roster::new(blocks))
}

/// Shows `write` each `T` in `runs`, until it says what is wrong with one.
#[inline]
pub(super) fn for_each_value<W: World, T: Data + In<W>>(
    world: &W,
    runs: &[Run],
    mut write: impl FnMut(&T) -> Result<(), String>,
) -> Result<(), SaveError> {
    let core = Store::of(world).core();
    let column = &core.columns[T::INDEX];
    for run in core.slots_of(runs).iter() {
        let block = run.block as usize;
        if let Err((slot, message)) = column.read_each(block, run.slots, &mut write) {
            let entity = Some(core.entities.handle(Slot::new(block, slot)));
            return Err(SaveError::Value { name: <T as Data>::NAME, entity, message });
        }
    }
    Ok(())
}

/// Visits the handles in a component's values, or in a resource.
struct References<'a, W> {
    world: &'a W,
    runs: &'a [Run],
    visit: &'a mut dyn FnMut(Entity),
}

impl<W: World> ComponentVisitor<W> for References<'_, W> {
    type Output = ();

    fn visit<T: Data + In<W>>(self) {
        let visited = for_each_value(self.world, self.runs, |value: &T| {
            value.visit_entities(self.visit);
            Ok(())
        });
        debug_assert!(visited.is_ok());
    }
}

impl<W: World> ResourceVisitor<W> for References<'_, W> {
    type Output = ();

    fn visit<T: Data + ResourceIn<W>>(self) {
        self.world.resource::<T>().visit_entities(self.visit);
    }
}
