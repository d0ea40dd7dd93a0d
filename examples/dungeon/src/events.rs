//! What the systems tell each other, in the order of a turn.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::grid::{Direction, Tile};

/// What the player asks of the hero.
#[derive(Rollback, Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Step, or bump into what is there.
    Go(Direction),
    /// Let a turn pass.
    Wait,
    /// Drink a potion.
    Drink,
    /// Throw a fireball at the marked monsters.
    Fireball,
}

/// What a turn can be spent on.
#[derive(Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Go(Direction),
    Wait,
    Drink,
    Fireball(Tile),
}

/// What the player, a script or a brain would like an actor to do.
#[derive(Data, Rollback, Serialize, Deserialize, Debug, PartialEq)]
pub(crate) struct Intent {
    pub actor: Entity,
    pub action: Action,
}

/// The one intent of a turn that is carried out.
#[derive(Rollback, Debug, PartialEq)]
pub(crate) struct Act {
    pub actor: Entity,
    pub action: Action,
}

/// A step onto a free tile.
#[derive(Rollback, Debug, PartialEq)]
pub(crate) struct Step {
    pub actor: Entity,
    pub to: Tile,
}

/// A bump into an enemy.
#[derive(Rollback, Debug, PartialEq)]
pub(crate) struct Strike {
    pub attacker: Entity,
    pub victim: Entity,
}

/// The hero's bump into a door, a chest or a friend.
#[derive(Rollback, Debug, PartialEq)]
pub(crate) struct Touch {
    pub actor: Entity,
    pub thing: Entity,
}

/// Damage on its way to the victim that it is triggered at.
#[derive(Rollback, Debug, PartialEq)]
pub(crate) struct Harm {
    pub attacker: Entity,
    pub power: u16,
}

/// What has happened, for the log and the picture.
#[derive(Data, Rollback, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub(crate) enum News {
    Noticed { monster: Entity },
    Hurt { attacker: Entity, victim: Entity, damage: u16 },
    Slain { victim: Entity },
    Blast { caster: Entity, centre: Tile },
    Healed { actor: Entity, amount: u16 },
    Opened { actor: Entity, thing: Entity },
    Said { speaker: Entity, line: String },
    Took { actor: Entity, item: String },
    Refused { actor: Entity, reason: Refusal },
    ScriptFailed(String),
    Won,
    Lost,
}

/// Why an action came to nothing. That costs the hero no turn.
#[derive(Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    Blocked,
    Locked,
    NoPotion,
    Unhurt,
    NoScroll,
    NoTarget,
}
