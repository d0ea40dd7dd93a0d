//! Observers of events and of components.

use ecs::observer::{Add, Insert, On, Remove, Replace};
use ecs::relation::{Child, Links};
use ecs::{Error, prelude::*};
use ecs_tests::panic_message;

#[derive(Default)]
struct Log(Vec<String>);

#[derive(Component, Clone)]
struct Health(u32);
#[derive(Component, Clone)]
struct Shield;
struct Hit(u32);
struct Echo(u32);
struct Likes;

fn block(mut hit: On<Hit>, _: With<Shield>) {
    hit.0 -= 1;
    if hit.0 == 0 {
        hit.stop();
    }
}

fn hurt(hit: On<Hit>, me: Entity, health: &mut Health, mut commands: Commands<Game>) {
    health.0 = health.0.saturating_sub(hit.0);
    if health.0 == 0 {
        commands.despawn(me);
    }
}

fn hear(hit: On<Hit>, mut log: ResMut<Log>) {
    log.0.push(format!("{} {:?}", hit.0, hit.origin().map(Entity::index)));
}

fn echo(echo: On<Echo>, mut commands: Commands<Game>) {
    if echo.0 != 0 {
        commands.trigger(Echo(echo.0 - 1));
    }
}

fn watch<E: std::fmt::Debug + 'static>(
    phase: On<E, Health>,
    health: &Health,
    mut log: ResMut<Log>,
) {
    log.0.push(format!("{phase:?} {}", health.0));
}

fn raise(_: On<Add, Shield>, mut log: ResMut<Log>) {
    log.0.push("shield".into());
}

fn count<E: std::fmt::Debug + 'static>(
    phase: On<E, Links<Likes>>,
    likes: &Links<Likes>,
    mut log: ResMut<Log>,
) {
    log.0.push(format!("{phase:?} {}", likes.len()));
}

mod labels {
    use super::*;

