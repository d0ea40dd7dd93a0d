//! Components by name.

use std::boxed::Box;
use std::vec::Vec;

use super::buffer::NewBuffer;
use super::{Buffer, ComponentVisitor, Data, DataWorld, names};
use crate::entity::Slot;
use crate::inspect::{AnyComponent, handle_traits};
use crate::value::{Value, ValueError, read};
use crate::world::Store;
use crate::{Entity, EntityBuilder, In, World};

/// A component of `W` that is [`Data`].
///
/// ```
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health] } }
/// use ecs::data::ComponentData;
/// use ecs::value::Value;
///
/// let mut game = Game::new();
/// let rat = game.spawn(Health { max: 2 });
///
/// // What a console does with `set rat health.max 50`.
/// ComponentData::named("health")?.set(&mut game, rat, &Value::map([("max", 50)]))?;
/// assert_eq!(game.get(rat), Some(&Health { max: 50 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ComponentData<W>(AnyComponent<W>);

impl<W: DataWorld> ComponentData<W> {
    /// Every one, in order of index.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        AnyComponent::all().filter_map(Self::of)
    }

    /// The same component, if it opted in.
    pub fn of(component: AnyComponent<W>) -> Option<Self> {
        W::COMPONENT_NAMES[component.index()].map(|_| Self(component))
    }

    /// The component with this name or alias. Letter case, `_` and `-` do not count. If two groups
    /// have the name, put the group's before it: `physics::Body` or `physics-body`.
    ///
    /// # Errors
    ///
    /// If there is none, or more than one. The error has the nearest name that there is.
    pub fn named(name: &str) -> Result<Self, ValueError> {
        let listed = AnyComponent::<W>::all().map(AnyComponent::name);
        names::find("component", name, W::COMPONENT_NAMES, listed).map(AnyComponent::at).map(Self)
    }

    /// The component's column, and its bit in a signature.
    pub fn index(self) -> usize {
        self.0.index()
    }

    /// The name in files and scripts.
    pub fn name(self) -> &'static str {
        names::at(W::COMPONENT_NAMES, self.index())
    }

    /// Calls `visitor` with the component's type.
    pub fn visit<V: ComponentVisitor<W>>(self, visitor: V) -> V::Output {
        W::component_visit(self.index()).expect("a component that has names can be visited")(
            visitor,
        )
    }

    /// Whether `entity` is alive and has this component.
    pub fn is_on(self, world: &W, entity: Entity) -> bool {
        self.0.is_on(world, entity)
    }

    /// The enabled entities that have all of `with` and none of `without`, in the order of a query.
    pub fn matching(world: &W, with: &[Self], without: &[Self]) -> Vec<Entity> {
        let core = Store::of(world).core();
        let column = |component: &Self| &core.columns[component.index()];
        let matches = |block| {
            let enabled = core.entities.alive(block) & !core.entities.disabled(block);
            let slots = with.iter().fold(enabled, |slots, with| slots & column(with).mask(block));
            let slots =
                without.iter().fold(slots, |slots, without| slots & !column(without).mask(block));
            Slot::each(block, slots).map(|slot| core.entities.handle(slot))
        };
        match with.iter().map(column).min_by_key(|column| column.occupied_blocks().count()) {
            Some(rarest) => rarest.occupied_blocks().flat_map(matches).collect(),
            None => (0..core.entities.block_count()).flat_map(matches).collect(),
        }
    }

    /// The component of `entity`, if it has one.
    ///
    /// # Errors
    ///
    /// If the type refuses to be serialised.
    pub fn get(self, world: &W, entity: Entity) -> Result<Option<Value>, ValueError> {
        self.visit(Get(world, entity)).transpose().map_err(|error| error.inside(self.name()))
    }

    /// The default value, if there is one.
    ///
    /// # Errors
    ///
    /// If the type refuses to be serialised.
    pub fn default_value(self) -> Result<Option<Value>, ValueError> {
        let mut buffer = self.buffer();
        let value = buffer.push_default().then(|| Value::of_erased(buffer.at(0)));
        value.transpose().map_err(|error| error.inside(self.name()))
    }

    /// Inserts the component, as [`World::insert`] does. Fields that `value` omits keep what
    /// `entity` has now, or else take the default. A field that serde skips starts afresh.
    ///
    /// # Errors
    ///
    /// If `value` does not fit the type, or the insert is refused. Nothing has changed then.
    pub fn set(self, world: &mut W, entity: Entity, value: &Value) -> Result<(), ValueError> {
        let base = match self.get(world, entity)? {
            None => self.default_value()?,
            current => current,
        };
        let mut builder = EntityBuilder::new();
        self.add_layers(&mut builder, &Vec::from_iter([value].into_iter().chain(&base)))?;
        world.insert(entity, builder).map_err(|error| ValueError::new(error).inside(self.name()))
    }

    /// Adds the component to `builder`. Fields that `value` omits take the default.
    ///
    /// # Errors
    ///
    /// If `value` does not fit the type.
    pub fn add_to(self, builder: &mut EntityBuilder<W>, value: &Value) -> Result<(), ValueError> {
        self.add_layers(builder, &Vec::from_iter([value].into_iter().chain(&self.default_value()?)))
    }

    pub(crate) fn add_layers(
        self,
        builder: &mut EntityBuilder<W>,
        layers: &[&Value],
    ) -> Result<(), ValueError> {
        let mut buffer = self.buffer();
        read::read(layers, &mut *buffer).map_err(|error| error.inside(self.name()))?;
        builder.insert_boxed(self.index(), buffer.pop());
        Ok(())
    }

    pub(crate) fn buffer(self) -> Box<dyn Buffer> {
        self.visit(NewBuffer)
    }

    /// Takes the component from `entity`, and says whether it had one.
    pub fn remove(self, world: &mut W, entity: Entity) -> bool {
        self.0.remove(world, entity)
    }
}

/// Shows `read` the `T` of `entity`, however it is stored. A [`ComponentVisitor`] cannot use
/// [`World::get`], since its `T` may be `soa`.
#[inline]
pub fn with_component<W: World, T: Data + In<W>, R>(
    world: &W,
    entity: Entity,
    read: impl FnOnce(&T) -> R,
) -> Option<R> {
    let core = Store::of(world).core();
    core.columns[T::INDEX].read(core.entities.locate(entity)?.slot, read)
}

struct Get<'w, W>(&'w W, Entity);

impl<W: World> ComponentVisitor<W> for Get<'_, W> {
    type Output = Option<Result<Value, ValueError>>;

    fn visit<T: Data + In<W>>(self) -> Self::Output {
        with_component(self.0, self.1, |value: &T| Value::of_erased(value))
    }
}

handle_traits!(ComponentData<W: DataWorld>);
