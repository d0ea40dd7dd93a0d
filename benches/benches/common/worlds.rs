//! Movers, and worlds of 8 and of 256 components that hold them.

use ecs::prelude::*;
use ecs_bench_harness::{Mover, Vec3};
use seq_macro::seq;

#[derive(Component)]
pub struct Matrix(pub [f32; 16]);

#[derive(Component, Clone, Copy, PartialEq)]
pub struct Position(pub Vec3);

#[derive(Component)]
pub struct Velocity(pub Vec3);

#[derive(Component)]
pub struct Acceleration(pub Vec3);

/// As many more component types as a world needs.
#[derive(Component)]
pub struct Extra<const N: usize>(pub Vec3);

pub fn mover(number: u32) -> (Matrix, Position, Velocity, Acceleration) {
    let Mover { matrix, position, velocity, acceleration } = Mover::numbered(number);
    (Matrix(matrix), Position(position), Velocity(velocity), Acceleration(acceleration))
}

#[inline]
pub fn advance(position: &mut Position, velocity: &Velocity) {
    for axis in 0..3 {
        position.0[axis] += velocity.0[axis];
    }
}

seq!(N in 0..4 {
    world! {
        pub struct Narrow { components: [#(Extra<N>,)* Matrix, Position, Velocity, Acceleration] }
    }
});

seq!(N in 0..252 {
    world! {
        pub struct Wide { components: [#(Extra<N>,)* Matrix, Position, Velocity, Acceleration] }
    }
});

const _: () = assert!(Narrow::COMPONENT_COUNT == 8 && Wide::COMPONENT_COUNT == 256);
