//! Random play in foul weather. `ECS_NET_SEEDS` sets how many games.

use std::collections::{BTreeMap, BTreeSet};

use ecs::data::EntityFields;
use ecs::prelude::*;
use ecs::relation::Links;
use ecs::save::{Format, Load as LoadSave, Save};
use ecs_net::{ClientId, Owner, Priority, Replicated, Zone};
use fastrand::Rng;

use crate::game::*;
use crate::network::{Network, Weather};

type Game = Network<Host, Guest, Net>;

fn everyone(world: &Host) -> Vec<Entity> {
    world.query_filtered_ref::<Entity, IncludeDisabled>().iter().collect()
}

/// Makes one random edit.
pub fn edit(world: &mut Host, rng: &mut Rng, now: u32) {
    let mortals = Vec::from_iter(
        world.query_filtered_ref::<Entity, (Without<Twin>, IncludeDisabled)>().iter(),
    );
    // A few get much attention, so that edits meet.
    let pick = |rng: &mut Rng| {
        let among = if rng.bool() { mortals.len().min(8) } else { mortals.len() };
        rng.choice(&mortals[..among]).copied().unwrap_or(Entity::PLACEHOLDER)
    };
    let (it, other) = (pick(rng), pick(rng));
    let position = Position { x: rng.i16(..).into(), y: f32::from(rng.i8(..)) / 4.0 };
    match rng.u8(..36) {
        0..=3 => {
            _ = world.spawn((Replicated, position, Weight(rng.u32(..300)), Tick(now), Tock(now)))
        }
        4 => {
            _ = world.spawn((
                Replicated,
                Zone(rng.u32(..3)),
                Name::new("x".repeat(rng.usize(..2000))),
            ))
        }
        5 => _ = world.spawn((Replicated, ChildOf(other))),
        6 | 7 => _ = world.despawn(it),
        8..=11 => _ = world.insert(it, (Tick(now), Tock(now))),
        12 => _ = world.insert(it, position),
        13 => _ = world.insert(it, (Weight(rng.u32(..300)), Burning)),
        14 => _ = world.take::<(Option<Weight>, Option<Burning>, Option<Bag>)>(it),
        15 => {
            _ = world.insert(
                it,
                Bag {
                    items: vec![(other, rng.u8(..)); rng.usize(..9)],
                    notes: [("foe".into(), Some(it))].into(),
                },
            )
        }
        16 => {
            _ = world.insert(
                it,
                if rng.bool() { Mood::Calm } else { Mood::Angry { at: other, level: rng.u64(..) } },
            )
        }
        17 | 18 => _ = world.insert(it, ChildOf(other)),
        19 => _ = world.remove::<ChildOf>(it),
        20 | 21 => _ = world.insert(it, Courts(other)),
        22 | 23 => _ = world.link(it, other, Owes(rng.u16(..))),
        24 => _ = world.unlink::<Owes>(it, other),
        25 => _ = if rng.bool() { world.disable(it) } else { world.enable(it) },
        26 | 27 => _ = world.insert(it, Zone(rng.u32(..3))),
        28 => _ = world.take::<(Option<Zone>, Option<Owner>)>(it),
        29 => {
            _ = world.insert(it, (Owner(ClientId(rng.u64(1..5))), Secret(rng.u64(..).to_string())))
        }
        30 => _ = world.remove::<Replicated>(it),
        31 | 32 => _ = world.insert(it, Replicated),
        33 => _ = world.insert(it, Priority(rng.u8(..))),
        34 => world.resource_mut::<Leader>().0 = Some(it),
        _ => {
            let first = world.spawn(Replicated);
            let second = world.spawn((Replicated, Twin(first), Name::new("y".repeat(900))));
            world.insert(first, Twin(second)).unwrap();
        }
    }
}

/// What must hold on a client after every tick.
fn check_moment(game: &Game, id: u64, latest: &mut BTreeMap<(u64, Entity), u32>) {
    let world = &game.players[&id].world;
    for (tick, tock) in
        world.query_filtered_ref::<(Option<&Tick>, Option<&Tock>), IncludeDisabled>().iter()
    {
        assert_eq!(tick.map(|it| it.0), tock.map(|it| it.0), "a part of a tick");
    }
    for (entity, twin) in world.query_ref::<(Entity, &Twin)>().iter() {
        assert_eq!(world.get(twin.0), Some(&Twin(entity)), "a link to nothing");
    }
    let weights = world.query_filtered_ref::<&Weight, IncludeDisabled>();
    assert_eq!(world.resource::<Load>().0, weights.iter().map(|it| u64::from(it.0)).sum::<u64>());
    for remote in everyone(&game.world) {
        if let Some(tick) = game.get::<Tick>(id, remote) {
            assert!(latest.insert((id, remote), tick.0) <= Some(tick.0), "back in time");
        }
    }
}

