//! The world and its systems. The unit of length is the largest radius, and that of time a frame.
//!
//! Each circle reads its neighbours from a copy in the grid and writes only to itself. That is what
//! lets `collide` be `parallel`: the schedule would not compile if it wrote anything shared.

use std::f32::consts::PI;

use ecs::prelude::*;
use ecs_examples::Checksum;
use fastrand::Rng;
use glam::Vec2;

use crate::grid::{Cell, Grid};

const SMALLEST_RADIUS: f32 = 0.6;
const LARGEST_RADIUS: f32 = 1.0;
/// The distance between neighbours at the start.
const SPACING: f32 = 1.75;
const SWIRL_SPEED: f32 = 0.3;
/// The acceleration for each unit of overlap.
const STIFFNESS: f32 = 0.4;
/// The share of their closing speed that touching circles each lose in a frame.
/// With much less, the error of the time step could add energy to a bounce.
const DAMPING: f32 = 0.04;

#[derive(Component)]
#[component(requires(Cell))]
pub struct Position(pub Vec2);

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Component)]
pub struct Radius(pub f32);

#[derive(Component)]
pub struct Hue(pub f32);

/// What other circles see of one.
#[derive(Clone, Default)]
struct Neighbour {
    position: Vec2,
    velocity: Vec2,
    radius: f32,
}

pub struct Size(pub Vec2);

#[derive(Default)]
pub struct KineticEnergy(pub f32);

world! {
    pub struct Tank {
        components: [Position, Velocity, Radius, Hue, Cell],
        resources: [
            size: Size,
            Grid<Neighbour> = Grid::new(size.0, 2.0 * LARGEST_RADIUS),
            KineticEnergy,
        ],
    }
}

schedule! {
    pub struct Frame for Tank {
        fuse { advance, bounce_off_walls, locate }.parallel(),
        // These two write different resources, so they run side by side.
        fill_grid,
        measure_energy,
        collide.parallel(),
    }
}

fn advance(position: &mut Position, velocity: &Velocity) {
    position.0 += velocity.0;
}

fn bounce_off_walls(
    position: &mut Position,
    velocity: &mut Velocity,
    radius: &Radius,
    size: Res<Size>,
) {
    let inside = position.0.clamp(Vec2::splat(radius.0), size.0 - radius.0);
    let inwards = velocity.0.copysign(inside - position.0);
    velocity.0 = Vec2::select(inside.cmpeq(position.0), velocity.0, inwards);
    position.0 = inside;
}

fn locate(cell: &mut Cell, position: &Position, grid: Res<Grid<Neighbour>>) {
    *cell = grid.cell_at(position.0);
}

fn fill_grid(
    circles: Query<(&Cell, &Position, &Velocity, &Radius)>,
    mut grid: ResMut<Grid<Neighbour>>,
) {
    grid.fill(|| {
        circles.iter().map(|(&cell, &Position(position), &Velocity(velocity), &Radius(radius))| {
            (cell, Neighbour { position, velocity, radius })
        })
    });
}

/// The fold is ordered, so the sum has the same bits on any number of threads.
fn measure_energy(mut circles: Query<&Velocity>, mut energy: ResMut<KineticEnergy>) {
    let add_circle = |sum, velocity: &Velocity| sum + velocity.0.length_squared() / 2.0;
    energy.0 = circles.par().fold(|| 0.0, add_circle, |left, right| left + right);
}

/// Circles have equal mass, and push each other apart like damped springs.
fn collide(
    velocity: &mut Velocity,
    position: &Position,
    radius: &Radius,
    cell: &Cell,
    grid: Res<Grid<Neighbour>>,
) {
    let pushes = grid.around(*cell).filter_map(|other| {
        let (offset, reach) = (position.0 - other.position, radius.0 + other.radius);
        if offset.length_squared() >= reach * reach {
            return None;
        }
        // A circle meets its own copy too, which lies in no direction.
        let normal = offset.try_normalize()?;
        let closing_speed = (other.velocity - velocity.0).dot(normal);
        Some(normal * (STIFFNESS * (reach - offset.length()) + DAMPING * closing_speed))
    });
    velocity.0 += pushes.sum::<Vec2>();
}

impl Tank {
    /// A tank that is twice as wide as it is high, filled with two opposite whirls.
    pub fn with_circles(count: usize) -> Self {
        let rows = (count / 2).isqrt().max(1);
        let columns = count.div_ceil(rows);
        let size = Vec2::new(columns as f32 + 1.0, rows as f32 + 1.0) * SPACING;
        let mut tank = Self::new(Size(size));

        let mut random = Rng::with_seed(1);
        let circle = |index| {
            let place = Vec2::new((index % columns) as f32, (index / columns) as f32);
            let position = (place + 1.0) * SPACING;
            let share = position / size;
            let (x, y) = (2.0 * PI * share.x, PI * share.y);
            (
                Position(position),
                Velocity(SWIRL_SPEED * Vec2::new(x.sin() * y.cos(), -x.cos() * y.sin())),
                Radius(SMALLEST_RADIUS + (LARGEST_RADIUS - SMALLEST_RADIUS) * random.f32()),
                Hue(0.5 + (share.y * 6.0).floor() / 9.0),
            )
        };
        tank.spawn_batch((0..count).map(circle));
        tank
    }

    pub fn checksum(&self) -> Checksum {
        let mut checksum = Checksum::default();
        for (Position(at), Velocity(speed)) in self.query_ref::<(&Position, &Velocity)>() {
            checksum.add_floats([at.x, at.y, speed.x, speed.y]);
        }
        checksum.add_floats([self.resource::<KineticEnergy>().0]);
        checksum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn circles_that_meet_head_on_turn_back() {
        let mut tank = Tank::new(Size(Vec2::splat(20.0)));
        let [left, right] = [(8.0, 0.2), (12.0, -0.2)].map(|(x, speed)| {
            tank.spawn((Position(Vec2::new(x, 10.0)), Velocity(Vec2::X * speed), Radius(1.0)))
        });
        let mut frame = Frame::new();
        (0..20).for_each(|_| frame.run(&mut tank));

        let speed = |circle| tank.get::<Velocity>(circle).unwrap().0.x;
        assert!((-0.2..-0.1).contains(&speed(left)), "{}", speed(left));
        assert_eq!(speed(right), -speed(left));
    }

    #[test]
    fn the_checksum_is_the_same_on_any_number_of_threads() {
        let checksum = |run: fn(&mut Frame, &mut Tank)| {
            // More circles than the threshold below which work stays on one thread.
            let (mut frame, mut tank) = (Frame::new(), Tank::with_circles(2000));
            (0..10).for_each(|_| run(&mut frame, &mut tank));
            tank.checksum()
        };
        let expected = checksum(Frame::run);
        assert_ne!(expected, checksum(|_, _| {}));
        for threads in [1, 2, 3, 8] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(
                pool.install(|| checksum(Frame::run_parallel)),
                expected,
                "{threads} threads"
            );
        }
    }
}
