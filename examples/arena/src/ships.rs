//! The players' ships, with their turrets and shells.
//!
//! What a player owns moves only in a step that has that player's input. It then goes the same way on
//! the server and in the client's prediction, even if an input is late.

use std::time::Duration;

use ecs::prelude::*;
use ecs::relation::Children;
use ecs::time::{FixedTime, Timer};
use ecs_net::{ClientId, Inputs, Owner, Priority, Replicated};
use glam::Vec2;

use crate::game::*;
use crate::grid::Grid;

pub const HULL: u16 = 1000;
pub const BLAST_RADIUS: f32 = 44.0;
pub const BLAST_STEPS: u8 = 14;
const SPEED: f32 = 4.0;
const SHELL_SPEED: f32 = 13.0;
const MOUNTS: [Vec2; 3] = [Vec2::new(-8.0, -19.0), Vec2::new(16.0, 0.0), Vec2::new(-8.0, 19.0)];
/// With a short budget, players hear of all this long before they hear of any one enemy.
const SOON: Priority = Priority(100);

/// A ship with its turrets.
pub fn ship(player: ClientId) -> impl Bundle<Arena> {
    let at = Vec2::splat(SIDE / 2.0);
    let body = move || (Replicated, Owner(player), SOON, Position(at), Velocity::default());
    let turret = move |(number, mount)| {
        let reload = Timer::repeating(Duration::from_millis(60 + 7 * u64::from(number)));
        (body(), Turret { mount, number }, reload)
    };
    let turrets = Children(Vec::from_iter((0..).zip(MOUNTS).map(turret)));
    (body(), Ship { aim: Vec2::X }, Health(HULL), Name::new(format!("Player {player}")), turrets)
}

/// Where a player's ship is, and its health, unless it is wrecked.
pub fn find(arena: &Arena, player: ClientId) -> Option<(Entity, Vec2, u16)> {
    let ships = arena.query_filtered_ref::<(Entity, &Position, &Health, &Owner), With<Ship>>();
    let own = ships.iter().find(|(.., owner)| owner.0 == player);
    own.map(|(ship, at, health, _)| (ship, at.0, health.0))
}

/// How bots and headless games play: round and round, firing ahead.
pub fn scripted(step: u32) -> Controls {
    let compass = |point: u32| {
        let east = [1.0, 1.0, 0.0, -1.0, -1.0, -1.0, 0.0, 1.0];
        Vec2::new(east[point as usize % 8], east[(point as usize + 6) % 8])
    };
    let thrust = compass(step / 80);
    Controls { thrust, aim: thrust + compass(step / 5) * 0.6, fires: true }
}

pub fn steer(
    (Position(at), Velocity(velocity), ship): (&mut Position, &mut Velocity, &mut Ship),
    owner: &Owner,
    inputs: Res<Inputs<Controls>>,
) {
    let Some(controls) = inputs.get(owner.0) else { return };
    // A client can send any number, and these two let none through but a direction.
    ship.aim = controls.aim.normalize_or(ship.aim);
    *velocity = velocity.lerp(controls.thrust.normalize_or_zero() * SPEED, 0.15);
    *at = (*at + *velocity).clamp(Vec2::ZERO, Vec2::splat(SIDE));
}

pub fn carry_turrets(
    (Position(at), Velocity(velocity)): (&mut Position, &mut Velocity),
    (turret, parent, _): (&Turret, &ChildOf, &Owner),
    _: Without<Ship>,
    ships: Query<(&Position, &Velocity, &Ship)>,
) {
    if let Some((centre, pace, ship)) = ships.get(parent.0) {
        (*at, *velocity) = (centre.0 + ship.aim.rotate(turret.mount), pace.0);
    }
}

pub fn fire(
    (at, turret, reload): (&Position, &Turret, &mut Timer),
    (parent, &Owner(player)): (&ChildOf, &Owner),
    ships: Query<&Ship>,
    (inputs, time): (Res<Inputs<Controls>>, Res<FixedTime>),
    mut commands: Commands<Arena>,
) {
    let fires = inputs.get(player).is_some_and(|controls| controls.fires);
    if let Some(ship) = ships.get(parent.0).filter(|_| fires && reload.tick(time.step()) > 0) {
        let way = ship.aim.rotate(Vec2::new(1.0, turret.mount.y / 90.0)) * SHELL_SPEED;
        let own = inputs.spawned(player, turret.number.into());
        commands.spawn((own, SOON, *at, Velocity(way), Shell { steps_left: 40 }));
    }
}

pub fn fly(
    (me, at, velocity, shell): (Entity, &mut Position, &Velocity, &mut Shell),
    owner: &Owner,
    inputs: Res<Inputs<Controls>>,
    mut commands: Commands<Arena>,
) {
    if inputs.get(owner.0).is_some() {
        at.0 += velocity.0;
        shell.steps_left = shell.steps_left.saturating_sub(1);
        if shell.steps_left == 0 {
            commands.despawn(me);
        }
    }
}

pub fn burst(
    (shell, at): (Entity, &Position),
    _: With<Shell>,
    grid: Res<Grid>,
    mut commands: Commands<Arena>,
) {
    if grid.within(at.0, 10.0).next().is_some() {
        grid.within(at.0, BLAST_RADIUS).for_each(|enemy| commands.trigger_at(enemy, Hit(1)));
        commands.despawn(shell);
        commands.spawn((Replicated, SOON, *at, Blast::default()));
    }
}

pub fn fade(me: Entity, blast: &mut Blast, mut commands: Commands<Arena>) {
    blast.age = blast.age.saturating_add(1);
    if blast.age >= BLAST_STEPS {
        commands.despawn(me);
    }
}
