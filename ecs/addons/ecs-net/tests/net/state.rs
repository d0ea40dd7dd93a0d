//! Spawns, values, links and their order.

use ecs::prelude::*;
use ecs_net::{ClientId, Replicated, Zone};

use crate::game::*;
use crate::network::{Network, Weather};

type Game = Network<Host, Guest, Net>;

fn bytes(game: &Game) -> usize {
    game.players[&1].sent.iter().map(Vec::len).sum()
}

#[test]
fn only_what_has_changed_is_sent_and_only_until_it_is_acknowledged() {
    let mut game = Game::new(1);
    let it = game.world.spawn((Replicated, Name::new("a".repeat(320)), Tick(1), Tock(1)));
    game.run(3);
    let idle = bytes(&game);
    assert!(idle < 12, "{idle}");

    game.world.insert(it, (Name::new("a".repeat(319) + "b"), Tock(1))).unwrap();
    game.weather = Weather::DOWN;
    game.run(5);
    assert!((idle + 1..idle + 20).contains(&bytes(&game)), "{}", bytes(&game));
    game.weather = Weather::CALM;
    game.run(2);
    assert_eq!((game.get::<Name>(1, it), bytes(&game)), (game.world.get(it), idle));
}

#[test]
fn a_value_that_changes_back_arrives() {
    let mut game = Game::new(1);
    let it = game.world.spawn((Replicated, Tick(1)));
    game.run(2);
    for value in [2, 1] {
        game.world.insert(it, Tick(value)).unwrap();
        // The server never hears that the client has this.
        game.player(1).client.flush(|_, _| {});
        game.run(1);
        assert_eq!(game.get(1, it), Some(&Tick(value)));
    }
}

#[test]
fn a_change_filter_fires_once_for_a_value_that_is_sent_many_times() {
    let mut game = Game::new(1);
    game.weather = Weather { delay: 5, repeats: 1.0, ..Weather::CALM };
    let (it, mut changes) = (game.world.spawn((Replicated, Tick(0))), 0);
    for tick in 0..60 {
        let before = game.player(1).world.checkpoint();
        game.world.get_mut::<Tick>(it).unwrap().0 = tick / 20;
        game.run(1);
        changes += game.player(1).world.query_filtered::<(), Changed<Tick>>().since(before).count();
    }
    assert_eq!(changes, 3);
}

#[test]
fn a_child_waits_for_its_parent_and_keeps_what_the_client_gave_it() {
    let mut game = Game::new(1);
    game.weather = Weather::FOUL;
    let big = || Name::new("n".repeat(700));
    let families = Vec::from_iter((0..40).map(|_| {
        let [child, first, second] = [(); 3].map(|()| game.world.spawn((Replicated, big())));
        game.world.insert(child, ChildOf(first)).unwrap();
        [child, first, second]
    }));
    for _ in 0..60 {
        game.run(1);
        assert!(families.iter().all(|it| game.local(1, it[0]).is_none() || game.get::<ChildOf>(1, it[0]).is_some()));
    }

    game.weather = Weather::CALM;
    game.run(9);
    let ([child, first, second], local) = (families[0], game.local(1, families[0][0]).unwrap());
    game.player(1).world.insert(local, Sprite).unwrap();
    game.world.insert(child, ChildOf(second)).unwrap();
    game.world.despawn(first).unwrap();
    game.run(1);
    assert_eq!(game.get(1, child), Some(&ChildOf(game.local(1, second).unwrap())));

    game.world.insert(second, Zone(1)).unwrap();
    game.run(1);
    assert_eq!((game.local(1, second), game.get::<ChildOf>(1, child)), (None, None));
    game.server.set_zones(ClientId(1), [Zone(1)]);
    game.run(1);
    assert!(game.get::<ChildOf>(1, child).is_some() && game.get::<Sprite>(1, child).is_some());
}

