//! Interrupts a script at regular counts of instructions.
//!
//! mlua's own hooks will not do. To raise an error they clear the interrupted function's stack,
//! which runs its `__close` handlers while hooks are off, and so without any budget.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};

use mlua::{Function, Lua, Result, ffi};

/// Instructions between two calls of the check.
pub(crate) const STRIDE: u16 = 100;

/// Where the registry has the check.
const KEY: &CStr = c"ecs-lua check";

/// Sets the function that is called at each interruption. Its error is raised in the script.
pub(crate) fn set_check(lua: &Lua, check: Function) -> Result<()> {
    lua.set_named_registry_value(&KEY.to_string_lossy(), check)
}

/// Starts counting from zero.
pub(crate) fn restart(lua: &Lua) -> Result<()> {
    // SAFETY: mlua passes a live state, and the closure leaves its stack alone.
    unsafe { lua.exec_raw((), |state| interrupt_after(state, STRIDE.into())) }
}

/// # Safety
///
/// `state` is live.
unsafe fn interrupt_after(state: *mut ffi::lua_State, instructions: c_int) {
    // SAFETY: the caller promised that.
    unsafe { ffi::lua_sethook(state, Some(interrupt), ffi::LUA_MASKCOUNT, instructions) };
}

unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Lua gives a hook a live state with free stack slots, and lets it raise errors.
    // Those jump over this frame, which has nothing to drop.
    unsafe {
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, KEY.as_ptr());
        if ffi::lua_pcall(state, 0, 0, 0) == ffi::LUA_OK {
            interrupt_after(state, STRIDE.into());
        } else {
            // No instruction runs until a check passes, so `pcall` and `__close` gain nothing.
            interrupt_after(state, 1);
            ffi::lua_error(state);
        }
    }
}
