//! Counters that are driven up to their limits and across them.

use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use ecs::{Capacity, Error};
use ecs_tests::panic_message;
use ecs_tests::rig::{self, blow_at, burn};

use crate::arenas::Arena;
use crate::arenas::aligned::{Game, P};
use crate::entries::Cast;
use crate::handles::forge;
use crate::kinds::{Dense, Tracked};

/// Loads an empty world whose first `slots` have two generations left.
fn aged(mut game: Game, slots: u32) -> Game {
    let next: Vec<_> = (0..slots).map(|index| forge(index, u32::MAX - 1).to_string()).collect();
    let save = serde_json::json!({
        "format": "ecs-save",
        "version": 1,
        "entities": [],
        "kinds": vec!["0"; slots.div_ceil(64) as usize],
        "next": next,
    });
    Load::bytes(save.to_string().as_bytes()).replace(&mut game).unwrap();
    game
}

/// The ways to take the next slot and give it up again. Each returns the handle that it had.
const LIVES: [fn(&mut Game) -> Entity; 4] = [
    |game| {
        let entity = game.spawn(Game::plain());
        game.despawn(entity).unwrap();
        entity
    },
    |game| {
        let entity = game.spawn_batch([Game::plain()]).next().unwrap();
        game.clear();
        entity
    },
    // The link cascades, and its target is dead.
    |game| game.spawn((Game::plain(), ChildOf(Entity::PLACEHOLDER))),
    |game| {
        let mut entity = Entity::PLACEHOLDER;
        let system = |mut commands: Commands<Game>| {
            entity = commands.spawn(Game::plain());
            burn("system");
        };
        blow_at(0, || game.run(system)).unwrap();
        entity
    },
];

#[test]
fn a_slot_retires_however_its_last_generation_ends() {
    for live in LIVES {
        let mut game = aged(Game::new(), 66);
        let handles: Vec<_> = (0..2 * 66).map(|_| live(&mut game)).collect();
        let mut sorted = handles.clone();
        sorted.sort_unstable();
        let expected =
            (0..66).flat_map(|index| [u32::MAX - 1, u32::MAX].map(|it| forge(index, it)));
        assert!(sorted.into_iter().eq(expected));

        assert_eq!(Cast::spawn(&mut game).anchor, forge(66, 1));
        assert!(handles.iter().all(|&entity| !game.contains(entity)));
        game.assert_sound();
    }
    rig::assert_all_dropped();
}

#[test]
fn a_spawn_whose_slot_has_retired_since_it_was_reserved_is_dropped() {
    let mut game = aged(Game::new(), 1);
    LIVES[0](&mut game);
    game.run(|mut commands: Commands<Game>| {
        // A run that panics cancels every reservation.
        commands.queue(|game| _ = blow_at(0, || game.run(|| burn("system"))));
        assert_eq!(commands.spawn(Game::plain()), forge(0, u32::MAX));
    });
    assert!(game.is_empty());
}

#[test]
fn a_fixed_world_whose_slots_have_all_retired_is_full() {
    for live in LIVES {
        let mut game = aged(Game::with_fixed_capacity(Capacity::new(3)), 3);
        (0..2 * 3).for_each(|_| _ = live(&mut game));
        assert_eq!((game.len(), game.try_spawn(()).unwrap_err().error), (0, Error::EntitiesFull));
    }
}

#[test]
fn retirement_is_saved_and_is_rolled_back() {
    let (mut game, mut snapshot) = (aged(Game::new(), 1), Snapshot::new());
    LIVES[0](&mut game);
    let last = game.spawn(Game::plain());
    game.snapshot(&(), &mut snapshot).unwrap();
    game.despawn(last).unwrap();

    for format in [Format::Json, Format::Ron, Format::Postcard] {
        let mut loaded = Game::new();
        Load::bytes(&Save::of(&game).to_vec(format).unwrap()).replace(&mut loaded).unwrap();
        assert_eq!(loaded.spawn(Game::plain()), forge(1, 1));
    }
    game.restore(&mut (), &snapshot).unwrap();
    assert!(last == forge(0, u32::MAX) && game.has::<Dense<P>>(last));
}

