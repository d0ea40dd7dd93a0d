//! What goes into a save, in the order in which every encoding writes it.

use std::collections::BTreeMap;
use std::format;
use std::vec::Vec;

use super::error::{LoadErrorKind, SaveError};
use super::roster::Roster;
use super::sink::{Refusal, Sink, Spelling, Target};
use super::types::{Identity, SavedComponent, SavedResource, SavedType};
use crate::data::{ComponentData, DataWorld, ResourceData};
use crate::entity::Slot;
use crate::storage::{ExportedAllocator, Run};
use crate::world::Store;
use crate::{Entity, World};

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
    world: &'w W,
    verifies: bool,
    pub(super) roster: Roster,
    /// Only a whole world has it.
    pub(super) allocator: Option<ExportedAllocator>,
    /// The UUIDs of entities that are referred to but not saved.
    pub(super) external: BTreeMap<Entity, u128>,
    /// By name, as the resources are, so that the order in `world!` does not show.
    pub(super) components: Vec<Section<W>>,
    pub(super) resources: Vec<Section<W>>,
}

/// The values of one type.
pub(super) enum Section<W> {
    Component(usize, SavedComponent<W>, Vec<Run>),
    Resource(SavedResource<W>),
}

impl<W> Section<W> {
    pub(super) fn ty(&self) -> &SavedType {
        match self {
            Self::Component(_, component, _) => &component.ty,
            Self::Resource(resource) => &resource.ty,
        }
    }

    pub(super) fn runs(&self) -> Option<&[Run]> {
        if let Self::Component(.., runs) = self { Some(runs) } else { None }
    }
}

impl<'w, W: DataWorld> Selection<'w, W> {
    pub(super) fn new(
        world: &'w W,
        omitted: &Omissions,
        verifies: bool,
    ) -> Result<Self, SaveError> {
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
            .map(|component| {
                let index = component.index();
                Section::Component(
                    index,
                    SavedComponent::of(component),
                    core.runs(index, roster.blocks()),
                )
            })
            .collect();
        let mut resources: Vec<_> = ResourceData::all()
            .filter(|resource| {
                !omitted.all_resources && !omitted.resources.contains(&resource.index())
            })
            .map(|resource| Section::Resource(SavedResource::of(resource)))
            .collect();
        for sections in [&mut components, &mut resources] {
            sections.sort_by_key(|section| (section.ty().name, section.ty().names.group));
        }

        let mut selection = Self {
            world,
            verifies,
            roster,
            allocator,
            external: BTreeMap::new(),
            components,
            resources,
        };
        if selection.allocator.is_none()
            && let Some(identity) = Identity::of_world()
        {
            selection.external = selection.find_external(identity);
        }
        Ok(selection)
    }

    /// Writes the values of a section to `target`. `bytes` are handed back in the sink's encoder.
    /// The error is `None` if they need tags.
    pub(super) fn write<'s>(
        &self,
        section: &'s Section<W>,
        target: Target<'s>,
        bytes: Vec<u8>,
    ) -> (Sink<'s>, Result<(), Option<SaveError>>) {
        let (core, name) = (Store::of(self.world).core(), section.ty().name);
        let mut sink = Sink::new(section.ty(), target, bytes, self.verifies);
        let written = match section {
            Section::Resource(resource) => {
                (resource.write)(self.world, &mut sink).map_err(|()| None)
            }
            Section::Component(index, component, runs) => {
                core.slots_of(runs).iter().try_for_each(|&run| {
                    let owner =
                        |offset| Some(core.entities.handle(Slot::new(run.block as usize, offset)));
                    (component.write)(&core.columns[*index], run, &mut sink).map_err(owner)
                })
            }
        };
        let outcome = written.map_err(|entity| match (sink.refusal.take()?, entity) {
            (Refusal::NeedsTags, _) => None,
            (Refusal::Unwritable(message), _) => Some(SaveError::Value { name, entity, message }),
            (Refusal::Unreadable(why), _) => {
                let message =
                    entity.map_or(why.clone(), |entity| format!("{why}, in entity {entity}"));
                Some(SaveError::Unreadable(LoadErrorKind::Value { name, message }.into()))
            }
        });
        (sink, outcome)
    }

    /// Writes the values of a section as tokens.
    pub(super) fn spell(
        &self,
        section: &Section<W>,
        spelling: &mut dyn Spelling,
    ) -> Result<(), SaveError> {
        let outcome = self.write(section, Target::Tokens(spelling), Vec::new()).1;
        outcome.map_err(|error| error.expect("tokens need no tags"))
    }

    fn find_external(&self, identity: Identity<W>) -> BTreeMap<Entity, u128> {
        let mut external = BTreeMap::new();
        let visit = &mut |entity| {
            if self.roster.rank(entity).is_none()
                && let Some(uuid) = (identity.of_entity)(self.world, entity)
            {
                external.insert(entity, uuid);
            }
        };
        for section in self.components.iter().chain(&self.resources) {
            let visited = self.write(section, Target::Handles(visit), Vec::new()).1;
            debug_assert!(visited.is_ok());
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
