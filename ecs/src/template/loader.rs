//! The way from files to a checked set.

use std::boxed::Box;
use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::expand::{Claim, Field};
use super::{TemplateError, TemplateFolder, Templates, definition, files, format, resolve};
use crate::data::DataWorld;
use crate::value::Value;

type AssetCheck = dyn Fn(&str) -> Result<(), String> + Send + Sync;

/// Loads [`Templates`], with the game's own checks.
///
/// ```
/// # #[cfg(feature = "xml")] {
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health] } }
/// use ecs::template::Loader;
/// use ecs::value::Value;
///
/// // Dice are no number, so the game claims them, and rolls them at each spawn.
/// let file = r#"<entity ref="Orc"><components><health max="2d6"/></components></entity>"#;
/// let templates = Loader::<Game>::new()
///     .claim_fields(|field| Ok((field.text == "2d6").then(|| Value::from(7))))
///     .parse([("orcs.xml", file)])?;
///
/// let mut game = Game::new();
/// let orc = templates.get("Orc")?.expand(|_| Value::from(11))?.spawn(&mut game);
/// assert_eq!(game.get(orc), Some(&Health { max: 11 }));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Loader<W> {
    pub(super) claim: Option<Box<Claim>>,
    pub(super) check_asset: Option<Box<AssetCheck>>,
    world: PhantomData<fn() -> W>,
}

impl<W> Default for Loader<W> {
    fn default() -> Self {
        Self { claim: None, check_asset: None, world: PhantomData }
    }
}

impl<W: DataWorld> Loader<W> {
    /// A loader that claims no fields and accepts any asset.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the game claim fields, to fill them in with [`Template::expand`](super::Template::expand).
    ///
    /// `claim` sees every text in every component. For one of its own it returns a sample, which
    /// is checked against the field's type now, and is the value when nothing is expanded. An
    /// `Err` is reported as a mistake in the file.
    #[must_use]
    pub fn claim_fields(
        self,
        claim: impl Fn(&Field) -> Result<Option<Value>, String> + Send + Sync + 'static,
    ) -> Self {
        Self { claim: Some(Box::new(claim)), ..self }
    }

    /// Calls `check` for each asset that a template names. An `Err` is a mistake in the file.
    #[must_use]
    pub fn check_assets(
        self,
        check: impl Fn(&str) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self { check_asset: Some(Box::new(check)), ..self }
    }

    /// Loads a file, or every template file in and below a folder.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or has a mistake.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Templates<W>, TemplateError> {
        self.parse(files::read(&files::list(path.as_ref())?)?)
    }

    /// Like [`load`](Self::load), and remembers the path in order to reload it.
    ///
    /// # Errors
    ///
    /// As for `load`.
    pub fn watch(self, path: impl Into<PathBuf>) -> Result<TemplateFolder<W>, TemplateError> {
        TemplateFolder::new(self, path.into())
    }

    /// Loads files that are in memory, each a name and its contents. The name gives the format.
    ///
    /// # Errors
    ///
    /// If a file has a mistake.
    pub fn parse(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<Templates<W>, TemplateError> {
        let (mut definitions, mut mistakes) = (Vec::new(), Vec::new());
        for (path, bytes) in files {
            match format::parse(path.as_ref(), bytes.as_ref()) {
                Ok(file) => definitions.extend(definition::definitions(&file, &mut mistakes)),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        // Going on would blame every template that extends one that could not be read.
        TemplateError::check(std::mem::take(&mut mistakes))?;
        let by_name = resolve::resolve(self, &definitions, &mut mistakes);
        TemplateError::check(mistakes)?;
        Ok(Templates { by_name: Arc::new(by_name) })
    }
}

impl<W> fmt::Debug for Loader<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("claims_fields", &self.claim.is_some())
            .field("checks_assets", &self.check_asset.is_some())
            .finish()
    }
}
