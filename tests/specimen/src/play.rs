//! Calls the generic code, so that it is instantiated.

use alloc::boxed::Box;
use alloc::string::String;
use core::error::Error;
use core::net::Ipv4Addr;

use ecs::Capacity;
use ecs::prelude::*;
use ecs::state::State;

use crate::{
    Body, BodyRef, CarriedBy, Creature, Fuse, Health, Load, Player, Tile, Weight, Wounded,
};
use crate::{Drill, Frame, Game, Hit, Render, Seed};

/// Plays in a growing world and in one of fixed capacity, and panics if either goes wrong.
pub fn play() -> Result<(), Box<dyn Error>> {
    play_in(Game::new(Seed(4)))?;
    play_in(Game::with_fixed_capacity(Capacity::new(500), Seed(4)))
}

fn play_in(mut game: Game) -> Result<(), Box<dyn Error>> {
    let body = Body { place: 1 << 40, speed: 1 };
    let hero = game.spawn(Creature { body, name: Some(Name::new("hero")) });
    game.insert(hero, Player { address: Ipv4Addr::LOCALHOST, is_local: true })?;
    game.spawn_batch((0..200).map(Health));
    game.spawn(EntityBuilder::new().with(Fuse(2)));
    let sack = game.spawn((Weight(10), CarriedBy { carrier: hero, pocket: 0 }));
    game.send(Hit);

    let (mut frame, mut start) = (Frame::new(), Snapshot::new());
    game.snapshot(&frame, &mut start)?;
    frame.run(&mut game);
    let checksum = game.checksum(&frame);
    game.restore(&mut frame, &start)?;
    frame.run(&mut game);
    assert_eq!(game.checksum(&frame), checksum);

    assert!(game.query::<BodyRef>().slices().all(|bodies| bodies.place == [(1 << 40) + 2]));
    assert_eq!(game.query_filtered::<&Health, With<Wounded>>().count(), 201);
    assert_eq!(game.get::<Health>(hero).map(|health| health.0), Some(5));
    assert!(game.lookup(&Tile(7)).eq([hero]) && game.related::<CarriedBy>(hero).eq([sack]));
    assert!(game.resource::<State<Drill>>().is(&Drill::Dismissed));

    let mut screen = String::new();
    Render::new().run_with(&mut game, &mut screen)?;
    assert_eq!(screen, "hero");

    game.despawn(hero)?;
    assert!(!game.contains(sack) && game.run(|load: Res<Load>| load.0 == 1));
    Ok(())
}

#[test]
fn plays() {
    play().unwrap();
}
