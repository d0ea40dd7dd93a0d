//! Plain data to Lua values and back. Both ways are charged to the script.

use std::collections::BTreeMap;

use ecs::Entity;
use ecs::value::{Kind, Value};
use mlua::{Error, FromLua, IntoLua, Lua, Result, Table, Value as LuaValue};

use crate::budget::Meter;

/// Enough for any value that can be written, whose maps can become lists of pairs.
const MAX_DEPTH: usize = 240;
/// Where a table's metatable lists the keys that are `None`, since a table cannot hold `nil`.
const NONE_KEYS: &str = "none";
/// The charge for one value. Text costs one more for each byte.
const VALUE_COST: u64 = 10;

/// An entity as Lua has it: an integer, which compares, sorts and serves as a key.
pub(crate) struct Handle(pub Entity);

impl IntoLua for Handle {
    fn into_lua(self, _: &Lua) -> Result<LuaValue> {
        Ok(LuaValue::Integer(self.0.to_bits().cast_signed()))
    }
}

impl FromLua for Handle {
    fn from_lua(value: LuaValue, _: &Lua) -> Result<Self> {
        let entity = value.as_i64().and_then(|bits| Entity::from_bits(bits.cast_unsigned()));
        let mismatch =
            || Error::runtime(format!("expected an entity, found {}", value.type_name()));
        entity.map(Self).ok_or_else(mismatch)
    }
}

/// A whole component or resource. A tag is `true`, since `nil` means that there is none.
pub(crate) fn component_to_lua(lua: &Lua, meter: &Meter, value: &Value) -> Result<LuaValue> {
    match value.kind {
        Kind::Null => Ok(LuaValue::Boolean(true)),
        _ => to_lua(lua, meter, value),
    }
}

pub(crate) fn to_lua(lua: &Lua, meter: &Meter, value: &Value) -> Result<LuaValue> {
    meter.charge(VALUE_COST)?;
    let inner = |value| to_lua(lua, meter, value);
    match &value.kind {
        Kind::Null => Ok(LuaValue::Nil),
        Kind::Bool(flag) => flag.into_lua(lua),
        Kind::Int(number) => match i64::try_from(*number) {
            Ok(number) => number.into_lua(lua),
            // A float would lose digits, and text is read back exactly.
            Err(_) => number.to_string().into_lua(lua),
        },
        Kind::Float(number) => number.into_lua(lua),
        Kind::Text(text) => {
            meter.charge(text.len() as u64)?;
            text.as_str().into_lua(lua)
        }
        Kind::Entity(entity) => Handle(*entity).into_lua(lua),
        Kind::List(items) => table(lua, meter, (1_i64..).zip(items)),
        Kind::Map(entries) => table(lua, meter, entries.iter().map(|(key, value)| (&**key, value))),
        Kind::Variant(name, contents) => {
            let contents = match inner(contents)? {
                LuaValue::Nil => LuaValue::NULL,
                contents => contents,
            };
            lua.create_table_from([(&**name, contents)])?.into_lua(lua)
        }
    }
}

fn table<'v, K: IntoLua>(
    lua: &Lua,
    meter: &Meter,
    entries: impl Iterator<Item = (K, &'v Value)>,
) -> Result<LuaValue> {
    let (table, mut none_keys) = (lua.create_table()?, Vec::new());
    for (key, value) in entries {
        match to_lua(lua, meter, value)? {
            LuaValue::Nil => none_keys.push(key),
            value => table.raw_set(key, value)?,
        }
    }
    if !none_keys.is_empty() {
        table.set_metatable(Some(lua.create_table_from([(NONE_KEYS, none_keys)])?))?;
    }
    table.into_lua(lua)
}

