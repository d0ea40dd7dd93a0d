//! The `world` table, through which a script reaches the game.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use ecs::data::{ComponentData, Data, DataWorld, ResourceData, events_since};
use ecs::template::{Spawner, Templates};
use ecs::value::{Kind, Value, ValueError};
use ecs::{Entity, EntityBuilder, EventIn, World};
use mlua::{
    Error, FromLua, FromLuaMulti, IntoLuaMulti, Lua, LuaString, MultiValue, Result, Scope, Table,
    Value as LuaValue,
};

use crate::budget::Meter;
use crate::convert::{Handle, component_to_lua, from_lua, is_unchanged, to_lua};
use crate::error::message;
use crate::query::NamedQuery;

/// The charge for looking a name up, beside one for each of its bytes.
const NAME_COST: u64 = 50;
/// The charge for each entity that a template makes.
const SPAWN_COST: u64 = 100;

/// The functions of the `world` table.
pub(crate) const FUNCTIONS: [&str; 12] = [
    "get",
    "has",
    "set",
    "remove",
    "resource",
    "set_resource",
    "query",
    "alive",
    "spawn",
    "despawn",
    "send",
    "events",
];

/// Gives events, and the mark after them.
type Read<W> = fn(
    &W,
    u64,
    &mut dyn FnMut(std::result::Result<Value, ValueError>) -> Result<()>,
) -> Result<u64>;

/// How far each entity that runs one file has read each type of event.
#[derive(Default)]
pub(crate) struct Marks {
    pub reader: Cell<Option<Entity>>,
    by_reader: RefCell<BTreeMap<(Entity, &'static str), u64>>,
    /// How many there were after the last sweep.
    swept: Cell<usize>,
}

impl Marks {
    pub fn forget_the_dead(&self, world: &impl World) {
        let mut marks = self.by_reader.borrow_mut();
        if marks.len() > 2 * self.swept.get() {
            marks.retain(|&(reader, _), _| world.contains(reader));
            self.swept.set(marks.len());
        }
    }
}

/// An event type that scripts may send and read.
pub(crate) struct Outlet<W> {
    pub name: &'static str,
    aliases: &'static [&'static str],
    send: fn(&mut W, &Value) -> std::result::Result<(), ValueError>,
    read: Read<W>,
}

impl<W: DataWorld> Outlet<W> {
    pub fn of<E: Data + EventIn<W>>() -> Self {
        let send = |world: &mut W, value: &Value| value.read::<E>().map(|event| world.send(event));
        let read: Read<W> = |world, mark, take| {
            let (mut events, mark) = events_since::<W, E>(world, mark);
            events.try_for_each(|event| take(Value::of(event))).map(|()| mark)
        };
        Self { name: E::NAME, aliases: E::ALIASES, send, read }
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
    marks: &'s Marks,
) -> Result<()> {
    let world = &host.world;
    let name = move |name: LuaString| {
        meter.charge(NAME_COST + name.as_bytes().len() as u64).map(|()| name.to_string_lossy())
    };
    let component = move |text| ComponentData::<W>::named(&name(text)?).map_err(Error::runtime);
    let resource = move |text| ResourceData::<W>::named(&name(text)?).map_err(Error::runtime);

    macro_rules! functions {
        ($($name:literal => $function:expr,)+) => {
            $(table.raw_set($name, scope.create_function(reporting(meter, $function))?)?;)+
        };
    }
    functions! {
        "get" => move |lua, (Handle(entity), name)| {
            let value = component(name)?.get(&world.borrow(), entity).map_err(Error::runtime)?;
            value.map(|value| component_to_lua(lua, meter, &value)).transpose()
        },
        "has" => move |_, (Handle(entity), name)| Ok(component(name)?.is_on(&world.borrow(), entity)),
        "set" => move |_, (Handle(entity), name, value): (_, _, LuaValue)| {
            set(&mut **world.borrow_mut(), entity, component(name)?, meter, &value)
        },
        "remove" => move |_, (Handle(entity), name)| {
            Ok(component(name)?.remove(&mut world.borrow_mut(), entity))
        },
        "resource" => move |lua, name| {
            to_lua(lua, meter, &resource(name)?.get(&world.borrow()).map_err(Error::runtime)?)
        },
        "set_resource" => move |_, (name, value): (_, LuaValue)| {
            let (value, resource) = (from_lua(meter, &value)?, resource(name)?);
            if is_unchanged(&resource.get(&world.borrow()).map_err(Error::runtime)?, &value) {
                return Ok(());
            }
            resource.set(&mut world.borrow_mut(), &value).map_err(Error::runtime)
        },
        "query" => move |lua, terms: LuaValue| {
            let query = NamedQuery::<W>::new(&from_lua(meter, &terms)?)?;
            meter.charge(query.cost(&world.borrow()) as u64)?;
            let entities = query.entities(&world.borrow());
            meter.charge(entities.len() as u64)?;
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
            let (outlet, value) = (host.outlet(&name(event)?)?, fields(meter, &value)?);
            (outlet.send)(&mut world.borrow_mut(), &value).map_err(Error::runtime)
        },
        "events" => move |lua: &Lua, (event, mark): (_, Option<u64>)| {
            let (outlet, events) = (host.outlet(&name(event)?)?, lua.create_table()?);
            let key = (marks.reader.get().unwrap_or(Entity::PLACEHOLDER), outlet.name);
            let start = mark.or_else(|| marks.by_reader.borrow().get(&key).copied()).unwrap_or(0);
            let end = (outlet.read)(&world.borrow(), start, &mut |event| {
                events.raw_push(component_to_lua(lua, meter, &event.map_err(Error::runtime)?)?)
            })?;
            if mark.is_none() {
                marks.by_reader.borrow_mut().insert(key, end);
            }
            Ok((events, end))
        },
    }
    Ok(())
}

/// An argument that was left out gives no fields.
fn fields(meter: &Meter, value: &LuaValue) -> Result<Value> {
    if value.is_nil() { Ok(Kind::Map(Vec::new()).into()) } else { from_lua(meter, value) }
}

/// Makes a function return whether it succeeded, and then its results or its message. The script
/// raises that as a string, which counts against its memory, as one of mlua's errors would not.
fn reporting<'s, A: FromLuaMulti, R: IntoLuaMulti>(
    meter: &'s Meter,
    function: impl Fn(&Lua, A) -> Result<R> + 's,
) -> impl Fn(&Lua, MultiValue) -> Result<MultiValue> + 's {
    move |lua, arguments| match A::from_lua_multi(arguments, lua)
        .and_then(|arguments| function(lua, arguments))
    {
        Ok(results) => (true, results).into_lua_multi(lua),
        Err(error) => (false, message(&error, meter)).into_lua_multi(lua),
    }
}

