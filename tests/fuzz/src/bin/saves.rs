//! Loads any bytes as a save. A refusal changes nothing, and anything else gives a working world.

#![no_main]

#[expect(dead_code, reason = "only the types are needed")]
#[path = "../../../tests/save/game.rs"]
mod game;
#[expect(dead_code, reason = "only the types are needed")]
#[path = "../../../tests/save/museum.rs"]
mod museum;

use std::collections::BTreeSet;

use ecs::Capacity;
use ecs::data::{EntityUuid, Uuid};
use ecs::prelude::*;
use ecs::save::{Format, Load, LoadError, LoadErrorKind, Loaded, Save};
use serde::{Deserialize, Serialize};

use game::{Bag, Follows, Frozen, Leader, Position, Team, Turn};
use museum::{Armour, Collections, Curator, Order, Pebble, Scalars, Weather};

/// Takes the place of the fixtures' `Health`, so that loads run hooks and supply requirements.
#[derive(Component, Data, Serialize, Deserialize)]
#[component(hooks, track, requires(Sprite))]
struct Health(u32);

#[derive(Component, Default)]
struct Sprite;

/// The entities that have `Health`.
#[derive(Default, Clone, Debug, PartialEq)]
struct Census(BTreeSet<Entity>);

impl Hooks for Health {
    type Param<'w> = ResMut<'w, Census>;

    fn on_insert(&self, entity: Entity, census: &mut Self::Param<'_>) {
        assert!(census.0.insert(entity));
    }

    fn on_remove(&self, entity: Entity, census: &mut Self::Param<'_>) {
        assert!(census.0.remove(&entity));
    }
}

world! {
    struct Target {
        components: [
            Position, Health, Sprite, Bag, Team, Follows, ChildOf, Frozen, EntityUuid, Scalars,
            Collections, Order, Armour, Pebble, Name,
        ],
        resources: [Census, #[data] Turn, #[data] Weather, #[data] Option<Leader>, #[data] Option<Curator>],
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let bytes = with_envelope_mended(input);
    let load = Load::bytes(&bytes).skip_unknown();
    let format = [Format::Postcard, Format::Json, Format::Ron][input.len() % 3];

    if let Err(error) = attempt(Target::new, format, |world| load.replace(world)) {
        assert!(!matches!(
            error.kind(),
            LoadErrorKind::WorldFull | LoadErrorKind::KnownUuid { .. }
        ));
        return;
    }
    let small = || Target::with_fixed_capacity(Capacity::new(70));
    let outcome = match input.len() / 3 % 4 {
        0 => attempt(Target::new, format, |world| load.merge(world)),
        1 => attempt(Target::new, format, |world| {
            load.allow_known_uuids().resources(true).merge(world)
        }),
        2 => attempt(small, format, |world| load.allow_known_uuids().merge(world)),
        _ => attempt(small, format, |world| load.replace(world)),
    };
    // Only the state of a world can refuse a save that another world took.
    if let Err(error) = outcome {
        assert!(matches!(error.kind(), LoadErrorKind::WorldFull | LoadErrorKind::KnownUuid { .. }));
    }
});

/// Makes the length and the checksum of a binary save right, which a fuzzer cannot do.
fn with_envelope_mended(input: &[u8]) -> Vec<u8> {
    let mut bytes = input.to_vec();
    if bytes.starts_with(b"\x89ECS") && bytes.len() >= 24 {
        let end = bytes.len() - 4;
        bytes[12..20].copy_from_slice(&(end as u64 - 20).to_le_bytes());
        let checksum = crc32fast::hash(&bytes[..end]);
        bytes[end..].copy_from_slice(&checksum.to_le_bytes());
    }
    bytes
}

/// Loads into a world that has residents, and checks what becomes of it.
fn attempt(
    new: fn() -> Target,
    format: Format,
    load: impl FnOnce(&mut Target) -> Result<Loaded, LoadError>,
) -> Result<(), LoadError> {
    let mut world = new();
    // The fixtures refer to this UUID.
    let chief = world.spawn((Health(1), EntityUuid(Uuid::from_u128(0xc_41ef << 100 | 7))));
    world.spawn((Team(1), ChildOf(chief)));
    let state = |world: &Target| {
        (
            save(world, Format::Postcard),
            world.has::<Sprite>(chief),
            world.resource::<Census>().clone(),
        )
    };
    let before = state(&world);
    let outcome = load(&mut world);
    match &outcome {
        Ok(loaded) => {
            assert!(loaded.entities().all(|(_, entity)| world.contains(entity)));
            exercise(&mut world, new(), format);
        }
        Err(error) => assert_eq!(state(&world), before, "{error}"),
    }
    outcome.map(drop)
}

/// Saves and loads the world, and makes the same edits to both copies. The copy has the same capacity,
/// which decides whether the last block has room.
fn exercise(world: &mut Target, mut copy: Target, format: Format) {
    check(world);
    let bytes = save(world, format);
    Load::bytes(&bytes).replace(&mut copy).unwrap();
    assert_eq!(save(&copy, format), bytes);

    for entity in everyone(world).into_iter().step_by(3) {
        assert_eq!(world.despawn(entity), copy.despawn(entity));
    }
    for team in 0..3 {
        if let Ok(entity) = world.try_spawn((Health(0), Team(team))) {
            assert!(world.get::<Team>(entity) == Some(&Team(team)) && !world.has::<Bag>(entity));
        }
    }
    (0..5).for_each(|_| world.pack_step());
    check(world);
    Load::bytes(&save(world, Format::Postcard)).replace(&mut copy).unwrap();
    assert_eq!(everyone(&copy), everyone(world));
    world.pack();
    check(world);
    world.clear();
    assert!(everyone(world).is_empty() && world.resource::<Census>().0.is_empty());
}

/// Queries, indices, relations and hooks agree about the world.
fn check(world: &Target) {
    let entities = everyone(world);
    assert_eq!(entities.len(), world.len());
    let healthy =
        world.query_filtered_ref::<Entity, (With<Health>, With<Sprite>, IncludeDisabled)>();
    assert_eq!(healthy.iter().collect::<BTreeSet<_>>(), world.resource::<Census>().0);
    for entity in entities {
        if let Some(team) = world.get::<Team>(entity) {
            assert!(world.lookup(team).any(|member| member == entity));
        }
        if let Some(&Follows(leader)) = world.get(entity) {
            assert!(world.related::<Follows>(leader).any(|follower| follower == entity));
        }
        if let Some(&ChildOf(parent)) = world.get(entity) {
            assert!(world.related::<ChildOf>(parent).any(|child| child == entity));
        }
    }
}

fn everyone(world: &Target) -> Vec<Entity> {
    world.query_filtered_ref::<Entity, IncludeDisabled>().iter().collect()
}

fn save(world: &Target, format: Format) -> Vec<u8> {
    Save::of(world).to_vec(format).unwrap()
}
