//! Makes a Lua state that can reach nothing outside itself.

use std::rc::Rc;

use mlua::{Lua, LuaOptions, LuaString, Result, StdLib, Table, Value};

use crate::budget::Meter;

/// What Lua calls `sandbox.lua` in messages.
pub(crate) const LABEL: &str = "[sandbox]";

pub(crate) fn new(meter: &Rc<Meter>) -> Result<Lua> {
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
    setup.call::<()>((charge, has_len, write_line))?;

    meter.watch(&lua)?;
    // To mlua, zero means no limit.
    lua.set_memory_limit(meter.budget.memory.clamp(1, isize::MAX as usize))?;
    Ok(lua)
}
