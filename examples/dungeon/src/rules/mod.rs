//! The systems of a turn. None keeps state or calls another: they meet in components and events.

pub mod ai;
pub mod collision;
pub mod combat;
pub mod fate;
pub mod input;
pub mod interaction;
pub mod items;
pub mod log;
pub mod magic;
pub mod movement;
pub mod script;
pub mod sight;
mod space;
pub mod turn;

#[cfg(test)]
pub mod testing {
    use ecs::{EventIn, prelude::*};

    use crate::Game;
    use crate::components::Look;
    use crate::grid::Tile;
    use crate::resources::{Map, Terrain};
    use crate::sprite::Sprite;

    pub const CENTRE: Tile = Tile::new(5, 5);
    pub const HERO_LOOK: Look = Look {
        idle: Sprite::Hero,
        walking: Some(Sprite::HeroWalking),
        striking: Some(Sprite::HeroStriking),
        spent: None,
    };

    /// An empty room that reaches four tiles to each side of [`CENTRE`].
    pub fn room() -> Game {
        let mut game = Game::new();
        for tile in CENTRE.square(4) {
            game.resource_mut::<Map>().0.set(tile, Terrain::Floor);
        }
        game
    }

    #[track_caller]
    pub fn assert_sent<E>(game: &Game, expected: &[E])
    where
        E: EventIn<Game> + PartialEq + std::fmt::Debug,
    {
        assert_eq!(Vec::from_iter(game.events::<E>()), Vec::from_iter(expected));
    }
}
