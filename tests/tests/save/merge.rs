//! Parts of worlds, populated worlds, and UUIDs.

use ecs::Capacity;
use ecs::data::{EntityUuid, Uuid};
use ecs::prelude::*;
use ecs::save::{Format, Load, LoadErrorKind, Save, SaveError};

use crate::game::*;
use crate::{FORMATS, save};

fn crowd() -> Game {
    let mut game = Game::new();
    game.spawn_batch((0..300).map(Health));
    game
}

#[test]
fn a_reference_out_of_a_part_stays_dead() {
    let mut game = Game::new();
    let [outsider, friend] = [1, 2].map(|health| game.spawn(Health(health)));
    let hero = game.spawn((bag([outsider, friend]), ChildOf(outsider), Follows(friend)));
    *game.resource_mut() = Some(Leader(outsider));
    for format in FORMATS {
        let bytes = Save::of(&game).only([hero, friend]).only([hero]).to_vec(format).unwrap();
        let (mut merged, mut replaced) = (crowd(), crowd());
        let loads = [
            Load::bytes(&bytes).resources(true).merge(&mut merged),
            Load::bytes(&bytes).replace(&mut replaced),
        ];
        assert_eq!((merged.len(), replaced.len()), (302, 2));
        for (world, loaded) in [merged, replaced].iter().zip(loads.map(Result::unwrap)) {
            let (hero, friend) = (loaded.get(hero).unwrap(), loaded.get(friend).unwrap());
            assert_eq!((loaded.get(outsider), loaded.entities().count()), (None, 2));
            assert_eq!(world.get(hero), Some(&bag([Entity::PLACEHOLDER, friend])));
            assert!(world.related::<Follows>(friend).eq([hero]) && !world.has::<ChildOf>(hero));
            assert_eq!(world.resource::<Option<Leader>>(), &Some(Leader(Entity::PLACEHOLDER)));
        }
    }
}

#[test]
fn a_part_is_as_small_as_its_entities() {
    let mut game = Game::new();
    let last = game.spawn_batch((0..20_000).map(Health)).last().unwrap();
    for format in FORMATS {
        assert!(Save::of(&game).only([last]).to_vec(format).unwrap().len() < 500);
    }
    game.despawn(last).unwrap();
    let error = Save::of(&game).only([last]).to_vec(Format::Json).unwrap_err();
    assert!(matches!(error, SaveError::NoSuchEntity(entity) if entity == last));
}

#[test]
fn types_can_be_left_out() {
    let village = village();
    let bytes = Save::of(&village)
        .without::<Health>()
        .without_resource::<Turn>()
        .to_vec(Format::Ron)
        .unwrap();
    let mut game = Game::new();
    *game.resource_mut() = Turn(5);
    Load::bytes(&bytes).replace(&mut game).unwrap();
    assert_eq!((game.query::<&Health>().count(), game.query::<&Team>().count()), (0, 2));
    assert_eq!((game.resource::<Turn>().0, game.resource::<Option<Leader>>().is_some()), (5, true));

    let mut game = Game::new();
    Load::bytes(&Save::of(&village).without_resources().to_vec(Format::Ron).unwrap())
        .replace(&mut game)
        .unwrap();
    assert!(game.resource::<Option<Leader>>().is_none());
}

#[test]
fn a_merge_that_does_not_fit_changes_nothing() {
    let bytes = save(&crowd(), Format::Postcard);
    let mut game = Game::with_fixed_capacity(Capacity::new(301));
    let [first, _] = [(); 2].map(|()| game.spawn(Frozen));
    let before = save(&game, Format::Json);
    let error = Load::bytes(&bytes).merge(&mut game).unwrap_err();
    assert!(matches!(error.kind(), LoadErrorKind::WorldFull));
    assert_eq!(save(&game, Format::Json), before);

    game.despawn(first).unwrap();
    Load::bytes(&bytes).merge(&mut game).unwrap();
    assert_eq!(game.len(), 301);
}

#[test]
fn uuids_tie_files_together() {
    let id = EntityUuid(Uuid::from_u128(u128::MAX - 1));
    let mut game = Game::new();
    let castle = game.spawn((id, Health(100)));
    let guard = game.spawn((ChildOf(castle), bag([castle])));
    for format in FORMATS {
        let [castles, guards] =
            [castle, guard].map(|e| Save::of(&game).only([e]).to_vec(format).unwrap());
        let mut elsewhere = crowd();
        let stray = Load::bytes(&guards).merge(&mut elsewhere).unwrap().get(guard).unwrap();
        assert_eq!(elsewhere.get(stray), Some(&bag([Entity::PLACEHOLDER])));

        Load::bytes(&castles).merge(&mut elsewhere).unwrap();
        let guard = Load::bytes(&guards).merge(&mut elsewhere).unwrap().get(guard).unwrap();
        let castle = elsewhere.lookup(&id).next().unwrap();
        assert_eq!(elsewhere.get(guard), Some(&bag([castle])));
        assert!(elsewhere.related::<ChildOf>(castle).eq([guard]));
    }
}

#[test]
fn a_known_uuid_is_refused_or_kept() {
    let mut game = Game::new();
    let castle = game.spawn((EntityUuid(Uuid::from_u128(1)), Health(100)));
    let guard = game.spawn(ChildOf(castle));
    let bytes = save(&game, Format::Postcard);
    game.insert(castle, Health(7)).unwrap();

    let before = describe(&game);
    let error = Load::bytes(&bytes).merge(&mut game).unwrap_err();
    assert!(matches!(error.kind(), LoadErrorKind::KnownUuid { present, .. } if *present == castle));
    assert_eq!(describe(&game), before);

    let loaded = Load::bytes(&bytes).allow_known_uuids().merge(&mut game).unwrap();
    assert_eq!(
        (game.len(), loaded.get(castle), game.get(castle)),
        (3, Some(castle), Some(&Health(7)))
    );
    assert!(game.related::<ChildOf>(castle).eq([guard, loaded.get(guard).unwrap()]));
}
