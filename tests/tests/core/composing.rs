//! Building, cloning, disabling and naming entities.

use ecs::{Error, prelude::*};
use ecs_tests::{Ledger, Token};

#[derive(Component, Clone, Debug, PartialEq)]
struct Health(u32);
#[derive(Component, Clone)]
#[component(sparse)]
struct Item(Token);
/// Neither `Clone` nor `Debug`.
#[derive(Component)]
struct Unique;

world! { struct Game { components: [Health, Item, Unique, Name, ChildOf] } }

#[test]
fn a_builder_replaces_edits_and_gives_back_its_parts() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    let mut builder = EntityBuilder::new().with((Health(1), Unique, Item(ledger.token(1))));
    builder.insert(Item(ledger.token(2)));
    builder.get_mut::<Health>().unwrap().0 += 1;
    assert!(builder.remove::<Unique>().is_some() && builder.get::<Unique>().is_none());

    let rat = game.spawn(builder);
    assert_eq!(game.signature(rat), Some(Game::signature_of::<(Health, Item)>()));
    assert_eq!((game.get(rat), game.get::<Item>(rat).unwrap().0.value), (Some(&Health(2)), 2));
    assert_eq!(ledger.live(), 1);
}

#[test]
fn a_builder_that_is_not_spawned_drops_its_parts() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    let builder = EntityBuilder::new().with(Item(ledger.token(1)));
    let rejected = game.insert(Entity::PLACEHOLDER, builder).unwrap_err();
    assert_eq!(rejected.value.get::<Item>().unwrap().0.value, 1);
    drop(rejected);
    assert_eq!(ledger.live(), 0);
}

#[test]
fn a_built_entity_shares_blocks_with_others_of_its_kind() {
    let mut game = Game::new();
    let typed = game.spawn((Health(1), Unique));
    game.spawn(Health(2));
    let built = game.spawn(EntityBuilder::new().with(Unique).with(Health(3)));
    assert_eq!(built.index(), typed.index() + 1);
}

#[test]
fn a_clone_has_its_own_values_the_same_parent_and_no_children() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    let parent = game.spawn(());
    let original = game.spawn((Health(5), Item(ledger.token(7)), ChildOf(parent)));
    game.spawn(ChildOf(original));
    game.disable(original).unwrap();

    let clone = game.clone_entity(original).unwrap();
    assert!(game.related::<ChildOf>(parent).eq([original, clone]));
    assert_eq!((game.related::<ChildOf>(clone).count(), game.is_disabled(clone)), (0, false));
    game.despawn(original).unwrap();
    assert_eq!((game.get(clone), game.get::<Item>(clone).unwrap().0.value), (Some(&Health(5)), 7));
    assert_eq!((ledger.issued(), ledger.live()), (2, 1));
}

#[test]
fn cloning_is_refused_if_a_component_is_not_clone() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    let original = game.spawn((Item(ledger.token(1)), Unique));
    assert_eq!(game.clone_entity(original), Err(Error::NotClone { component: "Unique" }));
    assert_eq!((game.len(), ledger.live()), (1, 1));
}

#[test]
fn a_disabled_entity_is_hidden_from_queries_and_keeps_its_components() {
    let mut game = Game::new();
    let [awake, asleep] = [Health(0), Health(0)].map(|health| game.spawn(health));
    game.disable(asleep).unwrap();
    game.disable(asleep).unwrap();
    game.run(|health: &mut Health| health.0 += 1);
    game.run(|health: &mut Health, _: IncludeDisabled| health.0 += 10);
    assert_eq!((game.get(awake), game.get(asleep)), (Some(&Health(11)), Some(&Health(10))));
    assert_eq!(game.query::<&Health>().get(asleep), None);
    assert_eq!((game.len(), game.is_disabled(asleep)), (2, true));

    game.run(|mut commands: Commands<Game>| {
        commands.enable(asleep);
        commands.disable(awake);
    });
    assert_eq!(game.query::<Entity>().single(), Ok(asleep));
}

#[test]
fn a_slots_next_occupant_is_enabled() {
    let mut game = Game::new();
    let old = game.spawn(());
    game.disable(old).unwrap();
    game.despawn(old).unwrap();
    let new = game.spawn(());
    assert_eq!((new.index(), game.query::<Entity>().single()), (old.index(), Ok(new)));
}

#[test]
fn debug_shows_the_name_the_state_and_the_components() {
    let mut game = Game::new();
    let rat = game.spawn((Health(5), Unique));
    let print = |game: &Game| format!("{:?}", game.debug(rat));
    assert_eq!(print(&game), "0v1 {Health(5), Unique}");
    game.insert(rat, Name::new("rat")).unwrap();
    game.disable(rat).unwrap();
    assert_eq!(print(&game), r#"0v1 "rat" (disabled) {Health(5), Unique}"#);
    game.despawn(rat).unwrap();
    assert_eq!(print(&game), "0v1 (dead)");
}
