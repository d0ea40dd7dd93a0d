//! A client's own entities run ahead, and the others glide behind.

use ecs::prelude::*;
use ecs_net::{ClientId, Inputs, Networking, Owner, Replicated, protocol};
use serde::{Deserialize, Serialize};

use crate::network::{Network, Weather};

#[derive(Component, Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
struct Place(f32);

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
struct Ammo(u8);

#[derive(Component, Data, Serialize, Deserialize)]
struct Shot;

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
struct Target(u32);

#[derive(Component, Data, Serialize, Deserialize)]
struct Aim(Entity);

#[derive(Data, Serialize, Deserialize, Default)]
struct Score(u32);

#[derive(Data, Serialize, Deserialize, Default, Clone, Copy)]
struct Keys {
    walks: bool,
    fires: bool,
}

#[derive(Data, Serialize, Deserialize)]
struct Bang;

fn lerp(from: &Place, to: &Place, fraction: f32) -> Place {
    Place(from.0 + (to.0 - from.0) * fraction)
}

protocol! {
    struct Net {
        components: [#[quantise(0.5)] #[interpolate(lerp)] Place, #[owner] Ammo, Shot, Target, Aim],
        resources: [Score],
        client_events: [Bang],
        input: Keys,
    }
}

world! {
    struct Game {
        components: [Place, Ammo, Shot, Target, Aim],
        resources: [Score, Inputs<Keys>],
        events: [Bang, ecs_net::FromClient<Bang>],
        groups: [Networking],
    }
}

fn walk(place: &mut Place, owner: &Owner, _: With<Ammo>, inputs: Res<Inputs<Keys>>) {
    place.0 += inputs.get(owner.0).map_or(0.0, |keys| if keys.walks { 0.3 } else { 0.0 });
}

fn fire(
    (place, owner, ammo): (&Place, &Owner, &mut Ammo),
    inputs: Res<Inputs<Keys>>,
    mut bangs: EventWriter<Bang>,
    mut commands: Commands<Game>,
) {
    if ammo.0 > 0 && inputs.get(owner.0).is_some_and(|keys| keys.fires) {
        ammo.0 -= 1;
        bangs.send(Bang);
        commands.spawn((Shot, *place, inputs.spawned(owner.0, 0)));
    }
}

fn fly(
    (it, place, owner): (Entity, &mut Place, &Owner),
    _: With<Shot>,
    inputs: Res<Inputs<Keys>>,
    mut commands: Commands<Game>,
) {
    place.0 += inputs.get(owner.0).map_or(0.0, |_| 1.0);
    if place.0 > 40.0 {
        commands.despawn(it);
    }
}

schedule! { struct Step for Game { walk, fly, fire } }

type Match = Network<Game, Game, Net>;

/// Two players at a delay of three ticks each way, and the first one's hero.
fn start(weather: Weather) -> (Match, Entity) {
    let mut game = Match::new(2);
    game.weather = Weather { delay: 3, ..weather };
    let hero = game.world.spawn((Replicated, Owner(ClientId(1)), Place(0.0), Ammo(9)));
    play(&mut game, 40, Keys::default());
    (game, hero)
}

fn play(game: &mut Match, ticks: u32, keys: Keys) {
    let step = |world: &mut Game| Step::new().run(world);
    (0..ticks).for_each(|_| {
        game.tick(step, |_, it| it.client.tick_predicted(&mut it.world, || keys, step).unwrap())
    });
}

fn shots(game: &Match) -> Vec<Entity> {
    game.players[&1].world.query_filtered_ref::<Entity, With<Shot>>().iter().collect()
}

const WALK: Keys = Keys { walks: true, fires: false };
const FIRE: Keys = Keys { walks: false, fires: true };

#[test]
fn an_input_shows_at_once_and_a_right_prediction_is_never_corrected() {
    for weather in [Weather::CALM, Weather::FOUL] {
        let (mut game, hero) = start(weather);
        let corrections = game.players[&1].client.corrections();
        play(&mut game, 1, WALK);
        assert_eq!(
            (game.get(1, hero), game.world.get(hero)),
            (Some(&Place(0.3)), Some(&Place(0.0)))
        );
        play(&mut game, 1, FIRE);
        let shot = shots(&game);
        for _ in 0..25 {
            play(&mut game, 1, WALK);
            assert_eq!(shots(&game), shot, "the server's shot is the one that was spawned ahead");
        }
        assert_eq!(
            game.local(1, game.world.query_filtered_ref::<Entity, With<Shot>>().single().unwrap()),
            Some(shot[0])
        );
        play(&mut game, 60, Keys::default());
        assert_eq!((game.get::<Place>(1, hero), shots(&game)), (game.world.get(hero), vec![]));
        assert_eq!(game.players[&1].client.corrections(), corrections);
    }
}

#[test]
fn a_wrong_prediction_is_set_back_and_replayed() {
    let (mut game, hero) = start(Weather::CALM);
    game.world.insert(hero, (Ammo(0), Place(10.0))).unwrap();
    play(&mut game, 1, FIRE);
    assert_eq!((shots(&game).len(), game.get(1, hero)), (1, Some(&Ammo(8))));
    play(&mut game, 4, WALK);
    assert_eq!((shots(&game).len(), game.get(1, hero)), (0, Some(&Ammo(0))));
    assert!((game.get::<Place>(1, hero).unwrap().0 - 11.2).abs() < 1e-4, "all four steps count");
}

#[test]
fn a_replay_sends_no_event_again_and_doubles_no_spawn() {
    let (mut game, hero) = start(Weather::CALM);
    game.world.insert(hero, Place(1.0)).unwrap();
    play(&mut game, 1, FIRE);
    play(&mut game, 12, Keys::default());
    assert_eq!(
        (shots(&game).len(), game.world.events::<ecs_net::FromClient<Bang>>().len()),
        (1, 1)
    );
}

#[test]
fn what_a_prediction_does_to_others_is_undone() {
    let (mut game, _) = start(Weather::CALM);
    let [hurt, slain] = [5, 1].map(|health| game.world.spawn((Replicated, Target(health))));
    play(&mut game, 9, Keys::default());
    let rampage = |world: &mut Game| {
        world.resource_mut::<Score>().0 += 1;
        world.run(|it: Entity, target: &mut Target, mut commands: Commands<Game>| {
            target.0 -= 1;
            if target.0 == 0 { commands.despawn(it) } else { commands.insert(it, Shot) }
        });
    };
    game.tick(
        |_| {},
        |_, it| it.client.tick_predicted(&mut it.world, Keys::default, rampage).unwrap(),
    );
    assert_eq!([hurt, slain].map(|it| game.get(1, it)), [Some(&Target(5)), Some(&Target(1))]);
    assert_eq!((game.players[&1].world.resource::<Score>().0, shots(&game)), (0, vec![]));
}

#[test]
fn an_entity_that_is_no_longer_predicted_has_the_servers_values() {
    for loses_it in [false, true] {
        let (mut game, hero) = start(Weather::CALM);
        play(&mut game, 2, WALK);
        if loses_it {
            game.world.remove::<Owner>(hero);
            play(&mut game, 20, WALK);
        } else {
            game.run(20);
        }
        assert_eq!(game.get(1, hero), Some(&Place(0.0)));
    }
}

#[test]
fn others_glide_evenly_through_loss_and_come_to_rest() {
    let mut game = Match::new(1);
    game.weather = Weather { delay: 2, jitter: 1, loss: 0.2, repeats: 0.1 };
    game.player(1).client.set_delay(6);
    let (it, mut places) = (game.world.spawn((Replicated, Place(0.0))), Vec::new());
    for now in 0..260 {
        game.world.get_mut::<Place>(it).unwrap().0 += f32::from(now < 230);
        game.run(1);
        for fraction in [0.0, 0.5] {
            let player = game.player(1);
            player.client.interpolate(&mut player.world, fraction);
            places.push(game.get::<Place>(1, it).map_or(0.0, |place| place.0));
        }
    }
    assert!(places.is_sorted() && places.last() == Some(&230.0));
    assert!(
        places[160..440].windows(2).all(|pair| (pair[1] - pair[0] - 0.5).abs() < 0.1),
        "{places:?}"
    );
}

#[test]
fn an_own_entity_that_waits_for_another_does_not_run_away() {
    let (mut game, hero) = start(Weather::CALM);
    game.server.set_budget(ClientId(1), 100);
    let crowd = Vec::from_iter(game.world.spawn_batch((0..300).map(|_| (Replicated, Target(0)))));
    game.world.insert(hero, Aim(crowd[299])).unwrap();
    for step in 1..=120_u8 {
        play(&mut game, 1, WALK);
        let place = game.get::<Place>(1, hero).unwrap().0;
        assert!((place - 0.3 * f32::from(step)).abs() < 1.0, "{place} after {step} steps");
    }
    assert!(game.get::<Aim>(1, hero).is_some());
}

#[test]
fn own_entities_are_corrected_even_if_they_never_fit_one_tick() {
    let (mut game, hero) = start(Weather::CALM);
    game.server.set_budget(ClientId(1), 300);
    game.world.spawn_batch((0..100).map(|_| (Replicated, Owner(ClientId(1)), Place(0.0), Ammo(0))));
    play(&mut game, 40, WALK);
    game.world.insert(hero, Ammo(3)).unwrap();
    play(&mut game, 80, WALK);
    assert_eq!(game.get(1, hero), Some(&Ammo(3)));
}
