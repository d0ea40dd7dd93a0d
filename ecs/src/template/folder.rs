//! Reloading templates when their files change.

use std::fmt;
use std::path::PathBuf;
use std::string::{String, ToString};
use std::time::{Duration, SystemTime};
use std::vec::Vec;

use super::files::{self, Contents, Stamp};
use super::{Loader, TemplateError, Templates};
use crate::data::DataWorld;
use crate::value::ValueError;

/// The coarsest file clock in use, FAT's. Two edits within it can leave the same stamp.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// The last good [`Templates`] of a folder or file that may change.
///
/// ```
/// # #[cfg(feature = "xml")] {
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health] } }
/// use ecs::template::TemplateFolder;
///
/// # let path = std::env::temp_dir().join(format!("ecs-reload-{}", std::process::id()));
/// # std::fs::create_dir_all(&path)?;
/// std::fs::write(path.join("orcs.xml"), r#"<entity ref="Orc"/>"#)?;
/// let mut folder = TemplateFolder::<Game>::open(&path)?;
///
/// std::fs::write(path.join("rats.xml"), r#"<entity ref="Rat"/>"#)?;
/// assert!(folder.reload()?);
///
/// // A broken edit is reported, and the game carries on with what it had.
/// std::fs::write(path.join("rats.xml"), "<entity")?;
/// assert!(folder.reload().is_err());
/// assert!(folder.templates().get("Rat").is_ok());
/// # std::fs::remove_dir_all(&path)?;
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TemplateFolder<W: DataWorld> {
    loader: Loader<W>,
    path: PathBuf,
    templates: Templates<W>,
    error: Option<TemplateError>,
    /// What the last look found: the files, or why they could not be read.
    contents: Option<Result<Contents, String>>,
    /// The stamps of those files, once they are old enough to be trusted.
    stamps: Option<Vec<Stamp>>,
}

impl<W: DataWorld> TemplateFolder<W> {
    /// Loads every template file in and below `path`. [`Loader::watch`] adds the game's checks.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or has a mistake.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, TemplateError> {
        Self::new(Loader::new(), path.into())
    }

    pub(super) fn new(loader: Loader<W>, path: PathBuf) -> Result<Self, TemplateError> {
        let templates = Templates::default();
        let mut folder =
            Self { loader, path, templates, error: None, contents: None, stamps: None };
        folder.reload()?;
        Ok(folder)
    }

    /// The templates as they last loaded.
    pub fn templates(&self) -> &Templates<W> {
        &self.templates
    }

    /// Loads the templates again if a file has changed, come or gone, and says whether it did.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or has a mistake. The templates are then as they were. The error is
    /// returned once, and stays in [`error`](Self::error) until the files are good again.
    pub fn reload(&mut self) -> Result<bool, TemplateError> {
        let contents = match self.look() {
            Ok(None) => return Ok(false),
            Ok(Some(contents)) => Ok(contents),
            Err(error) => Err(error),
        };
        let seen = Some(contents.clone().map_err(|error| error.to_string()));
        if seen == self.contents {
            return Ok(false);
        }
        self.contents = seen;
        let loaded =
            contents.map_err(TemplateError::from).and_then(|files| self.loader.parse(files));
        self.error = loaded.as_ref().err().cloned();
        self.templates = loaded?;
        Ok(true)
    }

    /// Reads the files, unless their stamps show that they have not changed.
    fn look(&mut self) -> Result<Option<Contents>, ValueError> {
        let now = SystemTime::now();
        let trusted = self.stamps.take();
        let stamps = files::list(&self.path)?;
        let contents =
            (trusted.as_ref() != Some(&stamps)).then(|| files::read(&stamps)).transpose()?;
        let is_old = |stamp: &Stamp| {
            let age = stamp.modified.and_then(|time| now.duration_since(time).ok());
            age.is_some_and(|age| age > CLOCK_STEP)
        };
        self.stamps = stamps.iter().all(is_old).then_some(stamps);
        Ok(contents)
    }

    /// Why the files, as last seen, do not load.
    pub fn error(&self) -> Option<&TemplateError> {
        self.error.as_ref()
    }
}

impl<W: DataWorld> fmt::Debug for TemplateFolder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TemplateFolder")
            .field("path", &self.path)
            .field("templates", &self.templates)
            .field("error", &self.error)
            .finish_non_exhaustive()
    }
}
