//! Choosing what to load, and how.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::string::String;

use super::contents::Contents;
use super::error::{LoadError, LoadErrorKind};
use super::loaded::Loaded;
use super::rules::Rules;
use super::{file, format};
use crate::data::DataWorld;

/// A load that is about to be made, of a save in any [`Format`](super::Format).
///
/// The whole save is read and checked before the world is touched, so an error changes nothing.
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
/// let hero = game.spawn(Health { max: 10 });
/// let bytes = Save::of(&game).to_vec(Format::Json)?;
/// game.despawn(hero)?;
///
/// Load::bytes(&bytes).replace(&mut game)?;
/// assert_eq!(game.get(hero), Some(&Health { max: 10 }));
///
/// Load::bytes(&bytes).merge(&mut game)?;
/// assert_eq!(game.len(), 2);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is loaded until `replace` or `merge` is called"]
pub struct Load<'a> {
    origin: Origin<'a>,
    rules: Rules,
    max_bytes: usize,
    resources: Option<bool>,
    allows_known_uuids: bool,
}

#[derive(Clone)]
enum Origin<'a> {
    Bytes(&'a [u8]),
    File(PathBuf),
}

impl<'a> Load<'a> {
    /// A save in memory.
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self::new(Origin::Bytes(bytes))
    }

    /// A save in a file.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self::new(Origin::File(path.as_ref().into()))
    }

    fn new(origin: Origin<'a>) -> Self {
        Self {
            origin,
            rules: Rules::default(),
            max_bytes: 1 << 30,
            resources: None,
            allows_known_uuids: false,
        }
    }

    /// Skips a component or resource that the program no longer has.
    pub fn skip(mut self, name: impl Into<String>) -> Self {
        self.rules.skipped.push(name.into());
        self
    }

    /// Takes what the save calls `saved` for the type called `name`. Where two groups have a type of
    /// one name, and the save does not say whose it holds, this does: `rename("Body", "Physics::Body")`.
    pub fn rename(mut self, saved: impl Into<String>, name: impl Into<String>) -> Self {
        self.rules.renamed.push((saved.into(), name.into()));
        self
    }

    /// Skips every component and resource that the world does not save.
    pub fn skip_unknown(mut self) -> Self {
        self.rules.skips_unknown = true;
        self
    }

    /// Whether saved resources replace the world's. By default they do in
    /// [`replace`](Self::replace), and do not in [`merge`](Self::merge).
    pub fn resources(self, are_loaded: bool) -> Self {
        Self { resources: Some(are_loaded), ..self }
    }

    /// Makes [`merge`](Self::merge) accept an entity whose UUID the world has already. The world's
    /// entity stays as it is, and takes the place of the saved one in references.
    pub fn allow_known_uuids(self) -> Self {
        Self { allows_known_uuids: true, ..self }
    }

    /// Refuses a save that spans more slots, counted in blocks of 64. The default is 2²⁴.
    pub fn max_slots(mut self, limit: usize) -> Self {
        self.rules.max_slots = limit;
        self
    }

    /// Refuses a longer save. The default is 1 GiB.
    pub fn max_bytes(self, limit: usize) -> Self {
        Self { max_bytes: limit, ..self }
    }

    /// Despawns the entities of `world`, drops its events and the commands of a paused schedule,
    /// and puts the save in their place.
    ///
    /// A save of a whole world brings back its handles, its order of iteration and the ids of its
    /// future spawns. Handles from before the call mean nothing afterwards.
    ///
    /// # Errors
    ///
    /// Any [`LoadErrorKind`] but `KnownUuid`.
    pub fn replace<W: DataWorld>(&self, world: &mut W) -> Result<Loaded, LoadError> {
        self.load(true, |contents| contents.replace(world))
    }

    /// Adds the saved entities to `world` under new handles, and updates the references among
    /// them. A reference to any other entity becomes [`Entity::PLACEHOLDER`](crate::Entity::PLACEHOLDER),
    /// unless that entity had a UUID that `world` has too.
    ///
    /// # Errors
    ///
    /// Any [`LoadErrorKind`].
    pub fn merge<W: DataWorld>(&self, world: &mut W) -> Result<Loaded, LoadError> {
        self.load(false, |contents| contents.merge(world, self.allows_known_uuids))
    }

    fn load<W: DataWorld>(
        &self,
        replaces: bool,
        install: impl FnOnce(Contents<W>) -> Result<Loaded, LoadErrorKind>,
    ) -> Result<Loaded, LoadError> {
        let loaded = self.read_bytes().and_then(|bytes| {
            let mut contents = format::read(&bytes, &self.rules)?;
            if !self.resources.unwrap_or(replaces) {
                contents.sections.resources.clear();
            }
            contents
                .sections
                .take_spares(replaces, || Ok(format::read(&bytes, &self.rules)?.sections))?;
            drop(bytes);
            Ok(install(contents)?)
        });
        match &self.origin {
            Origin::Bytes(_) => loaded,
            Origin::File(path) => loaded.map_err(|error| error.in_file(path)),
        }
    }

    fn read_bytes(&self) -> Result<Cow<'_, [u8]>, LoadError> {
        let limit = self.max_bytes;
        match &self.origin {
            Origin::File(path) => Ok(file::read(path, limit)?.into()),
            Origin::Bytes(bytes) if bytes.len() <= limit => Ok(Cow::Borrowed(bytes)),
            Origin::Bytes(_) => Err(LoadErrorKind::TooLarge { what: "bytes", limit }.into()),
        }
    }
}

impl fmt::Debug for Load<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Load").field("rules", &self.rules).finish_non_exhaustive()
    }
}
