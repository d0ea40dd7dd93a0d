//! The `world` table, through which a script reaches the game.

use std::cell::RefCell;

use ecs::data::{ComponentData, Data, DataWorld, ResourceData};
use ecs::template::{Spawner, Templates};
use ecs::value::{Kind, Value, ValueError};
use ecs::{Entity, EntityBuilder, EventIn, World};
use mlua::{Error, FromLua, Lua, LuaString, Result, Scope, Table, Value as LuaValue};

use crate::budget::Meter;
use crate::convert::{Handle, component_to_lua, from_lua, to_lua};
use crate::query::NamedQuery;

/// The charge for looking a name up, beside one for each of its bytes.
const NAME_COST: u64 = 50;
/// The charge for each entity that a template makes.
const SPAWN_COST: u64 = 100;

/// An event type that scripts may send.
pub(crate) struct Outlet<W> {
    pub name: &'static str,
    aliases: &'static [&'static str],
    send: fn(&mut W, &Value) -> std::result::Result<(), ValueError>,
}

impl<W: DataWorld> Outlet<W> {
    pub fn of<E: Data + EventIn<W>>() -> Self {
        let send = |world: &mut W, value: &Value| value.read::<E>().map(|event| world.send(event));
        Self { name: E::NAME, aliases: E::ALIASES, send }
    }

    fn answers_to(&self, name: &str) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|c| !matches!(c, '_' | '-')).flat_map(char::to_lowercase)
        }
        [self.name].iter().chain(self.aliases).any(|own| letters(own).eq(letters(name)))
    }
}

/// What is lent to scripts while they run.
pub(crate) struct Host<'a, W: DataWorld> {
    /// Never borrowed while Lua code runs.
    pub world: RefCell<&'a mut W>,
    pub templates: &'a Templates<W>,
    pub outlets: &'a [Outlet<W>],
}

/// Fills `table` with functions that work until `scope` ends.
pub(crate) fn lend<'s, W: DataWorld>(
    scope: &'s Scope<'s, '_>,
    table: &Table,
    host: &'s Host<'_, W>,
    meter: &'s Meter,
) -> Result<()> {
    let world = &host.world;
    let name = move |name: LuaString| {
        meter.charge(NAME_COST + name.as_bytes().len() as u64).map(|()| name.to_string_lossy())
    };
    let component = move |text| ComponentData::<W>::named(&name(text)?).map_err(Error::runtime);
    let resource = move |text| ResourceData::<W>::named(&name(text)?).map_err(Error::runtime);

    macro_rules! functions {
        ($($name:literal => $function:expr,)+) => {
            $(table.raw_set($name, scope.create_function($function)?)?;)+
        };
    }
    functions! {
        "get" => move |lua, (Handle(entity), name)| {
            let value = component(name)?.get(&world.borrow(), entity).map_err(Error::runtime)?;
            value.map(|value| component_to_lua(lua, meter, &value)).transpose()
        },
        "has" => move |_, (Handle(entity), name)| Ok(component(name)?.is_on(&world.borrow(), entity)),
        "set" => move |_, (Handle(entity), name, value): (_, _, LuaValue)| {
            let value = fields(meter, &value)?;
            component(name)?.set(&mut world.borrow_mut(), entity, &value).map_err(Error::runtime)
        },
        "remove" => move |_, (Handle(entity), name)| {
            Ok(component(name)?.remove(&mut world.borrow_mut(), entity))
        },
        "resource" => move |lua, name| {
            to_lua(lua, meter, &resource(name)?.get(&world.borrow()).map_err(Error::runtime)?)
        },
        "set_resource" => move |_, (name, value): (_, LuaValue)| {
            let value = from_lua(meter, &value)?;
            resource(name)?.set(&mut world.borrow_mut(), &value).map_err(Error::runtime)
        },
        "query" => move |lua, terms: LuaValue| {
            let query = NamedQuery::<W>::new(&from_lua(meter, &terms)?)?;
            meter.charge(world.borrow().len().saturating_mul(query.checks()) as u64)?;
            let entities = query.entities(&world.borrow());
            lua.create_sequence_from(entities.into_iter().map(Handle))
        },
        "alive" => move |lua: &Lua, entity: LuaValue| {
            Ok(!entity.is_nil() && world.borrow().contains(Handle::from_lua(entity, lua)?.0))
        },
        "spawn" => move |_, (template, overrides): (_, LuaValue)| {
            spawn(host, meter, &name(template)?, fields(meter, &overrides)?).map(Handle)
        },
        "despawn" => move |_, Handle(entity)| Ok(world.borrow_mut().despawn(entity).is_ok()),
        "send" => move |_, (event, value): (_, LuaValue)| {
            send(host, &name(event)?, &fields(meter, &value)?)
        },
    }
    Ok(())
}

/// An argument that was left out gives no fields.
fn fields(meter: &Meter, value: &LuaValue) -> Result<Value> {
    if value.is_nil() { Ok(Kind::Map(Vec::new()).into()) } else { from_lua(meter, value) }
}

fn send<W: DataWorld>(host: &Host<'_, W>, name: &str, value: &Value) -> Result<()> {
    let Some(outlet) = host.outlets.iter().find(|outlet| outlet.answers_to(name)) else {
        let known: Vec<_> = host.outlets.iter().map(|outlet| outlet.name).collect();
        return Err(Error::runtime(format!("unknown event `{name}`; scripts can send {known:?}")));
    };
    (outlet.send)(&mut host.world.borrow_mut(), value).map_err(Error::runtime)
}

fn spawn<W: DataWorld>(
    host: &Host<'_, W>,
    meter: &Meter,
    name: &str,
    overrides: Value,
) -> Result<Entity> {
    let Kind::Map(overrides) = overrides.kind else {
        return Err(Error::runtime("expected a table of values by component name"));
    };
    let mut template = host.templates.get(name).map_err(Error::runtime)?.clone();
    for (path, value) in overrides {
        // Each dot nests the value once more.
        if path.split('.').count() > 32 {
            return Err(Error::runtime("the path of a field has over 32 parts"));
        }
        template = template.with_value(&path, value).map_err(Error::runtime)?;
    }
    let mut world = host.world.borrow_mut();
    let mut attempt = Attempt { world: &mut **world, spawned: Vec::new(), refusal: None };
    let root = template.spawn(&mut attempt).map_err(Error::runtime)?;
    let paid = meter.charge(SPAWN_COST * attempt.spawned.len() as u64);
    let outcome = attempt.refusal.map(Error::runtime).map_or(paid, Err);
    if outcome.is_err() {
        // Children may have gone with their parents already.
        attempt.spawned.into_iter().for_each(|entity| _ = world.despawn(entity));
    }
    outcome.map(|()| root)
}

/// Spawns without the panic of a full world.
struct Attempt<'a, W> {
    world: &'a mut W,
    spawned: Vec<Entity>,
    refusal: Option<ecs::Error>,
}

impl<W: World> Spawner<W> for Attempt<'_, W> {
    fn spawn_builder(&mut self, builder: EntityBuilder<W>) -> Entity {
        match self.world.try_spawn(builder) {
            Ok(entity) => {
                self.spawned.push(entity);
                entity
            }
            Err(rejected) => {
                self.refusal.get_or_insert(rejected.into());
                Entity::PLACEHOLDER
            }
        }
    }
}
