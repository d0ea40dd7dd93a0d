//! A duel of two ships on a wrapping field. It knows nothing of the network.

use ecs::prelude::*;
use ecs::rollback::Restored;

pub const PLAYERS: usize = 2;
const FIELD: f32 = 100.0;
const FULL_HULL: u8 = 3;

/// The buttons that a player holds: one bit for each of right, left, up, down and fire.
pub type Buttons = u8;

#[derive(Component, Rollback, Clone, Copy)]
pub struct Position([f32; 2]);

#[derive(Component, Rollback)]
pub struct Velocity([f32; 2]);

#[derive(Component, Rollback)]
pub struct Ship {
    player: usize,
    reload: u8,
}

#[derive(Component, Rollback)]
#[component(track)]
pub struct Hull(u8);

#[derive(Component, Rollback)]
pub struct Fuse(u8);

#[derive(Rollback)]
pub struct Hit(Entity);

#[derive(Rollback, Default)]
pub struct Losses(pub [u32; PLAYERS]);

world! {
    #[rollback]
    pub struct Duel {
        components: [Position, Velocity, Ship, Hull, Fuse, ChildOf],
        resources: [Losses],
        events: [#[keep(0)] Hit],
    }
}

schedule! {
    #[rollback]
    pub struct Frame for Duel with [Buttons; PLAYERS] {
        // Hits are read a frame after they are sent, so snapshots hold some that are pending.
        damage, respawn, steer, advance, burn, collide,
    }
}

impl Duel {
    pub fn with_ships() -> Self {
        let mut duel = Self::new();
        duel.spawn_batch((0..PLAYERS).map(|player| ship(player, 50.0 * player as f32)));
        duel
    }

    /// Does what a bug would do on one peer alone.
    pub fn nudge(&mut self) {
        self.query::<&mut Position>().for_each(|position| position.0[0] += 0.001);
    }
}

fn ship(player: usize, x: f32) -> (Ship, Hull, Position, Velocity) {
    (Ship { player, reload: 0 }, Hull(FULL_HULL), Position([x, 50.0]), Velocity([0.0; 2]))
}

fn damage(mut hits: EventReader<Hit>, mut hulls: Query<&mut Hull>) {
    for &Hit(ship) in hits.read() {
        if let Some(hull) = hulls.get_mut(ship) {
            hull.0 = hull.0.saturating_sub(1);
        }
    }
}

fn respawn(
    damaged: Query<(Entity, &Ship, &Hull), Changed<Hull>>,
    mut next_x: Local<f32, Restored>,
    mut losses: ResMut<Losses>,
    mut commands: Commands<Duel>,
) {
    for (wreck, &Ship { player, .. }, _) in damaged.iter().filter(|(.., hull)| hull.0 == 0) {
        losses.0[player] += 1;
        *next_x = (*next_x + 37.0) % FIELD;
        // Its shots are its children, and go with it.
        commands.despawn(wreck);
        commands.spawn(ship(player, *next_x));
    }
}

fn steer(
    (entity, ship, position, velocity): (Entity, &mut Ship, &Position, &mut Velocity),
    buttons: RunContext<[Buttons; PLAYERS]>,
    mut commands: Commands<Duel>,
) {
    let held = |button: usize| buttons[ship.player] >> button & 1;
    for (axis, speed) in velocity.0.iter_mut().enumerate() {
        *speed = *speed * 0.95 + 0.1 * (f32::from(held(2 * axis)) - f32::from(held(2 * axis + 1)));
    }
    let fires = held(4) == 1 && ship.reload == 0;
    ship.reload = if fires { 6 } else { ship.reload.saturating_sub(1) };
    if fires {
        for direction in [[2.0, 0.0], [-2.0, 0.0], [0.0, 2.0], [0.0, -2.0]] {
            commands.spawn((*position, Velocity(direction), Fuse(40), ChildOf(entity)));
        }
    }
}

fn advance(position: &mut Position, velocity: &Velocity) {
    position.0 = [0, 1].map(|axis| (position.0[axis] + velocity.0[axis]).rem_euclid(FIELD));
}

fn burn(shot: Entity, fuse: &mut Fuse, mut commands: ParCommands<Duel>) {
    fuse.0 -= 1;
    if fuse.0 == 0 {
        commands.despawn(shot);
    }
}

fn collide(
    shots: Query<(Entity, &Position, &ChildOf)>,
    ships: Query<(Entity, &Position), With<Ship>>,
    mut hits: EventWriter<Hit>,
    mut commands: ParCommands<Duel>,
) {
    for (shot, Position(from), &ChildOf(gunner)) in &shots {
        for (ship, Position(to)) in &ships {
            if ship != gunner && (from[0] - to[0]).abs().max((from[1] - to[1]).abs()) < 6.0 {
                hits.send(Hit(ship));
                commands.despawn(shot);
            }
        }
    }
}

/// What a player presses in a frame: something new every few frames, which no peer can predict.
pub fn buttons(player: usize, frame: i32) -> Buttons {
    fastrand::Rng::with_seed((frame / 7) as u64 * PLAYERS as u64 + player as u64).u8(..32)
}
