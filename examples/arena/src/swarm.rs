//! The enemies.

use ecs::prelude::*;
use ecs::template::Templates;
use ecs_net::{Replicated, Zone};
use glam::Vec2;

use crate::Result;
use crate::game::*;
use crate::grid::Grid;

/// With so many in each cell around it, an enemy stops pushing forward.
const CRUSH: f32 = 5.0;
/// No enemy appears nearer to a ship than this, along both axes.
const SAFE_DISTANCE: f32 = 720.0;

pub fn chase(
    mut enemies: Query<(&mut Position, &mut Velocity, &Enemy), Without<Ship>>,
    ships: Query<&Position, With<Ship>>,
    grid: Res<Grid>,
) {
    let prey = Vec::from_iter(ships.iter().map(|ship| ship.0));
    enemies.for_each(|(Position(at), Velocity(velocity), enemy)| {
        let ways = prey.iter().map(|&ship| ship - *at);
        let way = ways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let ahead = way.unwrap_or(Vec2::splat(SIDE / 2.0) - *at).normalize_or_zero();
        let (crowd, room) = grid.crowd(*at);
        let drive = (1.0 - crowd / CRUSH).max(0.0) * enemy.speed;
        let wanted = ahead * drive + ahead.perp() * enemy.swirl + room * 0.3;
        *velocity = velocity.lerp(wanted, 0.06);
        *at = (*at + *velocity).clamp(Vec2::ZERO, Vec2::splat(SIDE));
    });
}

/// An enemy that reaches a ship or a turret stings it, and dies.
pub fn bite(
    (part, at): (Entity, &Position),
    _: Or<(With<Ship>, With<Turret>)>,
    grid: Res<Grid>,
    mut commands: Commands<Arena>,
) {
    for enemy in grid.within(at.0, 12.0) {
        commands.trigger_at(part, Hit(2));
        commands.despawn(enemy);
    }
}

/// Makes up for the dead, out of the players' sight.
pub fn reinforce(
    (enemies, ships): (Query<&Enemy>, Query<&Position, With<Ship>>),
    (population, templates): (Res<Population>, Res<Templates<Arena>>),
    mut dice: ResMut<Dice>,
    mut commands: Commands<Arena>,
) -> Result<()> {
    for _ in enemies.count()..population.0 as usize {
        let at = Vec2::new(dice.0.f32(), dice.0.f32()) * SIDE;
        let kind = match dice.0.u32(..100) {
            0..2 => "Beetle",
            2..20 => "Wasp",
            _ => "Gnat",
        };
        if ships.iter().all(|ship| (ship.0 - at).abs().max_element() > SAFE_DISTANCE) {
            let parts = (Position(at), Velocity::default(), Replicated, Zone::default());
            templates.get(kind)?.instance()?.with(parts).spawn(&mut commands);
        }
    }
    Ok(())
}
