//! The world and its systems. Units are metres and seconds.

use ecs::prelude::*;
use ecs_examples::Checksum;
use fastrand::Rng;
use glam::Vec2;

pub const SIZE: Vec2 = Vec2::new(16.0, 9.0);
pub const ROCK_CENTRE: Vec2 = Vec2::new(8.0, 3.0);
pub const ROCK_RADIUS: f32 = 1.2;

const STEP: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 9.8;
/// The share of its speed that a particle keeps when it bounces.
const BOUNCINESS: f32 = 0.5;
const RESTING_SPEED: f32 = 0.4;
const LONGEST_LIFE: f32 = 5.0;

#[derive(Component)]
pub struct Position(pub Vec2);

#[derive(Component)]
struct Velocity(Vec2);

/// The time that is left.
#[derive(Component)]
pub struct Lifetime(pub f32);

#[derive(Component)]
pub struct Hue(pub f32);

/// Lies on the floor, and is skipped by the physics. As a tag, it costs one bit.
#[derive(Component)]
pub struct Resting;

#[derive(Bundle)]
struct Particle {
    position: Position,
    velocity: Velocity,
    lifetime: Lifetime,
    hue: Hue,
}

#[derive(Default)]
struct Time(f32);

struct Fountains(Rng);

world! {
    pub struct Scene {
        components: [Position, Velocity, Lifetime, Hue, Resting],
        resources: [Time, Fountains = Fountains(Rng::with_seed(1))],
    }
}

schedule! {
    pub struct Frame for Scene {
        tick,
        fuse { fall, fly, bounce, age },
        settle,
        gust,
        respawn,
        // Keeps the resting apart from the flying, so that the loops above meet few holes.
        ecs::pack_step,
    }
}

fn tick(mut time: ResMut<Time>) {
    time.0 += STEP;
}

fn fall(velocity: &mut Velocity, _: Without<Resting>) {
    velocity.0.y -= GRAVITY * STEP;
}

fn fly(position: &mut Position, velocity: &Velocity, _: Without<Resting>) {
    position.0 += velocity.0 * STEP;
}

fn bounce(
    Position(position): &mut Position,
    Velocity(velocity): &mut Velocity,
    _: Without<Resting>,
) {
    if position.y < 0.0 {
        position.y *= -BOUNCINESS;
        *velocity *= Vec2::new(BOUNCINESS, -BOUNCINESS);
    }
    if position.x < 0.0 || position.x > SIZE.x {
        position.x = position.x.clamp(0.0, SIZE.x);
        velocity.x *= -BOUNCINESS;
    }
    let from_rock = *position - ROCK_CENTRE;
    if from_rock.length_squared() < ROCK_RADIUS * ROCK_RADIUS {
        let normal = from_rock.normalize_or(Vec2::Y);
        *position = ROCK_CENTRE + normal * ROCK_RADIUS;
        *velocity -= normal * velocity.dot(normal).min(0.0) * (1.0 + BOUNCINESS);
    }
}

fn age(lifetime: &mut Lifetime) {
    lifetime.0 -= STEP;
}

fn settle(
    mut moving: Query<(Entity, &Position, &Velocity), Without<Resting>>,
    mut commands: Commands<Scene>,
) {
    moving.for_each(|(particle, position, velocity)| {
        if position.0.y < 0.02 && velocity.0.length() < RESTING_SPEED {
            commands.insert(particle, Resting);
        }
    });
}

/// Sweeps along the floor, and lifts what rests there.
fn gust(
    mut resting: Query<(Entity, &Position, &mut Velocity), With<Resting>>,
    time: Res<Time>,
    mut commands: Commands<Scene>,
) {
    let front = (time.0 * 6.0) % SIZE.x;
    for (particle, position, velocity) in &mut resting {
        if (position.0.x - front).abs() < 0.1 {
            velocity.0 = velocity.0 * 4.0 + Vec2::new(1.0, 4.0);
            commands.remove::<Resting>(particle);
        }
    }
}

fn respawn(
    mut particles: Query<(Entity, &Lifetime)>,
    mut fountains: ResMut<Fountains>,
    time: Res<Time>,
    mut commands: Commands<Scene>,
) {
    particles.for_each(|(particle, lifetime)| {
        if lifetime.0 <= 0.0 {
            commands.despawn(particle);
            commands.spawn(fountains.emit(time.0));
        }
    });
}

