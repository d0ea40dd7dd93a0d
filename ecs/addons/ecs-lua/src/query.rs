//! Queries by name: `{ "position", "velocity", without = { "frozen" } }`.

use ecs::Entity;
use ecs::data::{ComponentData, DataWorld};
use ecs::value::{Kind, Value};
use mlua::{Error, Result};

pub(crate) struct NamedQuery<W> {
    with: Vec<ComponentData<W>>,
    without: Vec<ComponentData<W>>,
}

impl<W: DataWorld> NamedQuery<W> {
    pub fn new(terms: &Value) -> Result<Self> {
        let Kind::Map(entries) = &terms.kind else {
            return Ok(Self { with: components(terms)?, without: Vec::new() });
        };
        let (mut with, mut without) = (Vec::new(), Vec::new());
        for (key, term) in entries {
            match key.as_str() {
                "without" => without = components(term)?,
                key if key.parse::<usize>().is_ok() => with.push(component(term)?),
                key => return Err(Error::runtime(format!("a query has no key `{key}`"))),
            }
        }
        Ok(Self { with, without })
    }

    /// The charge for finding the matches, beside one for each. A term passes 4,096 entities in one.
    pub fn cost(&self, world: &W) -> usize {
        (1 + self.with.len() + self.without.len()) * (1 + world.len() / 4096)
    }

    pub fn matches(&self, world: &W, entity: Entity) -> bool {
        let is_on = |component: &ComponentData<W>| component.is_on(world, entity);
        self.with.iter().all(is_on)
            && !self.without.iter().any(is_on)
            && world.contains(entity)
            && !world.is_disabled(entity)
    }

    /// The matches, in slot order.
    pub fn entities(&self, world: &W) -> Vec<Entity> {
        ComponentData::matching(world, &self.with, &self.without)
    }
}

fn components<W: DataWorld>(names: &Value) -> Result<Vec<ComponentData<W>>> {
    match &names.kind {
        Kind::List(names) => names.iter().map(component).collect(),
        Kind::Map(entries) if entries.is_empty() => Ok(Vec::new()),
        _ => Ok(vec![component(names)?]),
    }
}

fn component<W: DataWorld>(name: &Value) -> Result<ComponentData<W>> {
    let name = name.as_str().ok_or_else(|| Error::runtime("a query lists names of components"))?;
    ComponentData::named(name).map_err(Error::runtime)
}