/// The client has exactly its view of the server.
fn check_agreement(game: &Game, id: u64, zones: &[u32], revealed: &BTreeSet<(u64, Entity)>) {
    let (host, guest) = (&game.world, &game.players[&id].world);
    let owns = |entity| host.get(entity) == Some(&Owner(ClientId(id)));
    let is_near = |entity| host.get::<Zone>(entity).is_none_or(|zone| zones.contains(&zone.0));
    let mut seen = everyone(host);
    seen.retain(|&it| {
        host.has::<Replicated>(it) && (owns(it) || is_near(it) || revealed.contains(&(id, it)))
    });
    assert_eq!(guest.len(), seen.len());

    let local = |remote| game.local(id, remote).filter(|_| seen.contains(&remote));
    let theirs = |mut value: Box<dyn Fields>| {
        value.map_entities(&mut |remote| local(remote).unwrap_or(Entity::PLACEHOLDER));
        format!("{value:?}")
    };
    let ours = |mut value: Box<dyn Fields>| {
        value.map_entities(&mut |local| {
            if guest.contains(local) { local } else { Entity::PLACEHOLDER }
        });
        format!("{value:?}")
    };
    assert_eq!(
        ours(Box::new(guest.resource::<Leader>().clone())),
        theirs(Box::new(host.resource::<Leader>().clone()))
    );
    for &remote in &seen {
        let it = local(remote).unwrap();
        macro_rules! compare {
            ($($type:ty),+) => {$(assert_eq!(ours(Box::new(guest.get::<$type>(it).cloned())), theirs(Box::new(host.get::<$type>(remote).cloned())));)+};
        }
        compare!(Weight, Bag, Mood, Burning, Tick, Twin, Name);
        assert_eq!(guest.is_disabled(it), host.is_disabled(remote));
        assert_eq!(
            ecs::data::with_component(guest, it, Position::clone),
            ecs::data::with_component(host, remote, Position::clone)
        );
        assert_eq!(guest.get::<Secret>(it), host.get(remote).filter(|_| owns(remote)));
        assert_eq!(guest.get::<Owner>(it), host.get(remote).filter(|_| owns(remote)));
        assert_eq!(
            guest.get::<ChildOf>(it).map(|it| it.0),
            host.get::<ChildOf>(remote).and_then(|it| local(it.0))
        );
        assert_eq!(
            guest.get::<Courts>(it).map(|it| it.0),
            host.get::<Courts>(remote).and_then(|it| local(it.0))
        );
        let debts = host.get::<Links<Owes>>(remote).into_iter().flat_map(Links::iter);
        let debts = Vec::from_iter(debts.filter_map(|(target, owes)| Some((local(target)?, owes))));
        assert_eq!(
            guest.get::<Links<Owes>>(it).map(|it| Vec::from_iter(it.iter())),
            (!debts.is_empty()).then_some(debts)
        );
    }
}

trait Fields: EntityFields + std::fmt::Debug {}

impl<T: EntityFields + std::fmt::Debug> Fields for T {}

fn play(seed: u64) {
    let (mut game, mut rng) = (Game::new(3), Rng::with_seed(seed));
    let (mut zones, mut revealed, mut latest) =
        (BTreeMap::<u64, Vec<u32>>::new(), BTreeSet::new(), BTreeMap::new());
    (game.weather, game.rng) = (Weather::FOUL, rng.fork());
    let tick = |game: &mut Game, edits, rng: &mut Rng| {
        let now = game.now;
        let simulate = |world: &mut Host| {
            (0..edits).for_each(|_| edit(world, rng, now));
            world.pack_step();
        };
        game.tick(simulate, |id, it| match id % 2 {
            0 => it.client.tick(&mut it.world, Steer::default).unwrap(),
            _ => it.client.tick_predicted(&mut it.world, Steer::default, |_| {}).unwrap(),
        });
    };
    for _ in 0..3 {
        for _ in 0..100 {
            let id = rng.u64(1..5);
            match rng.u8(..60) {
                0 => {
                    game.server.disconnect(ClientId(id), "it has left");
                    let left = game.players.remove(&id).map(|mut it| {
                        it.client.leave(&mut it.world);
                        assert!(it.world.is_empty());
                        it.world
                    });
                    game.server.flush(|_, _, _| {});
                    zones.remove(&id);
                    revealed.retain(|&(client, _)| client != id);
                    latest.retain(|&(client, _), _| client != id);
                    if left.is_none() || rng.bool() {
                        game.join(id, left.unwrap_or_default());
                    }
                }
                1..=6 if game.players.contains_key(&id) => {
                    zones.insert(id, (0..3).filter(|_| rng.bool()).collect());
                    game.server.set_zones(ClientId(id), zones[&id].iter().copied().map(Zone));
                }
                7..=12 if game.players.contains_key(&id) => {
                    let (entity, shows) = (
                        rng.choice(everyone(&game.world)).unwrap_or(Entity::PLACEHOLDER),
                        rng.bool(),
                    );
                    game.server.set_revealed(ClientId(id), entity, shows);
                    _ = if shows {
                        revealed.insert((id, entity))
                    } else {
                        revealed.remove(&(id, entity))
                    };
                }
                13 | 14 => {
                    game.server.set_budget(ClientId(id), [900, 3000, 20_000][rng.usize(..3)])
                }
                15 => game.world.pack(),
                16 => {
                    let saved = Save::of(&game.world).to_vec(Format::Postcard).unwrap();
                    LoadSave::bytes(&saved).replace(&mut game.world).unwrap();
                }
                17 => {
                    let mut before = Snapshot::new();
                    game.world.snapshot(&(), &mut before).unwrap();
                    (0..9).for_each(|_| edit(&mut game.world, &mut rng, game.now));
                    game.world.restore(&mut (), &before).unwrap();
                }
                _ => {}
            }
            tick(&mut game, rng.u8(..12), &mut rng);
            game.players.keys().for_each(|&id| check_moment(&game, id, &mut latest));
        }
        game.players.keys().for_each(|&id| game.server.set_budget(ClientId(id), 20_000));
        (0..90).for_each(|_| tick(&mut game, 0, &mut rng));
        for &id in game.players.keys() {
            check_agreement(&game, id, zones.get(&id).map_or(&[], |zones| zones), &revealed);
        }
    }
}

#[test]
fn every_client_ends_with_its_view_of_the_server() {
    let seeds = std::env::var("ECS_NET_SEEDS").map_or(12, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        play(seed);
    }
}