#[test]
fn the_last_slot_can_be_named_and_no_capacity_goes_past_it() {
    let part = |index: u32| {
        let entity = forge(index, u32::MAX);
        format!(r#"{{"format": "ecs-save", "version": 1, "entities": ["{entity}"]}}"#)
    };
    let (mut game, last) = (Game::new(), u32::MAX - 64);
    let loaded = Load::bytes(part(last).as_bytes()).merge(&mut game).unwrap();
    assert_eq!(loaded.get(forge(last, u32::MAX)), Some(forge(0, 1)));
    assert!(!game.contains(Entity::PLACEHOLDER));

    assert_ne!(Capacity::new(last as usize + 1), Capacity::new(0));
    assert!(panic_message(|| Capacity::new(last as usize + 2)).contains("at most"));
}

#[test]
fn every_way_to_spawn_stops_at_the_capacity() {
    let spawns: [fn(&mut Game); 5] = [
        |game| _ = game.spawn(Game::plain()),
        |game| _ = game.spawn(EntityBuilder::new().with(Game::plain())),
        |game| _ = game.spawn_batch(std::iter::repeat_with(Game::plain)),
        |game| game.run(|mut commands: Commands<Game>| _ = commands.spawn(Game::plain())),
        |game| game.run(|mut commands: ParCommands<Game>| commands.spawn(Game::plain())),
    ];
    for slots in [0, 1, 63, 64, 65] {
        for spawn in spawns {
            let mut game = Game::with_fixed_capacity(Capacity::new(slots));
            let message = panic_message(|| (0..=slots).for_each(|_| spawn(&mut game)));
            assert!(message.contains(&format!("capacity of {slots} entities")), "{message}");
            assert_eq!((game.len(), game.query::<&Dense<P>>().count()), (slots, slots));
            game.assert_sound();
        }
    }
    rig::assert_all_dropped();
}

#[test]
fn marks_keep_their_order_across_every_narrower_width_of_tick() {
    for limit in [u64::from(u32::MAX) / 2, u64::from(u32::MAX), u64::MAX / 2] {
        let (mut game, mut snapshot) = (Game::new(), Snapshot::new());
        let all: Vec<_> = game.spawn_batch((0..8).map(|_| Game::plain())).collect();
        ecs::__private::testing::skip_ticks(&mut game, limit - 4);
        let mut ticks = Vec::new();
        for &entity in &all {
            ticks.push(game.checkpoint());
            game.get_mut::<Tracked<P>>(entity).unwrap();
        }
        game.snapshot(&(), &mut snapshot).unwrap();
        game = Game::new();
        game.restore(&mut (), &snapshot).unwrap();
        for (position, tick) in ticks.into_iter().enumerate() {
            let changed = game.query_filtered::<Entity, Changed<Tracked<P>>>().since(tick);
            assert_eq!(Vec::from_iter(changed), all[position..]);
        }
    }
}

/// A vector of zero-sized events is made and sent in constant time, however long it is.
#[test]
#[cfg(target_pointer_width = "64")]
fn event_numbers_cross_32_bits() {
    const FLOOD: usize = u32::MAX as usize - 1;
    #[derive(Default)]
    struct Seen(usize, u64);
    world! { struct Radio { resources: [Seen], events: [#[keep(usize::MAX)] ()] } }
    fn listen(mut events: EventReader<()>, mut seen: ResMut<Seen>) {
        *seen = Seen(events.len(), events.missed());
        events.clear();
    }
    schedule! { struct Frame for Radio { listen } }

    let (mut radio, mut frame) = (Radio::new(), Frame::new());
    let silence = Save::of(&radio).to_vec(Format::Json).unwrap();
    let send = |radio: &mut Radio, count| {
        radio.run(|mut events: EventWriter<()>| events.extend(vec![(); count]));
    };
    for count in [FLOOD, 1, 1, 1, FLOOD] {
        send(&mut radio, count);
        frame.run(&mut radio);
        assert!(matches!(*radio.resource(), Seen(seen, 0) if seen == count));
    }
    // A load drops the events, but the numbers go on.
    send(&mut radio, 2 * FLOOD);
    Load::bytes(&silence).replace(&mut radio).unwrap();
    send(&mut radio, 3);
    frame.run(&mut radio);
    assert!(matches!(*radio.resource(), Seen(3, missed) if missed == 2 * FLOOD as u64));
}