#[test]
fn a_long_chain_arrives_and_turns_round() {
    let mut game = Game::new(1);
    game.server.set_budget(ClientId(1), 1 << 20);
    let chain = Vec::from_iter(game.world.spawn_batch((0..5000).map(|_| Replicated)));
    for is_forward in [true, false] {
        game.world.remove_where::<ChildOf, ()>();
        for pair in chain.windows(2) {
            let (child, parent) = (pair[usize::from(!is_forward)], pair[usize::from(is_forward)]);
            game.world.insert(child, ChildOf(parent)).unwrap();
        }
        game.run(1);
        let leaf = game.local(1, chain[if is_forward { 0 } else { 4999 }]).unwrap();
        assert_eq!(game.players[&1].world.ancestors::<ChildOf>(leaf).count(), 4999);
    }
}

#[test]
fn a_restore_or_another_world_on_the_server_is_followed() {
    let (mut game, mut before) = (Game::new(1), Snapshot::new());
    let old = game.world.spawn((Replicated, Weight(1)));
    game.world.snapshot(&(), &mut before).unwrap();
    game.world.despawn(old).unwrap();
    game.world.spawn((Replicated, Weight(2)));
    game.run(2);
    game.world.restore(&mut (), &before).unwrap();
    game.run(2);
    assert_eq!((game.get(1, old), game.players[&1].world.len()), (Some(&Weight(1)), 1));

    game.world = Host::new();
    game.run(2);
    assert!(game.players[&1].world.is_empty());
}

#[test]
fn a_full_client_says_so() {
    let mut game = Game::new(0);
    game.join(1, Guest::with_fixed_capacity(ecs::Capacity::new(10)));
    game.world.spawn_batch((0..500).map(|_| Replicated));
    game.tick(
        |_| {},
        |_, it| {
            assert_eq!(
                it.client.tick(&mut it.world, Steer::default),
                Err(ecs_net::Error::WorldFull)
            )
        },
    );
}

#[test]
fn a_value_may_grow_beyond_the_limit_as_its_handles_are_mapped() {
    let mut game = Game::new(1);
    let hidden = game.world.spawn(());
    let bag = Bag { items: vec![(hidden, 0); 9000], notes: [].into() };
    let it = game.world.spawn((Replicated, bag));
    game.run(2);
    assert_eq!(game.get::<Bag>(1, it).unwrap().items, [(Entity::PLACEHOLDER, 0); 9000]);
}

#[test]
fn a_requirement_does_not_bring_back_what_the_server_has_removed() {
    use ecs_net::{Networking, protocol};
    use serde::{Deserialize, Serialize};

    #[derive(Component, Data, Serialize, Deserialize, Default)]
    struct Shield;
    #[derive(Component, Data, Serialize, Deserialize)]
    #[component(requires(Shield))]
    struct Knight(u8);
    #[derive(Component, Data, Serialize, Deserialize)]
    #[component(requires(Shield))]
    struct Rider(f32);
    protocol! { struct Net { components: [Shield, Knight, #[interpolate(|_, to, _| Rider(to.0))] Rider, Tock] } }
    world! { struct Game { components: [Shield, Knight, Rider, Tock], groups: [Networking] } }

    let mut game = Network::<Game, Game, Net>::new(1);
    let it = game.world.spawn((Replicated, Tock(0)));
    let edits: [fn(&mut Game, Entity); 4] = [
        |world, it| {
            world.insert(it, (Knight(0), Rider(0.0))).unwrap();
            world.remove::<Shield>(it);
        },
        |world, it| world.get_mut::<Knight>(it).unwrap().0 += 1,
        |world, it| world.get_mut::<Rider>(it).unwrap().0 += 1.0,
        |world, it| {
            world.get_mut::<Knight>(it).unwrap().0 += 1;
            world.get_mut::<Tock>(it).unwrap().0 += 1;
        },
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        game.run(2);
        edit(&mut game.world, it);
        game.run(9);
        assert!(game.get::<Shield>(1, it).is_none(), "{number}");
    }
}