impl Fountains {
    /// Where each stands, how far it leans from upright in radians, and the speed of its jet.
    const JETS: [(f32, f32, f32); 4] =
        [(1.5, -0.3, 12.8), (5.0, -0.1, 11.0), (11.0, 0.1, 11.0), (14.5, 0.3, 12.8)];

    fn emit(&mut self, now: f32) -> Particle {
        let (x, lean, speed) = Self::JETS[self.0.usize(..Self::JETS.len())];
        // Born at some moment of the last frame, so that the jet has no bands.
        let head_start = self.0.f32() * STEP;
        let birth = now - head_start;
        let sway = 0.16 * (birth * 4.0).sin() * lean.signum();
        let direction = Vec2::from_angle(lean + sway + 0.04 * self.scatter()).perp();
        let velocity = direction * speed * (1.0 + 0.04 * self.scatter());
        Particle {
            position: Position(Vec2::new(x, 0.0) + velocity * head_start),
            velocity: Velocity(velocity - Vec2::Y * GRAVITY * head_start),
            lifetime: Lifetime(LONGEST_LIFE * (1.0 - 0.4 * self.0.f32())),
            hue: Hue(x / 24.0 + birth / 20.0),
        }
    }

    /// A number between -1 and 1, most often near 0.
    fn scatter(&mut self) -> f32 {
        self.0.f32() - self.0.f32()
    }
}

impl Scene {
    pub fn with_particles(count: usize) -> Self {
        let mut scene = Self::new();
        let mut first_burst = Fountains(scene.resource_mut::<Fountains>().0.fork());
        // Lifetimes are spread out, so that the fountains flow evenly from the start.
        scene.spawn_batch((0..count).map(|_| Particle {
            lifetime: Lifetime(LONGEST_LIFE * first_burst.0.f32()),
            ..first_burst.emit(0.0)
        }));
        scene
    }

    pub fn checksum(&self) -> Checksum {
        let mut checksum = Checksum::default();
        let particles = self.query_ref::<(Entity, &Position, &Velocity, &Lifetime, &Hue)>();
        for (particle, Position(at), Velocity(speed), lifetime, hue) in particles {
            checksum.add((particle, self.has::<Resting>(particle)));
            checksum.add_floats([at.x, at.y, speed.x, speed.y, lifetime.0, hue.0]);
        }
        checksum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simulate(mut scene: Scene, frames: usize) -> Scene {
        let mut frame = Frame::new();
        (0..frames).for_each(|_| frame.run(&mut scene));
        scene
    }

    #[test]
    fn every_particle_is_replaced_and_none_escapes() {
        let mut scene = Scene::with_particles(300);
        let first: Vec<Entity> = scene.query::<Entity>().iter().collect();
        let mut scene = simulate(scene, (LONGEST_LIFE / STEP) as usize + 2);

        assert_eq!(scene.len(), 300);
        assert!(first.iter().all(|&particle| !scene.contains(particle)));
        for Position(at) in scene.query::<&Position>() {
            assert!(at.cmpge(Vec2::ZERO).all() && at.cmple(SIZE).all(), "{at} is outside");
        }
    }

    #[test]
    fn a_particle_rests_until_the_gust_comes() {
        let mut scene = Scene::new();
        let particle = scene.spawn((Position(Vec2::new(12.0, 0.1)), Velocity(Vec2::ZERO)));

        let scene = simulate(scene, 100);
        assert!(scene.has::<Resting>(particle));
        let scene = simulate(scene, 40);
        assert!(!scene.has::<Resting>(particle));
        assert!(scene.get::<Position>(particle).unwrap().0.y > 0.5);
    }

    #[test]
    fn the_checksum_follows_the_state_and_not_the_instruction_set() {
        let checksum = |frames, simd| {
            let mut scene = Scene::with_particles(300);
            scene.set_simd(simd);
            simulate(scene, frames).checksum()
        };
        assert_eq!(checksum(100, true), checksum(100, false));
        assert_ne!(checksum(100, true), checksum(101, true));
    }
}
