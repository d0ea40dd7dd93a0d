//! Runaway scripts end. Only one test here has a time budget to fall back on.

use std::time::Duration;

use crate::*;

#[test]
fn nothing_gets_round_the_instruction_budget() {
    for body in [
        "while true do end",
        "local function again() return again() end again()",
        "while true do pcall(function() while true do end end) end",
        "local function spin() while true do end end while true do xpcall(spin, spin) end",
        "error(setmetatable({}, { __tostring = function() while true do end end }))",
        "local m = {} local o = setmetatable({}, m) \
         function m.__close() local a <close> = o local b <close> = o while true do end end \
         m.__close()",
        "pcall(function() while true do hoard = { hoard, ('x'):rep(999) } end end) \
         while true do pcall(function() while true do end end) end",
        "local function dive() while true do pcall(dive) end end dive()",
        "string.rep('', math.maxinteger)",
        "pcall(string.rep, '', math.maxinteger)",
        "('a'):rep(99):find(('a*'):rep(20) .. 'b')",
        "('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40))",
        "('a'):rep(99):gmatch(('a-'):rep(20) .. 'b')()",
        "('a'):rep(99):gsub(('a+'):rep(20) .. 'b', '')",
        "table.move({}, 1, 1 << 60, 2)",
        "table.concat(setmetatable({}, { __index = table.concat }), '', 1, 1 << 60)",
        "local t = {} for _ = 1, 30 do t = { t, t } end world.set(me, 'health', t)",
        "while true do world.spawn('Rat') end",
    ] {
        let mut stage = Stage::new(&format!("function update(me) {body} end"));
        let error = stage.fail().to_string();
        assert_eq!(error, "guard.lua:1: over the budget of 50000 instructions", "{body}");
        assert!(stage.game.len() <= 500);
    }
}

#[test]
fn what_cannot_be_counted_is_refused() {
    for (body, message) in [
        ("coroutine.wrap(print)", "coroutine"),
        ("getmetatable('').__tostring = print", "index a boolean"),
        ("setmetatable({}, { __gc = function() while true do end end })", "`__gc`"),
        (
            "table.insert(setmetatable({}, { __len = math.random, __metatable = 1 }), 1, 1)",
            "`__len`",
        ),
    ] {
        let error = Stage::new(&update(body)).fail();
        assert!(error.message.contains(message) && error.line == Some(2), "{error}");
    }
}

#[test]
fn a_finaliser_that_is_added_later_never_runs() {
    let mut stage = Stage::new(&update(
        "local m = {} setmetatable({}, m) function m.__gc() ran = true end
        local big = ('x'):rep(99999)
        for i = 1, 99 do local garbage = big .. i end
        assert(not ran)",
    ));
    stage.succeed();
}

#[test]
fn the_top_level_has_a_budget_too() {
    let error = Stage::new("\nwhile true do end").fail();
    assert_eq!(error.to_string(), "guard.lua:2: over the budget of 50000 instructions");
}

#[test]
fn each_call_has_the_whole_budget() {
    let mut stage = Stage::new(&update(&format!("for _ = 1, 40000 do end {HEAL}")));
    let second = stage.templates.spawn("Guard", &mut stage.game).unwrap();
    stage.succeed();
    assert_eq!([stage.health(stage.guard), stage.health(second)], [6, 6]);
}

#[test]
fn runaway_allocation_ends_and_the_script_runs_again() {
    let mut stage = Stage::new(&update(&format!(
        "local t, s = {{}}, ('x'):rep(999) while not world.has(me, 'frozen') do t = {{ t, s .. s }} end
        {HEAL}"
    )));
    stage.scripts = stage.scripts.with_budget(Budget::default().memory(200_000));
    assert_eq!(stage.fail().to_string(), "guard.lua:2: over the memory budget of 200000 bytes");
    stage.game.insert(stage.guard, Frozen).unwrap();
    stage.succeed();
    assert_eq!(stage.health(stage.guard), 6);
}

#[test]
fn catching_a_refused_allocation_gains_no_memory() {
    let mut stage = Stage::new(&update(
        "local s = 'x'
        for _ = 1, 24 do pcall(function() s = s .. s end) end
        world.set(me, 'health', { current = #s })",
    ));
    stage.succeed();
    assert_eq!(stage.health(stage.guard), 1 << 19);
}

#[test]
fn the_time_budget_ends_what_instructions_do_not() {
    let time = Some(Duration::from_millis(20));
    let budget = Budget::default().instructions(u64::MAX).time(time);
    let body = "local s = ('x'):rep(1 << 20) while true do pcall(string.upper, s) end";
    assert_eq!(
        Stage::with_budget(&update(body), budget).fail().message,
        "over the time budget of 20ms"
    );
}

#[test]
fn a_query_costs_by_its_matches() {
    let mut stage = Stage::new(&update("assert(#world.query{'health'} == 1)"));
    stage.game.spawn_batch((0..200_000).map(|_| Frozen));
    stage.succeed();
}

#[test]
fn errors_that_a_script_keeps_count_against_its_memory() {
    let keep = "kept[#kept + 1] = select(2, pcall(world.send, 'no' .. #kept))";
    let mut stage =
        Stage::new(&update(&format!("kept = {{}}; {keep}; assert(type(kept[1]) == 'string')")));
    stage.succeed();
}
