//! The AVX2 loops and the portable ones give the same bits. Without AVX2 both runs are portable.

use ecs::prelude::*;

#[derive(Component, Clone, Copy)]
struct Position([f32; 3]);
#[derive(Component, Clone, Copy)]
struct Velocity([f32; 3]);
#[derive(Component)]
struct Frozen;

world! { struct Game { components: [Position, Velocity, Frozen], resources: [f32] } }

/// A product and a sum, which a fused multiply-add would round differently.
fn advance(position: &mut Position, velocity: &Velocity, _: Without<Frozen>) {
    for axis in 0..3 {
        position.0[axis] += velocity.0[axis] * 0.016_7;
    }
}

fn pull(position: &Position, velocity: &mut Velocity) {
    let distance = position.0.iter().map(|x| x * x).sum::<f32>().sqrt().max(0.1);
    for axis in 0..3 {
        velocity.0[axis] = velocity.0[axis] * 0.99 - position.0[axis] / distance;
    }
}

fn attract(mut bodies: Query<(&Position, &mut Velocity)>) {
    bodies.for_each(|(position, velocity)| pull(position, velocity));
}

/// A sum, which adding in lanes would round differently.
fn measure(position: &Position, mut total: ResMut<f32>) {
    *total += position.0[0];
}

schedule! { struct Frame for Game { advance, attract, measure } }

const FRAMES: usize = if cfg!(miri) { 1 } else { 20 };

/// Full blocks, blocks with gaps, and a partial last one. Some values are subnormal or -0.
fn bodies() -> impl Iterator<Item = (Position, Velocity, bool)> {
    (0..300_u16).map(|n| {
        let x = f32::from(n);
        let is_frozen = (128..200).contains(&n) && n % 7 == 0;
        (
            Position([x / 7.0 - 20.0, x * 1e-42, -0.0]),
            Velocity([1.0 / (x + 3.0), 0.0, x]),
            is_frozen,
        )
    })
}

fn bits(positions: impl Iterator<Item = Position>, total: f32) -> Vec<u32> {
    positions.flat_map(|position| position.0).chain([total]).map(f32::to_bits).collect()
}

fn simulate(simd: bool) -> Vec<u32> {
    let (mut game, mut frame) = (Game::new(), Frame::new());
    game.set_simd(simd);
    for (position, velocity, is_frozen) in bodies() {
        let body = game.spawn((position, velocity));
        game.insert(body, is_frozen.then_some(Frozen)).unwrap();
    }
    (0..FRAMES).for_each(|_| frame.run(&mut game));
    bits(game.query_ref::<&Position>().iter().copied(), *game.resource())
}

fn simulate_without_a_world() -> Vec<u32> {
    let (mut bodies, mut total) = (bodies().collect::<Vec<_>>(), 0.0);
    for _ in 0..FRAMES {
        for (position, velocity, is_frozen) in &mut bodies {
            if !*is_frozen {
                advance(position, velocity, Without::default());
            }
            pull(position, velocity);
            measure(position, ResMut::from(&mut total));
        }
    }
    bits(bodies.into_iter().map(|(position, ..)| position), total)
}

#[test]
fn both_paths_give_the_bits_of_a_plain_loop() {
    let expected = simulate_without_a_world();
    assert_eq!(simulate(false), expected, "portable");
    assert_eq!(simulate(true), expected, "tuned");
}
