//! The result of a load.

use std::collections::BTreeSet;
use std::fmt;
use std::string::String;
use std::vec::Vec;

use super::roster::Roster;
use crate::Entity;

/// What a load did: which entity each saved one is now, and what was skipped.
///
/// ```
/// # #[cfg(feature = "json")] {
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health] } }
/// use ecs::save::{Format, Load, Save};
///
/// let mut game = Game::new();
/// let rat = game.spawn(Health { max: 2 });
/// let bytes = Save::of(&game).to_vec(Format::Json)?;
///
/// let loaded = Load::bytes(&bytes).merge(&mut game)?;
/// let copy = loaded.get(rat).unwrap();
/// assert_ne!(copy, rat);
/// assert_eq!(game.get(copy), Some(&Health { max: 2 }));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Loaded {
    pub(super) roster: Roster,
    /// By rank. `None` if the handles were kept.
    pub(super) handles: Option<Vec<Entity>>,
    pub(super) skipped: BTreeSet<String>,
}

impl Loaded {
    /// The entity that had this handle when it was saved.
    pub fn get(&self, saved: Entity) -> Option<Entity> {
        self.roster.rank(saved).map(|rank| self.handle(rank, saved))
    }

    /// Each saved handle and the entity that it is now, in the saved world's order.
    pub fn entities(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.roster.entities().enumerate().map(|(rank, saved)| (saved, self.handle(rank, saved)))
    }

    /// The names of the components and resources whose values were skipped.
    pub fn skipped(&self) -> impl Iterator<Item = &str> {
        self.skipped.iter().map(String::as_str)
    }

    fn handle(&self, rank: usize, saved: Entity) -> Entity {
        self.handles.as_ref().map_or(saved, |handles| handles[rank])
    }
}

impl fmt::Debug for Loaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loaded")
            .field("entities", &self.roster.len())
            .field("skipped", &self.skipped)
            .finish()
    }
}
