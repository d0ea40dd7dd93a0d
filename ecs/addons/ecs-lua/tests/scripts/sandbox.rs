//! What a script cannot reach.

use crate::*;

#[test]
fn these_are_all_the_globals() {
    let mut stage = Stage::new(&update(
        "local names = {}
        for name in pairs(_G) do names[#names + 1] = name end
        assert(string.dump == nil and ('').dump == nil)
        world.set_resource('note', table.concat(names, ' '))",
    ));
    stage.succeed();
    assert_eq!(
        stage.note(),
        "_G _VERSION assert error getmetatable ipairs math next pairs pcall print rawequal rawget \
         rawlen rawset select setmetatable string table tonumber tostring type update utf8 world \
         xpcall"
    );
}

#[test]
fn the_guarded_library_still_works() {
    Stage::new(&update(
        "local list = { 3, 1 }
        table.insert(list, 2) table.insert(list, 1, 9) table.sort(list)
        assert(table.remove(list, 1) == 1 and table.concat(list, ',') == '2,3,9')
        assert(select(2, ('hp=12'):match('(%a+)=(%d+)')) == '12')
        assert(('ab'):rep(2):gsub('a', 'x') == 'xbxb')
        assert(select(2, xpcall(error, string.upper, 'no')) == 'NO')",
    ))
    .succeed();
}

#[test]
fn bytecode_is_refused() {
    assert!(Stage::new("\x1bLuaT").fail().message.contains("attempt to load a binary chunk"));
}

#[test]
fn files_share_no_globals() {
    let mut stage = Stage::new(&update("leak, string.upper = true, nil"));
    stage.write("other.lua", &update("assert(not leak) world.set_resource('note', ('a'):upper())"));
    stage.game.spawn(Script::new("other.lua"));
    stage.succeed();
    assert_eq!(stage.note(), "A");
}

#[test]
fn paths_stay_inside_the_folder() {
    let mut stage = Stage::new("");
    stage.write("../outside.lua", &update(HEAL));
    let absolute = stage.folder.path().join("outside.lua");
    for file in ["../outside.lua", absolute.to_str().unwrap(), "..\\outside.lua", "things.xml", ""]
    {
        stage.game.insert(stage.guard, Script::new(file)).unwrap();
        assert!(stage.fail().message.contains("inside the script folder"), "{file}");
    }
    assert_eq!(stage.health(stage.guard), 5);
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_folder() {
    let mut stage = Stage::new(&update(HEAL));
    stage.write("../outside.lua", &update(HEAL));
    for (target, link) in [("../outside.lua", "out.lua"), ("..", "up"), ("guard.lua", "in.lua")] {
        std::os::unix::fs::symlink(target, stage.folder.path().join("assets").join(link)).unwrap();
    }
    for file in ["out.lua", "up/outside.lua"] {
        stage.game.insert(stage.guard, Script::new(file)).unwrap();
        assert!(stage.fail().message.contains("leads out"), "{file}");
    }
    stage.game.insert(stage.guard, Script::new("in.lua")).unwrap();
    stage.succeed();
    assert_eq!(stage.health(stage.guard), 6);
}

#[test]
fn sorting_keeps_ties_in_order() {
    let body = "local ids = {}
        for i = 1, 400 do ids[i] = i end
        table.sort(ids, function(a, b) return math.abs(a - 200) < math.abs(b - 200) end)
        world.set(me, 'target', { path = ids })";
    let mut stage = Stage::with_budget(&update(body), Budget::default().time(None));
    stage.succeed();
    let mut expected = Vec::from_iter(1..=400_u64);
    expected.sort_by_key(|id| id.abs_diff(200));
    assert_eq!(stage.game.get::<Target>(stage.guard).unwrap().path, expected);
}
