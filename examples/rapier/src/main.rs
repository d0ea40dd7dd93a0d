//! Crates pile up on a ledge and tumble off it. A rollback and a save both repeat that exactly.

mod physics;
#[cfg(test)]
mod tests;

use std::error::Error;

use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use physics::{Body, Physics, Pose, copy_pose, simulate};
use rapier2d::prelude::Vector;
use serde::{Deserialize, Serialize};

#[derive(Rollback, Data, Serialize, Deserialize, Default)]
struct Frames(u32);

world! {
    #[rollback]
    struct Game { components: [Body, Pose], resources: [#[data] Physics, #[data] Frames] }
}

fn drop_crate(mut frames: ResMut<Frames>, mut commands: Commands<Game>) {
    if frames.0.is_multiple_of(15) {
        let start = Vector::new((frames.0 / 15 % 5) as f32 * 0.35 - 0.7, 3.0);
        commands.spawn(Body { start, half_size: Vector::splat(0.25), is_fixed: false });
    }
    frames.0 += 1;
}

fn despawn_fallen(entity: Entity, pose: &Pose, mut commands: Commands<Game>) {
    if pose.position.y < -2.0 {
        commands.despawn(entity);
    }
}

schedule! { #[rollback] struct Frame for Game { simulate, copy_pose, despawn_fallen, drop_crate } }

fn new_game() -> Game {
    let mut game = Game::new();
    game.spawn(Body { start: Vector::ZERO, half_size: Vector::new(0.6, 0.1), is_fixed: true });
    game
}

/// Plays so many frames, and returns the checksum after each.
fn play(game: &mut Game, frame: &mut Frame, count: usize) -> Vec<u64> {
    let play_one = |_| {
        frame.run(game);
        game.checksum(frame)
    };
    (0..count).map(play_one).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut game, mut frame, mut snapshot) = (new_game(), Frame::new(), Snapshot::new());
    play(&mut game, &mut frame, 150);
    game.snapshot(&frame, &mut snapshot)?;
    let save = Save::of(&game).to_vec(Format::Postcard)?;
    println!("frame 150: {} bodies, saved in {} bytes", game.len(), save.len());
    let first = play(&mut game, &mut frame, 150);

    game.restore(&mut frame, &snapshot)?;
    let restored = play(&mut game, &mut frame, 150);

    let mut later = Game::new();
    Load::bytes(&save).replace(&mut later)?;
    let loaded = play(&mut later, &mut Frame::new(), 150);

    for (name, checksums) in [("at first", &first), ("restored", &restored), ("loaded", &loaded)] {
        println!("frame 300, {name}: {:016x}", checksums[149]);
    }
    if restored == first && loaded == first { Ok(()) } else { Err("the runs differ".into()) }
}
