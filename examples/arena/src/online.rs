//! Playing with others. Both sides take and give bytes, and the program carries them.

use ecs::prelude::*;
use ecs_net::{Client, Notice, Owner, Server, Zone};
use glam::{UVec2, Vec2};

use crate::game::*;
use crate::{Result, ships};

/// A player gets the enemies in the squares of this side that are on the screen.
const ZONE: f32 = 128.0;
/// From a ship to the corner of its player's screen, at the most.
pub const SIGHT: Vec2 = Vec2::new(700.0, 440.0);

fn square(at: Vec2) -> UVec2 {
    (at / ZONE).as_uvec2()
}

fn zone(square: UVec2) -> Zone {
    Zone(square.y << 16 | square.x)
}

/// With `&mut Zone`, the server would have to look at every one for a change.
fn assign_zone(me: Entity, at: &Position, old: &Zone, mut commands: Commands<Arena>) {
    let new = zone(square(at.0));
    if new != *old {
        commands.insert(me, new);
    }
}

pub struct Host {
    pub arena: Arena,
    pub server: Server<Arena, Net>,
    step: Step,
}

impl Host {
    pub fn new(seed: u64, enemies: u32) -> Result<Self> {
        let arena = Arena::seeded(seed, enemies)?;
        Ok(Self { server: Server::new(&arena), arena, step: Step::new() })
    }

    /// Takes one step, and returns who has come and gone.
    pub fn tick(&mut self) -> Result<Vec<Notice>> {
        let Self { arena, server, step } = self;
        let players = Vec::from_iter(server.clients());
        arena.run(|me: Entity, owner: &Owner, mut commands: Commands<Arena>| {
            if !players.contains(&owner.0) {
                commands.despawn(me);
            }
        });
        for player in players {
            let Some((_, at, _)) = ships::find(arena, player) else {
                arena.spawn(ships::ship(player));
                continue;
            };
            let (first, last) = (square(at - SIGHT), square(at + SIGHT));
            let row = |y| (first.x..=last.x).map(move |x| zone(UVec2::new(x, y)));
            server.set_zones(player, (first.y..=last.y).flat_map(row));
        }
        let mut outcome = Ok(());
        server.tick(arena, |arena| {
            outcome = step.run(arena);
            arena.run(assign_zone);
        })?;
        outcome?;
        Ok(server.notices())
    }
}

pub struct Guest {
    pub arena: Arena,
    pub client: Client<Arena, Net>,
    pub pilot: Pilot,
}

impl Guest {
    pub fn new() -> Result<Self> {
        let arena = Arena::seeded(0, 0)?;
        let mut client = Client::new(&arena);
        // The budget gives each enemy of a crowd a turn only every few ticks.
        client.set_delay(8);
        Ok(Self { arena, client, pilot: Pilot::new() })
    }

    pub fn tick(&mut self, controls: Controls) -> Result<()> {
        let Self { arena, client, pilot } = self;
        Ok(client.tick_predicted(arena, || controls, |arena| pilot.run(arena))?)
    }
}