    #[derive(Component)]
    pub struct Label;
    pub struct Ping(pub Vec<&'static str>);

    fn label<W: Includes<Labels>>(_: On<Add, Name>, me: Entity, mut commands: Commands<W>) {
        commands.insert(me, Label);
    }

    fn pong(mut ping: On<Ping>) {
        ping.0.push("library");
    }

    group! {
        pub struct Labels for W where Name: In<W> {
            components: [Label],
            events: [#[bubble(ChildOf)] Ping],
            observers: [label::<W>, pong],
        }
    }
}

fn pong(mut ping: On<labels::Ping>) {
    ping.0.push("game");
}

world! {
    struct Game {
        components: [Health, Shield, ChildOf, Name],
        links: [Likes],
        resources: [Log],
        events: [#[bubble(ChildOf)] Hit, Echo],
        groups: [labels::Labels],
        observers: [
            block, hurt, hear, echo, pong, raise,
            watch::<Insert>, watch::<Add>, watch::<Replace>, watch::<Remove>,
            count::<Insert>, count::<Replace>, count::<Remove>,
            #[cfg(any())] missing,
        ],
    }
}

fn log(game: &mut Game) -> Vec<String> {
    std::mem::take(&mut game.resource_mut::<Log>().0)
}

#[test]
fn an_event_bubbles_is_changed_and_is_stopped() {
    let mut game = Game::new();
    let root = game.spawn((Health(9), Child((Shield, Child((Shield, Health(9)))))));
    let leaf = game.descendants::<ChildOf>(root).last().unwrap();
    game.disable(leaf).unwrap();
    log(&mut game);
    assert_eq!([5, 2].map(|force| game.trigger_at(leaf, Hit(force)).unwrap().0), [3, 0]);
    assert_eq!([root, leaf].map(|it| game.get::<Health>(it).unwrap().0), [6, 4]);
    assert_eq!(log(&mut game), [4, 3, 3, 1].map(|force| format!("{force} Some({})", leaf.index())));
}

#[test]
fn an_event_without_an_entity_reaches_observers_without_terms() {
    let mut game = Game::new();
    let rat = game.spawn(Health(1));
    log(&mut game);
    game.trigger(Hit(7));
    assert_eq!(
        (log(&mut game), game.contains(rat), game.events::<Hit>().len()),
        (vec!["7 None".into()], true, 0)
    );
}

#[test]
fn a_queued_trigger_fires_at_the_flush_and_its_commands_come_next() {
    let mut game = Game::new();
    let rat = game.spawn(Health(1));
    game.run(|mut commands: Commands<Game>, health: Query<&Health>| {
        commands.trigger_at(rat, Hit(1));
        commands.queue(move |game| assert!(!game.contains(rat)));
        assert_eq!(health.get(rat).unwrap().0, 1);
    });
    let rejected = game.trigger_at(rat, Hit(2)).err().unwrap();
    assert_eq!((rejected.error, rejected.value.0), (Error::NoSuchEntity(rat), 2));
}

#[test]
fn observers_of_components_run_in_written_order_on_every_path() {
    let mut game = Game::new();
    let rat = game.spawn((Health(1), Shield));
    assert_eq!(log(&mut game), ["shield", "Insert 1", "Add 1"]);
    game.insert(rat, Health(2)).unwrap();
    game.insert_if_new(rat, Health(3)).unwrap();
    game.remove::<Health>(rat);
    assert_eq!(log(&mut game), ["Replace 1", "Insert 2", "Replace 2", "Remove 2"]);
    game.insert_where::<()>(Health(4));
    game.spawn_batch([Health(5)]);
    game.despawn_where::<With<Shield>>();
    game.clear();
    let expected = [
        "Insert 4",
        "Add 4",
        "Insert 5",
        "Add 5",
        "Replace 4",
        "Remove 4",
        "Replace 5",
        "Remove 5",
    ];
    assert_eq!(log(&mut game), expected);
}

#[test]
fn each_change_of_links_is_a_replacement() {
    let mut game = Game::new();
    let family = game.spawn((Child(()), Child(())));
    let (fan, idol) = (game.spawn(()), game.spawn(()));
    for target in game.descendants::<ChildOf>(family).chain([idol]).collect::<Vec<_>>() {
        game.link(fan, target, Likes).unwrap();
    }
    assert_eq!(log(&mut game), ["Insert 1", "Replace 1", "Insert 2", "Replace 2", "Insert 3"]);
    game.despawn(family).unwrap();
    game.despawn(idol).unwrap();
    assert_eq!(log(&mut game), ["Replace 3", "Insert 1", "Replace 1", "Remove 1"]);
}

#[test]
fn a_library_observes_a_foreign_component_and_takes_its_written_place() {
    world! { struct Other { components: [Name, ChildOf], observers: [pong], groups: [labels::Labels] } }

    let mut game = Game::new();
    let root = game.spawn(Name::new("root"));
    let leaf = game.spawn(ChildOf(root));
    assert!(game.has::<labels::Label>(root));
    let ping = || labels::Ping(Vec::new());
    assert_eq!(game.trigger_at(leaf, ping()).unwrap().0, ["library", "game", "library", "game"]);
    assert_eq!(Other::new().trigger(ping()).0, ["game", "library"]);
}

#[test]
fn a_value_that_comes_twice_through_a_builder_replaces_once() {
    let mut game = Game::new();
    let rat = game.spawn(Health(1));
    log(&mut game);
    game.insert(rat, (EntityBuilder::new().with(Health(2)), Health(3))).unwrap();
    assert_eq!(log(&mut game), ["Replace 1", "Insert 3"]);
}

#[test]
fn a_tree_that_travels_gets_no_bonus_twice_and_joins_what_is_there() {
    use ecs::relation::LinkedMut;

    #[derive(Clone)]
    struct Owes(u32);
    #[derive(Clone)]
    struct Serves;
    #[derive(Component, Clone)]
    struct Held<T>(T);
    struct Lord(Entity);

    fn enlist(
        _: On<Add, Shield>,
        (me, health): (Entity, &mut Health),
        lord: Res<Lord>,
        mut commands: Commands<Realm>,
    ) {
        health.0 += 10;
        commands.link(me, lord.0, Serves);
    }
    fn charge(_: On<Add, Links<Owes>>, me: Entity, mut debts: LinkedMut<Owes>) {
        debts.targets_mut(me).for_each(|(_, owes)| owes.0 += 1);
    }
    world! {
        struct Realm {
            components: [Health, Shield, Held<Entity>],
            links: [Owes, Serves],
            resources: [Lord = Lord(Entity::PLACEHOLDER)],
            observers: [enlist, charge],
        }
    }

    let [mut east, mut west] = [Realm::new(), Realm::new()];
    let knight = east.spawn((Health(20), Shield));
    east.insert(knight, Held(knight)).unwrap();
    east.link(knight, knight, Owes(0)).unwrap();
    west.resource_mut::<Lord>().0 = west.spawn(());
    for knight in [west.copy_from(&east, [knight]), west.move_from(&mut east, [knight])]
        .map(|new| new.unwrap()[&knight])
    {
        let (health, held) =
            (west.get::<Health>(knight).unwrap(), west.get::<Held<Entity>>(knight).unwrap());
        assert_eq!(
            (health.0, held.0, west.unlink::<Owes>(knight, knight).unwrap().0),
            (30, knight, 1)
        );
        assert!(west.linked::<Serves>().contains(knight, west.resource::<Lord>().0));
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_runaway_chain_is_named_and_leaves_the_world_usable() {
    let mut game = Game::new();
    assert_eq!(game.trigger(Echo(100_000)).0, 100_000);
    let message = panic_message(|| game.trigger(Echo(u32::MAX)).0);
    assert!(message.contains("2000000 times in a row, and lately `echo`"), "{message}");
    game.spawn(Shield);
    assert_eq!(log(&mut game), ["shield"]);
}
