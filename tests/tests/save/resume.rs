//! A loaded world is the same world.

use ecs::Capacity;
use ecs::prelude::*;
use ecs::save::{Format, Load, LoadErrorKind, Save};
use proptest::prelude::*;
use proptest::sample::Index;
use serde::{Deserialize, Serialize};

use crate::game::*;
use crate::{FORMATS, save};

#[derive(Clone, Debug)]
enum Step {
    Spawn { kind: u8, count: u8 },
    Despawn { first: Index, count: u8 },
    Edit(Index, u8),
    Link(Index, Index, bool),
    Toggle(Index),
    Lead(Index),
    Frame,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
        3 => (0..4_u8, 1..90_u8).prop_map(|(kind, count)| Step::Spawn { kind, count }),
        3 => (any::<Index>(), 1..70_u8).prop_map(|(first, count)| Step::Despawn { first, count }),
        3 => any::<(Index, u8)>().prop_map(|(entity, how)| Step::Edit(entity, how)),
        4 => any::<(Index, Index, bool)>().prop_map(|(a, b, is_child)| Step::Link(a, b, is_child)),
        1 => any::<Index>().prop_map(Step::Toggle),
        1 => any::<Index>().prop_map(Step::Lead),
        1 => Just(Step::Frame),
    ];
    prop::collection::vec(step, 0..30)
}

/// Its result depends on the order of iteration, and it spawns through commands.
fn age(
    mut all: Query<(Entity, &mut Health), Without<Frozen>>,
    mut turn: ResMut<Turn>,
    mut commands: Commands<Game>,
) {
    for (entity, health) in &mut all {
        turn.0 = turn.0.wrapping_mul(31).wrapping_add(entity.to_bits());
        health.0 += 1;
        if turn.0.is_multiple_of(11) && commands.try_spawn(bag([entity])).is_ok() {
            commands.despawn(entity);
        }
    }
}

schedule! { struct Frame for Game { age } }

