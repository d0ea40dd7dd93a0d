//! Makes a Lua state that can reach nothing outside itself.

use std::rc::Rc;

use mlua::{Lua, LuaOptions, LuaString, Result, StdLib, Table, Value};

use crate::api::FUNCTIONS;
use crate::budget::Meter;

/// What Lua calls `sandbox.lua` in messages.
pub(crate) const LABEL: &str = "[sandbox]";

/// The state, and the table from which its `world` takes the host's functions.
pub(crate) fn new(meter: &Rc<Meter>) -> Result<(Lua, Table)> {
    let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
    let lua = Lua::new_with(libraries, LuaOptions::new().catch_rust_panics(false))?;

    let payer = Rc::clone(meter);
    // The cast saturates, so an infinite cost is over any budget.
    let charge = lua.create_function(move |_, cost: f64| payer.charge(cost as u64))?;
    let payer = Rc::clone(meter);
    let write_line = lua.create_function(move |_, line: LuaString| {
        payer.charge(100 + line.as_bytes().len() as u64)?;
        eprintln!("{}", line.display());
        Ok(())
    })?;
    // Unlike `getmetatable`, this sees past `__metatable`.
    let has_len = lua.create_function(|_, table: Table| match table.metatable() {
        Some(metatable) => Ok(!metatable.raw_get::<Value>("__len")?.is_nil()),
        None => Ok(false),
    })?;
    let setup = lua.load(include_str!("sandbox.lua")).set_name(format!("={LABEL}"));
    let payer = Rc::clone(meter);
    let sorted_keys = lua.create_function(move |lua, (table, only_first)| {
        sorted_keys(lua, &payer, &table, only_first)
    })?;
    let lent = lua.create_table()?;
    setup.call::<()>((charge, has_len, write_line, sorted_keys, &lent, FUNCTIONS, Value::NULL))?;

    meter.watch(&lua)?;
    // To mlua, zero means no limit.
    lua.set_memory_limit(meter.budget.memory.clamp(1, isize::MAX as usize))?;
    Ok((lua, lent))
}

/// Numbers, strings, booleans and then all others. Lua's own order differs from state to state, and
/// so would the cost of sorting it in Lua.
fn sorted_keys(lua: &Lua, meter: &Meter, table: &Table, only_first: bool) -> Result<Table> {
    let order = |a: &Value, b: &Value| {
        let rank = |key: &Value| match key {
            Value::Integer(number) => (0, *number as f64, *number),
            Value::Number(number) => (0, *number, 0),
            Value::String(_) => (1, 0.0, 0),
            Value::Boolean(flag) => (2, 0.0, i64::from(*flag)),
            _ => (3, 0.0, 0),
        };
        match (a, b) {
            (Value::String(a), Value::String(b)) => a.as_bytes().cmp(&b.as_bytes()),
            _ => rank(a).partial_cmp(&rank(b)).expect("no key is NaN"),
        }
    };
    let (mut keys, mut count) = (Vec::new(), 0);
    table.for_each(|key: Value, _: Value| {
        count += 1;
        match keys.first_mut().filter(|_| only_first) {
            Some(first) if order(&key, first).is_lt() => *first = key,
            Some(_) => {}
            None => keys.push(key),
        }
        Ok(())
    })?;
    meter.charge(if only_first { count / 16 } else { count * 8 })?;
    keys.sort_by(order);
    lua.create_sequence_from(keys)
}
