//! Choosing what to save, and where.

use std::fmt;
use std::path::Path;
use std::vec::Vec;

use super::error::SaveError;
use super::file;
use super::format::{self, Format};
use super::rules::Rules;
use super::selection::{Omissions, Selection};
use crate::data::{Data, DataWorld};
use crate::{Entity, In, ResourceIn};

/// A save that is about to be made. The same world always gives the same bytes.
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
/// let [hero, _] = [10, 2].map(|max| game.spawn(Health { max }));
/// let bytes = Save::of(&game).only([hero]).to_vec(Format::Json)?;
///
/// let mut next_level = Game::new();
/// Load::bytes(&bytes).merge(&mut next_level)?;
/// assert_eq!(next_level.query::<&Health>().single()?.max, 10);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is saved until `to_vec` or `to_file` is called"]
pub struct Save<'w, W> {
    world: &'w W,
    omitted: Omissions,
    verify: Option<bool>,
}

impl<'w, W: DataWorld> Save<'w, W> {
    /// Everything in `world` that is [`Data`].
    pub fn of(world: &'w W) -> Self {
        Self { world, omitted: Omissions::default(), verify: None }
    }

    /// Saves only these entities, and those of other calls. They get new handles when they are
    /// loaded, and their references to any other entity are dead then.
    pub fn only(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.omitted.all_but.get_or_insert_default().extend(entities);
        self
    }

    /// Leaves a component out.
    pub fn without<T: Data + In<W>>(mut self) -> Self {
        self.omitted.components.push(T::INDEX);
        self
    }

    /// Leaves a resource out.
    pub fn without_resource<T: Data + ResourceIn<W>>(mut self) -> Self {
        self.omitted.resources.push(T::PLACE.index);
        self
    }

    /// Leaves all resources out.
    pub fn without_resources(mut self) -> Self {
        self.omitted.all_resources = true;
        self
    }

    /// Whether to read every value back and compare it, and then the whole save. Without this, only
    /// the values that their type could misread are. By default [`to_file`](Self::to_file) does so,
    /// since it replaces a save that did load, and [`to_vec`](Self::to_vec) does not.
    pub fn verify(self, verify: bool) -> Self {
        Self { verify: Some(verify), ..self }
    }

    /// Saves to memory.
    ///
    /// # Errors
    ///
    /// If a chosen entity is dead, or a value would not load from this format as it is.
    pub fn to_vec(&self, format: Format) -> Result<Vec<u8>, SaveError> {
        self.encode(format, self.verify.unwrap_or(false))
    }

    /// Saves to a file. Whatever goes wrong, a crash included, the path holds either the file that
    /// was there or the whole new one.
    ///
    /// # Errors
    ///
    /// Those of [`to_vec`](Self::to_vec), and those of the file system.
    pub fn to_file(&self, path: impl AsRef<Path>, format: Format) -> Result<(), SaveError> {
        let (path, bytes) = (path.as_ref(), self.encode(format, self.verify.unwrap_or(true))?);
        file::replace(path, &bytes).map_err(|error| SaveError::Io { path: path.into(), error })
    }

    fn encode(&self, format: Format, verify: bool) -> Result<Vec<u8>, SaveError> {
        let bytes = format.write(&Selection::new(self.world, &self.omitted, verify)?)?;
        if verify {
            let rules = Rules { max_slots: usize::MAX, ..Rules::default() };
            format::read::<W>(&bytes, &rules).map_err(SaveError::Unreadable)?;
        }
        Ok(bytes)
    }
}

impl<W> fmt::Debug for Save<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save").field("omitted", &self.omitted).finish_non_exhaustive()
    }
}