fn play(game: &mut Game, steps: &[Step]) {
    for step in steps {
        let all = everyone(game);
        match *step {
            Step::Spawn { kind, count } => {
                for n in 0..count {
                    let position = (kind < 2).then(|| Position { x: f32::from(n) / 3.0, y: -0.0 });
                    let health = (kind % 2 == 0).then(|| (Health(n.into()), Team(n % 4)));
                    let _ = game.try_spawn((position, health, (kind == 3).then_some(Sparkle)));
                }
            }
            Step::Frame => Frame::new().run(game),
            _ if all.is_empty() => {}
            Step::Despawn { first, count } => {
                for &entity in all[first.index(all.len())..].iter().take(count.into()) {
                    let _ = game.despawn(entity);
                }
            }
            Step::Edit(entity, how) => {
                let entity = *entity.get(&all);
                match how % 5 {
                    0 => game.insert(entity, Frozen).unwrap(),
                    1 => game.insert(entity, Team(how % 4)).unwrap(),
                    2 => game.insert(entity, bag(all.iter().copied().step_by(40))).unwrap(),
                    3 => drop(game.remove::<Health>(entity)),
                    _ => drop(game.remove::<Follows>(entity)),
                }
            }
            Step::Link(source, target, is_child) => {
                // Few targets, so that they have several sources.
                let (source, target) = (*source.get(&all), *target.get(&all[..all.len().min(3)]));
                let _ = game.insert(source, (is_child.then_some(ChildOf(target)), Follows(target)));
            }
            Step::Toggle(entity) => match *entity.get(&all) {
                entity if game.is_disabled(entity) => game.enable(entity).unwrap(),
                entity => game.disable(entity).unwrap(),
            },
            Step::Lead(entity) => *game.resource_mut() = Some(Leader(*entity.get(&all))),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn saving_loading_and_continuing_equals_an_uninterrupted_run(
        (before, unrelated, after) in (steps(), steps(), steps()),
        format in prop::sample::select(&FORMATS[..]),
        capacity in prop::option::weighted(0.3, 1..300_usize),
    ) {
        let new = || capacity.map_or_else(Game::new, |n| Game::with_fixed_capacity(Capacity::new(n)));
        let (mut original, mut resumed) = (new(), new());
        play(&mut original, &before);
        play(&mut resumed, &unrelated);

        let bytes = save(&original, format);
        prop_assert_eq!(&save(&original, format), &bytes);
        Load::bytes(&bytes).replace(&mut resumed).unwrap();
        prop_assert_eq!(describe(&resumed), describe(&original));
        prop_assert_eq!(save(&resumed, format), bytes);

        play(&mut original, &after);
        play(&mut resumed, &after);
        prop_assert_eq!(describe(&resumed), describe(&original));
        prop_assert_eq!(save(&resumed, format), save(&original, format));
    }

    #[test]
    fn merging_makes_a_copy_that_refers_only_to_itself(
        (saved, present) in (steps(), steps()),
        format in prop::sample::select(&FORMATS[..]),
    ) {
        let (mut source, mut target) = (Game::new(), Game::new());
        play(&mut source, &saved);
        play(&mut target, &present);
        let residents = everyone(&target);
        let residents_alone = |game: &Game| Save::of(game).only(residents.clone()).to_vec(format).unwrap();
        let before = residents_alone(&target);

        let loaded = Load::bytes(&save(&source, format)).merge(&mut target).unwrap();
        prop_assert_eq!(residents_alone(&target), before);
        prop_assert_eq!(target.len(), residents.len() + source.len());
        let copy = |entity| loaded.get(entity).unwrap_or(Entity::PLACEHOLDER);
        for old in everyone(&source) {
            let new = copy(old);
            prop_assert_eq!(target.get::<Health>(new), source.get::<Health>(old));
            prop_assert_eq!(target.is_disabled(new), source.is_disabled(old));
            prop_assert!(target.related::<Follows>(new).eq(source.related::<Follows>(old).map(copy)));
            let items = source.get::<Bag>(old).map(|old| bag(old.items.iter().copied().map(copy)));
            prop_assert_eq!(target.get::<Bag>(new), items.as_ref());
        }
    }
}

#[test]
fn a_fixed_capacity_world_takes_only_what_fits() {
    let village = village();
    let last = everyone(&village).last().unwrap().index() as usize;
    let bytes = save(&village, Format::Postcard);

    let mut small = Game::with_fixed_capacity(Capacity::new(last));
    small.spawn(Health(9));
    let before = describe(&small);
    let error = Load::bytes(&bytes).replace(&mut small).unwrap_err();
    assert!(matches!(error.kind(), LoadErrorKind::WorldFull));
    assert_eq!(describe(&small), before);

    let mut exact = Game::with_fixed_capacity(Capacity::new(last + 1));
    Load::bytes(&bytes).replace(&mut exact).unwrap();
    assert_eq!(describe(&exact), describe(&village));
    while exact.try_spawn(Frozen).is_ok() {}
    assert_eq!(exact.len(), last + 1);

    let mut grown = Game::new();
    Load::bytes(&save(&exact, Format::Postcard)).replace(&mut grown).unwrap();
    assert_eq!(grown.spawn(Position { x: 0.0, y: 0.0 }).index() as usize, last + 1);
}

#[test]
fn a_retired_slot_stays_retired() {
    let text =
        br#"{"format": "ecs-save", "version": 1, "entities": ["0v4294967295"], "kinds": ["0"]}"#;
    let mut game = Game::new();
    Load::bytes(text).replace(&mut game).unwrap();
    game.clear();
    for format in FORMATS {
        let mut loaded = Game::new();
        Load::bytes(&save(&game, format)).replace(&mut loaded).unwrap();
        assert_eq!(loaded.spawn(()).index(), 1);
    }
}

#[test]
fn an_id_that_is_only_reserved_is_saved_as_stale() {
    let mut game = Game::new();
    let (send, receive) = std::sync::mpsc::channel();
    let mut reserved = None;
    game.run(|mut commands: Commands<Game>| {
        let send = send.clone();
        commands.queue(move |game: &mut Game| send.send(save(game, Format::Json)).unwrap());
        reserved = Some(commands.spawn(Frozen));
    });
    let mut loaded = Game::new();
    Load::bytes(&receive.recv().unwrap()).replace(&mut loaded).unwrap();
    assert!(loaded.is_empty());
    assert_eq!(loaded.spawn(Frozen).to_bits(), reserved.unwrap().to_bits() + (1 << 32));
}

#[test]
fn snapshots_notice_a_load() {
    #[derive(Component, Data, Rollback, Serialize, Deserialize)]
    struct Score(u32);
    world! { #[rollback] struct Match { components: [Score] } }
    schedule! { #[rollback] struct Idle for Match {} }

    let (mut saved, mut game, mut idle) = (Match::new(), Match::new(), Idle::new());
    saved.spawn_batch((0..300).map(Score));
    saved.clear();
    saved.spawn_batch((0..200).map(Score));
    let bytes = save(&saved, Format::Postcard);

    game.spawn(Score(7));
    let (before, mut snapshots) =
        (save(&game, Format::Postcard), [Snapshot::new(), Snapshot::new()]);
    game.snapshot(&idle, &mut snapshots[0]).unwrap();
    game.snapshot(&idle, &mut snapshots[1]).unwrap();
    Load::bytes(&bytes).replace(&mut game).unwrap();
    game.snapshot(&idle, &mut snapshots[1]).unwrap();
    for (snapshot, expected) in snapshots.iter().zip([before, bytes]) {
        game.restore(&mut idle, snapshot).unwrap();
        assert_eq!(save(&game, Format::Postcard), expected);
    }
}

#[test]
fn a_block_that_a_capacity_cut_short_has_room_in_a_growing_world() {
    world! { struct Plain {} }

    let mut full = Plain::with_fixed_capacity(ecs::Capacity::new(70));
    full.spawn_batch([(); 70]);
    let mut growing = Plain::new();
    Load::bytes(&Save::of(&full).to_vec(Format::Postcard).unwrap()).replace(&mut growing).unwrap();
    assert_eq!((growing.spawn(()).index(), growing.len()), (70, 71));
}