fn set<W: DataWorld>(
    world: &mut W,
    entity: Entity,
    component: ComponentData<W>,
    meter: &Meter,
    value: &LuaValue,
) -> Result<()> {
    let (current, mut written) =
        (component.get(world, entity).map_err(Error::runtime)?, fields(meter, value)?);
    if value.is_nil() {
        // No fields at all, where an empty table would empty a list.
        let base =
            current.clone().map_or_else(|| component.default_value(), |current| Ok(Some(current)));
        written = base.map_err(Error::runtime)?.unwrap_or(written);
    } else if let Some(current) = current {
        // Reading the value anew would lose what Lua cannot say, and what serde skips.
        let is_tag = current.kind == Kind::Null && written.kind == Kind::Bool(true);
        if is_tag || is_unchanged(&current, &written) {
            return Ok(());
        }
    }
    component.set(world, entity, &written).map_err(Error::runtime)
}

impl<W: DataWorld> Host<'_, W> {
    fn outlet(&self, name: &str) -> Result<&Outlet<W>> {
        self.outlets.iter().find(|outlet| outlet.answers_to(name)).ok_or_else(|| {
            let known: Vec<_> = self.outlets.iter().map(|outlet| outlet.name).collect();
            Error::runtime(format!("unknown event `{name:.120}`; scripts have {known:?}"))
        })
    }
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
    let before = world.len();
    let mut attempt = Attempt { world: &mut **world, refusal: None };
    let root = template.spawn(&mut attempt).map_err(Error::runtime)?;
    attempt.refusal.map_or(Ok(()), |refusal| Err(Error::runtime(refusal)))?;
    let paid = meter.charge(SPAWN_COST * world.len().saturating_sub(before).max(1) as u64);
    paid.map(|()| root).inspect_err(|_| _ = world.despawn(root))
}

/// Spawns without the panic of a full world.
struct Attempt<'a, W> {
    world: &'a mut W,
    refusal: Option<ecs::Error>,
}

impl<W: World> Spawner<W> for Attempt<'_, W> {
    fn spawn_builder(&mut self, builder: EntityBuilder<W>) -> Entity {
        self.world.try_spawn(builder).unwrap_or_else(|rejected| {
            self.refusal = Some(rejected.into());
            Entity::PLACEHOLDER
        })
    }

    fn takes_children(&self) -> bool {
        true
    }
}
