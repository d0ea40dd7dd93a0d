//! What a script can do to the world.

use ecs::Capacity;

use crate::*;

#[test]
fn a_template_attaches_a_script_that_edits_a_component() {
    let mut stage = Stage::new(&update(HEAL));
    stage.succeed();
    assert_eq!(stage.game.get(stage.guard), Some(&Health { current: 6, max: 9 }));
}

#[test]
fn only_chosen_and_enabled_entities_run() {
    let mut stage = Stage::new(&update(HEAL));
    let [chosen, asleep] =
        [(); 2].map(|()| stage.templates.spawn("Guard", &mut stage.game).unwrap());
    stage.game.disable(asleep).unwrap();
    let due = [chosen, asleep, Entity::PLACEHOLDER];
    assert_eq!(stage.scripts.run_entities(&mut stage.game, &stage.templates, due), []);
    assert_eq!([stage.guard, chosen, asleep].map(|entity| stage.health(entity)), [5, 6, 5]);
}

#[test]
fn a_system_visits_the_matches_of_its_query() {
    let mut stage = Stage::new("");
    let query = "query = { 'health', without = { 'frozen' } }";
    stage.write("heal.lua", &format!("{query}\n{}", update(HEAL)));
    let frozen = stage.game.spawn((Health { current: 1, max: 1 }, Frozen));
    stage.game.spawn(Secret);
    assert_eq!(stage.scripts.run_system(&mut stage.game, &stage.templates, "heal.lua"), []);
    assert_eq!([stage.health(stage.guard), stage.health(frozen)], [6, 1]);

    stage.write("bare.lua", &update(HEAL));
    let errors = stage.scripts.run_system(&mut stage.game, &stage.templates, "bare.lua");
    assert!(errors[0].message.contains("must define `query`"));
}

#[test]
fn tags_options_lists_and_entities_go_both_ways() {
    let mut stage = Stage::new(&update(
        "assert(world.get(me, 'frozen') == nil)
        world.set(me, 'frozen')
        assert(world.get(me, 'frozen') == true and world.remove(me, 'frozen'))
        assert(not world.has(me, 'frozen'))
        world.set(me, 'target', { entity = me, path = {} })
        assert(world.get(me, 'target').entity == me)
        world.set(me, 'target', { entity = world.none, path = { 1, '18446744073709551615' } })
        world.set(me, 'target', world.get(me, 'target'))
        world.set_resource('note', world.resource('note') .. 'done')",
    ));
    stage.succeed();
    let expected = Target { entity: None, path: vec![1, u64::MAX] };
    assert_eq!((stage.game.get(stage.guard), stage.note()), (Some(&expected), "done"));
}

#[test]
fn a_script_spawns_templates_with_overrides() {
    let mut stage = Stage::new(&update(
        "local rat = world.spawn('Rat', { health = { max = 7 } })
        world.set(me, 'target', { entity = rat, path = {} })",
    ));
    stage.succeed();
    let rat = stage.game.get::<Target>(stage.guard).unwrap().entity.unwrap();
    assert_eq!(stage.game.get(rat), Some(&Health { current: 1, max: 7 }));
}

#[test]
fn a_spawn_that_does_not_fit_is_an_error_and_leaves_nothing() {
    let mut stage = Stage::new(&update("world.spawn('Nest')"));
    stage.game = Game::with_fixed_capacity(Capacity::new(3));
    stage.game.spawn(Script::new("guard.lua"));
    assert_eq!(stage.fail().line, Some(2));
    assert_eq!(stage.game.len(), 1);
}

#[test]
fn a_despawned_entity_loses_its_turn() {
    let mut stage = Stage::new(&update(
        "for _, other in ipairs(world.query { 'health' }) do
          if other ~= me then assert(world.despawn(other) and not world.alive(other)) end
        end",
    ));
    let second = stage.templates.spawn("Guard", &mut stage.game).unwrap();
    stage.succeed();
    assert_eq!([stage.guard, second].map(|entity| stage.game.contains(entity)), [true, false]);
}

#[test]
fn events_reach_the_game() {
    let mut stage = Stage::new(&update(
        "world.send('intent', { actor = me, action = 'wait' })
        world.send('intent', { actor = me, action = { go = { 1, -1 } } })",
    ));
    stage.succeed();
    let sent =
        [Action::Wait, Action::Go(1, -1)].map(|action| Intent { actor: stage.guard, action });
    assert_eq!(Vec::from_iter(stage.game.events::<Intent>()), Vec::from_iter(&sent));
}

#[test]
fn an_empty_table_empties_a_list() {
    let mut stage = Stage::new(&update("world.set(me, 'target', { path = {} })"));
    stage.game.insert(stage.guard, Target { entity: None, path: vec![7] }).unwrap();
    stage.succeed();
    assert_eq!(stage.game.get(stage.guard), Some(&Target { entity: None, path: vec![] }));
}

#[test]
fn each_entity_reads_each_event_once() {
    let mut stage = Stage::new(&update(
        "for _, intent in ipairs(world.events('intent')) do
           world.set_resource('note', world.resource('note') .. intent.action.Go[1])
         end",
    ));
    stage.templates.spawn("Guard", &mut stage.game).unwrap();
    for (step, note) in [(1, "11"), (2, "1122")] {
        stage.game.send(Intent { actor: stage.guard, action: Action::Go(step, 0) });
        stage.succeed();
        stage.succeed();
        assert_eq!(stage.note(), note);
    }
}
