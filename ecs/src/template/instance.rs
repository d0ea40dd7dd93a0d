//! The entities of a template, made but not yet spawned.

use std::any::TypeId;
use std::boxed::Box;
use std::fmt;
use std::vec::Vec;

use crate::data::{ComponentData, DataWorld};
use crate::value::ValueError;
use crate::world::Sink;
use crate::{Bundle, ChildOf, Commands, Entity, EntityBuilder, World};

/// The components of one entity from a [`Template`](super::Template), and of its children. It
/// borrows nothing, and the game can change it at will before it is spawned.
///
/// ```
/// # #[cfg(feature = "xml")] {
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health, Name] } }
/// use ecs::template::Loader;
///
/// let file = r#"<entity ref="Orc"><components><health max="8"/></components></entity>"#;
/// let templates = Loader::<Game>::new().parse([("orcs.xml", file)])?;
///
/// let mut game = Game::new();
/// let orc = templates.get("Orc")?.instance()?.with(Name::new("Grub")).spawn(&mut game);
/// assert_eq!(game.get(orc), Some(&Health { max: 8 }));
/// assert_eq!(game.name(orc), Some(&Name::new("Grub")));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Instance<W: DataWorld> {
    pub(super) builder: EntityBuilder<W>,
    pub(super) children: Vec<Self>,
}

impl<W: DataWorld> Instance<W> {
    /// Adds components to the entity, in place of any of the same type.
    #[must_use]
    pub fn with(mut self, bundle: impl Bundle<W>) -> Self {
        self.builder.insert(bundle);
        self
    }

    /// The entity's own components.
    pub fn builder(&self) -> &EntityBuilder<W> {
        &self.builder
    }

    /// The entity's own components, to change.
    pub fn builder_mut(&mut self) -> &mut EntityBuilder<W> {
        &mut self.builder
    }

    /// The children, in the order in which they were written.
    pub fn children_mut(&mut self) -> &mut [Self] {
        &mut self.children
    }

    /// Spawns the entity and then, depth first, its children, each with a [`ChildOf`].
    ///
    /// # Panics
    ///
    /// If a fixed-capacity world is full.
    pub fn spawn(self, spawner: &mut impl Spawner<W>) -> Entity {
        if spawner.takes_children() {
            return spawner.spawn_builder(self.into_builder());
        }
        let parent = spawner.spawn_builder(self.builder);
        for mut child in self.children {
            let child_of = child_of::<W>().expect("children load only if the world has `ChildOf`");
            child.builder.insert_boxed(child_of, Box::new(ChildOf(parent)));
            child.spawn(spawner);
        }
        parent
    }

    fn into_builder(mut self) -> EntityBuilder<W> {
        for child in self.children {
            let child_of = child_of::<W>().expect("children load only if the world has `ChildOf`");
            self.builder.put_child(child_of, child.into_builder());
        }
        self.builder
    }
}

/// The index of `ChildOf`, which a world need not have.
pub(super) fn child_of<W: DataWorld>() -> Result<usize, ValueError> {
    let is_child_of = |component: &ComponentData<W>| {
        W::INFO.components[component.index()].layout.type_id == TypeId::of::<ChildOf>()
    };
    let component = ComponentData::<W>::all().find(is_child_of).map(ComponentData::index);
    component
        .ok_or_else(|| ValueError::new("a template with children needs `ChildOf` in the world"))
}

impl<W: DataWorld> fmt::Debug for Instance<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance")
            .field("builder", &self.builder)
            .field("children", &self.children)
            .finish()
    }
}

/// Where a template can be spawned: a world, or its [`Commands`]. Implement it to see or refuse
/// each entity.
///
/// ```
/// # #[cfg(feature = "xml")] {
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health] } }
/// use ecs::template::Loader;
///
/// let file = r#"<entity ref="Orc"><components><health max="8"/></components></entity>"#;
/// let templates = Loader::<Game>::new().parse([("orcs.xml", file)])?;
///
/// let mut game = Game::new();
/// templates.spawn("Orc", &mut game)?;
/// game.run(|mut commands: Commands<Game>| {
///     templates.spawn("Orc", &mut commands).unwrap();
/// });
/// assert_eq!(game.len(), 2);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Spawner<W: World> {
    /// Spawns one entity, or queues its spawn.
    fn spawn_builder(&mut self, builder: EntityBuilder<W>) -> Entity;

    /// Whether it is given a whole tree in one builder, which makes that one edit to hooks and
    /// observers. Otherwise it is given each entity, parents first.
    fn takes_children(&self) -> bool {
        false
    }
}

impl<W: World> Spawner<W> for W {
    fn spawn_builder(&mut self, builder: EntityBuilder<W>) -> Entity {
        self.spawn(builder)
    }

    fn takes_children(&self) -> bool {
        true
    }
}

impl<W: World> Spawner<W> for Commands<'_, W> {
    fn spawn_builder(&mut self, builder: EntityBuilder<W>) -> Entity {
        self.spawn(builder)
    }

    fn takes_children(&self) -> bool {
        true
    }
}
