//! A world of 256 components, 128 resources, 64 events and 400 systems, under the default
//! recursion limit. The build script writes it:
//!
//! - component `Cn` and resource `Rn` start at `n`, and the bundle `Bn` has 32 from `Cn` on;
//! - `addn` adds the next component to `Cn`;
//! - `sendn` sends `Rn` as the event `En`, which `receiven` adds to the resource 64 further on;
//! - each `restore` inserts one of every 16 components where it is missing.

#![forbid(unsafe_code)]

use std::array;

use ecs::prelude::*;

include!(concat!(env!("OUT_DIR"), "/large_world.rs"));

#[test]
fn constants_describe_the_whole_world() {
    assert_eq!((Game::COMPONENT_COUNT, Frame::SYSTEMS.len()), (256, 400));
    assert_eq!(Game::signature_of::<(B192, B224)>().bits(), [0, 0, 0, u64::MAX]);
    assert_eq!(Frame::SYSTEMS[255].required(), Game::signature_of::<(C255, C0)>());
    assert_eq!(Frame::SYSTEMS[399].excluded(), Game::signature_of::<C255>());
}

#[test]
fn every_system_runs_in_written_order() {
    const FRAMES: u64 = 3;
    let (mut game, mut frame) = (Game::new(), Frame::new());
    let (full, empty) = (game.spawn(()), game.spawn(()));
    insert_everything(&mut game, full);
    let mut expected: [u64; 256] = array::from_fn(|n| n as u64);
    for _ in 0..FRAMES {
        frame.run(&mut game);
        for n in 0..256 {
            expected[n] += expected[(n + 1) % 256];
        }
    }

    assert_eq!(components(&game, full), expected);
    let sum = |n: u64| n + FRAMES * n.saturating_sub(64);
    assert_eq!(resources(&game), array::from_fn(|n| sum(n as u64)));
    assert_eq!(game.signature(empty).unwrap().bits(), [0x8000_8000_8000_8000; 4]);
}
