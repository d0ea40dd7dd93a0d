//! Saves of format version 2, which adds the state of packing, must load for ever.

use ecs::save::{Format, Load};

use crate::game::*;
use crate::save;

/// The village after a pack and one step.
const FIXTURES: [(Format, &[u8]); 3] = [
    (Format::Json, include_bytes!("fixtures/v2-whole.json")),
    (Format::Ron, include_bytes!("fixtures/v2-whole.ron")),
    (Format::Postcard, include_bytes!("fixtures/v2-whole.bin")),
];

#[test]
fn a_packed_world_loads_with_its_order_and_its_backlog() {
    let lines = |game: &Game| {
        let mut lines: Vec<_> = describe(game).lines().map(String::from).collect();
        lines.sort();
        lines
    };
    for (_, bytes) in FIXTURES {
        let mut game = Game::new();
        Load::bytes(bytes).replace(&mut game).unwrap();
        assert_eq!(lines(&game), lines(&village()));
        assert!(FIXTURES.iter().all(|&(format, bytes)| save(&game, format) == bytes));
    }
}
