//! The world, what is sent of it, and the order of the rules.
//!
//! The rules use no trigonometry, whose last bits differ between platforms. So a seed and the
//! players' controls decide a game on any machine.

use ecs::observer::On;
use ecs::prelude::*;
use ecs::rollback::Digest;
use ecs::template::{Loader, Templates};
use ecs::time::{FixedTime, Timer};
use ecs_net::{Inputs, Networking, protocol};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::grid::{self, Grid};
use crate::{Result, ships, swarm};

/// The arena is a square of this side. One unit is about a pixel.
pub const SIDE: f32 = 4096.0;

macro_rules! components {
    ($($item:item)+) => {$(
        #[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Copy, Debug, Default)]
        $item
    )+};
}

components! {
    pub struct Position(pub Vec2);

    /// How far it went in the last step.
    pub struct Velocity(pub Vec2);

    pub struct Health(pub u16);

    pub struct Ship { pub aim: Vec2 }

    /// A child of a ship. `mount` is its place there, while the ship aims along the x axis.
    pub struct Turret { pub mount: Vec2, pub number: u8 }

    pub struct Shell { pub steps_left: u8 }

    /// What is left to see of a shell.
    pub struct Blast { pub age: u8 }

    /// It goes towards a ship at `speed`, and around it at `swirl`.
    pub struct Enemy { pub speed: f32, pub swirl: f32 }

    pub struct Look { pub radius: u8, pub colour: [u8; 3] }
}

/// What a player does in one step.
#[derive(Data, Rollback, Serialize, Deserialize, Clone, Copy, Default)]
pub struct Controls {
    pub thrust: Vec2,
    pub aim: Vec2,
    pub fires: bool,
}

/// Damage. What hits a turret goes on to its ship.
#[derive(Rollback)]
pub struct Hit(pub u16);

#[derive(Data, Rollback, Serialize, Deserialize, Default)]
pub struct Kills(pub u32);

/// How many enemies there are meant to be.
#[derive(Data, Rollback, Serialize, Deserialize)]
pub struct Population(pub u32);

#[derive(Rollback)]
pub struct Dice(
    #[rollback(digest = |dice, digest: &mut Digest| dice.get_seed().digest(digest))]
    pub  fastrand::Rng,
);

#[derive(Rollback, Clone, PartialEq, Default)]
pub enum Screen {
    #[default]
    Menu,
    Playing,
}

#[derive(Rollback, Clone, PartialEq, Default)]
pub enum Pace {
    #[default]
    Running,
    Paused,
}

world! {
    #[rollback]
    pub struct Arena {
        components: [
            Position, Velocity, Health, Ship, Turret, Shell, Blast, Enemy, Look, Timer, Name, ChildOf,
        ],
        resources: [
            dice: Dice,
            #[data] population: Population,
            #[rollback(skip)] enemies: Templates<Arena>,
            #[data] Kills,
            #[data] FixedTime,
            Inputs<Controls>,
            #[rollback(skip)] Grid,
        ],
        states: [Screen, #[within(Screen::Playing)] Pace],
        events: [#[bubble(ChildOf)] Hit],
        observers: [hurt, count_kill],
        groups: [Networking],
    }
}

protocol! {
    pub struct Net {
        components: [
            #[quantise(0.25)] #[interpolate(|from, to, part| Position(from.0.lerp(to.0, part)))] Position,
            Ship, Turret, Shell, Blast, Look, ChildOf,
            #[owner] Velocity, #[owner] Health, #[owner] Timer,
        ],
        resources: [Kills],
        input: Controls,
    }
}

schedule! {
    /// What a player's controls do. A client runs it ahead of the server.
    #[rollback]
    pub struct Pilot for Arena { ships::steer, ships::carry_turrets, ships::fly, ships::fire }
}

schedule! {
    /// A sixtieth of a second.
    #[rollback]
    pub struct Step for Arena {
        Pilot,
        grid::fill,
        swarm::chase,
        swarm::bite,
        ships::burst,
        ships::fade,
        flush,
        swarm::reinforce,
        ecs::pack_step,
    }
}

impl Arena {
    pub fn seeded(seed: u64, enemies: u32) -> Result<Self> {
        let templates = Loader::new().parse([("enemies.ron", include_str!("../enemies.ron"))])?;
        Ok(Self::new(Dice(fastrand::Rng::with_seed(seed)), Population(enemies), templates))
    }
}

fn hurt(hit: On<Hit>, me: Entity, health: &mut Health, mut commands: Commands<Arena>) {
    health.0 = health.0.saturating_sub(hit.0);
    if health.0 == 0 {
        commands.despawn(me);
    }
}

fn count_kill(_: On<Hit>, health: &Health, _: With<Enemy>, mut kills: ResMut<Kills>) {
    kills.0 += u32::from(health.0 == 0);
}
