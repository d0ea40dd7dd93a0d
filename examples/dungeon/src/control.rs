//! Everything that a player can ask for, and the keys of a headless game.

use crate::events::Command;
use crate::grid::Direction;

/// A command for the hero, or a request about the game itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    /// Have the hero do something.
    Hero(Command),
    /// Take back a turn.
    Undo,
    /// Write the save file.
    Save,
    /// Read the save file.
    Load,
    /// Begin a new game.
    Restart,
}

impl TryFrom<char> for Control {
    type Error = String;

    fn try_from(key: char) -> Result<Self, String> {
        Ok(match key {
            'w' => Self::Hero(Command::Go(Direction::North)),
            'a' => Self::Hero(Command::Go(Direction::West)),
            's' => Self::Hero(Command::Go(Direction::South)),
            'd' => Self::Hero(Command::Go(Direction::East)),
            '.' => Self::Hero(Command::Wait),
            'q' => Self::Hero(Command::Drink),
            'f' => Self::Hero(Command::Fireball),
            'u' => Self::Undo,
            'S' => Self::Save,
            'L' => Self::Load,
            'R' => Self::Restart,
            _ => return Err(format!("{key:?} is not one of the keys `wasd.qfuSLR`")),
        })
    }
}