/// Whether `written` is what a script makes of `current` if it changes nothing.
pub(crate) fn is_unchanged(current: &Value, written: &Value) -> bool {
    let digits =
        |kind: &Kind| if let Kind::Int(number) = kind { Some(number.to_string()) } else { None };
    match (&current.kind, &written.kind) {
        (Kind::Float(a), Kind::Float(b)) => a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
        (Kind::Entity(entity), Kind::Int(bits)) => {
            i128::from(entity.to_bits().cast_signed()) == *bits
        }
        (Kind::Int(_), Kind::Text(text)) => digits(&current.kind).as_ref() == Some(text),
        (Kind::List(items), Kind::Map(entries)) => items.is_empty() && entries.is_empty(),
        (Kind::List(a), Kind::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_unchanged(a, b))
        }
        (Kind::Variant(name, contents), Kind::Map(entries)) => {
            matches!(&entries[..], [(key, value)] if key == name && is_unchanged(contents, value))
        }
        (Kind::Map(a), Kind::Map(b)) => {
            let b: BTreeMap<_, _> = b.iter().map(|(key, value)| (key, value)).collect();
            a.len() == b.len()
                && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_unchanged(a, b)))
        }
        (a, b) => a == b,
    }
}

/// Runs no metamethod, so the script cannot re-enter the world meanwhile.
pub(crate) fn from_lua(meter: &Meter, value: &LuaValue) -> Result<Value> {
    read(meter, value, 0)
}

/// This recurses, so all that needs much stack is done elsewhere.
fn read(meter: &Meter, value: &LuaValue, depth: usize) -> Result<Value> {
    let LuaValue::Table(table) = value else { return read_scalar(meter, value) };
    if depth == MAX_DEPTH {
        let message = format!("a table contains itself, or is nested over {MAX_DEPTH} deep");
        return Err(Error::runtime(message));
    }
    let mut entries = Entries::default();
    for pair in table.pairs::<LuaValue, LuaValue>() {
        let (key, value) = pair?;
        entries.add(meter, &key, read(meter, &value, depth + 1)?)?;
    }
    entries.finish(meter, table)
}

fn read_scalar(meter: &Meter, value: &LuaValue) -> Result<Value> {
    meter.charge(VALUE_COST)?;
    Ok(match value {
        LuaValue::Nil | LuaValue::LightUserData(_) => Value::default(),
        LuaValue::Boolean(flag) => (*flag).into(),
        LuaValue::Integer(number) => (*number).into(),
        LuaValue::Number(number) => (*number).into(),
        LuaValue::String(text) => {
            meter.charge(text.as_bytes().len() as u64)?;
            (*text.to_str()?).into()
        }
        other => return Err(Error::runtime(format!("a {} is not data", other.type_name()))),
    })
}

/// The contents of a table.
#[derive(Default)]
struct Entries {
    items: BTreeMap<i128, Value>,
    fields: BTreeMap<String, Value>,
}

impl Entries {
    fn add(&mut self, meter: &Meter, key: &LuaValue, value: Value) -> Result<()> {
        match key {
            LuaValue::Integer(_) | LuaValue::String(_) => match read_scalar(meter, key)?.kind {
                Kind::Int(index) => self.items.insert(index, value),
                Kind::Text(name) => self.fields.insert(name, value),
                _ => None,
            },
            _ => return Err(Error::runtime("a key must be a string or an integer")),
        };
        Ok(())
    }

    /// A list if the keys are 1 to n. Entries are sorted, so that Lua's order never reaches the world.
    fn finish(self, meter: &Meter, table: &Table) -> Result<Value> {
        meter.charge(VALUE_COST)?;
        let Self { mut items, mut fields } = self;
        let none_keys = table.metatable().and_then(|meta| meta.raw_get::<Table>(NONE_KEYS).ok());
        let mut first_gap = 1;
        for key in none_keys.iter().flat_map(Table::sequence_values::<LuaValue>) {
            while items.contains_key(&first_gap) {
                first_gap += 1;
            }
            match read_scalar(meter, &key?)?.kind {
                // A list that has been cut short does not grow back.
                Kind::Int(index) if index == first_gap => _ = items.insert(index, Value::default()),
                Kind::Text(name) => _ = fields.entry(name).or_default(),
                _ => {}
            }
        }
        if !items.is_empty()
            && fields.is_empty()
            && items.keys().copied().eq(1..=items.len() as i128)
        {
            return Ok(Value::list(items.into_values()));
        }
        let numbered = items.into_iter().map(|(index, value)| (index.to_string(), value));
        Ok(Value::map(numbered.chain(fields)))
    }
}
