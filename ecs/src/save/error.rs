//! Why a save or a load failed.

use std::boxed::Box;
use std::path::{Path, PathBuf};
use std::string::{String, ToString};
use std::{error, fmt, io};

use super::FORMAT_VERSION;
use crate::Entity;
use crate::value::Excerpt;

/// Why a world was not saved. A file that was there is as it was.
///
/// ```
/// # #[cfg(feature = "json")] {
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health] } }
/// use ecs::save::{Format, Save, SaveError};
///
/// let mut game = Game::new();
/// let rat = game.spawn(Health { max: 2 });
/// game.despawn(rat)?;
/// let error = Save::of(&game).only([rat]).to_vec(Format::Json).unwrap_err();
/// assert!(matches!(error, SaveError::NoSuchEntity(entity) if entity == rat));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum SaveError {
    /// The file could not be written.
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// An entity that was chosen is not alive.
    NoSuchEntity(Entity),
    /// The format cannot hold a value, it would load as another, or its type refused to be serialised.
    #[non_exhaustive]
    Value {
        /// The stable name of the component or resource.
        name: &'static str,
        /// Whose component it is.
        entity: Option<Entity>,
        /// What is wrong.
        message: String,
    },
    /// What was written would not load.
    Unreadable(LoadError),
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { path, error } => write!(f, "cannot write {}: {error}", path.display()),
            Self::NoSuchEntity(entity) => write!(f, "cannot save entity {entity}: it is not alive"),
            Self::Value { name, entity: Some(entity), message } => {
                write!(f, "cannot save `{name}` of entity {entity}: {message}")
            }
            Self::Value { name, message, .. } => write!(f, "cannot save `{name}`: {message}"),
            Self::Unreadable(error) => write!(f, "the save would not load: {error}"),
        }
    }
}

impl error::Error for SaveError {}

/// Why a save was not loaded, and where in it. The world is as it was.
///
/// ```
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health] } }
/// use ecs::save::{Load, LoadErrorKind};
///
/// let mut game = Game::new();
/// let hero = game.spawn(Health { max: 10 });
/// let error = Load::file("no/such/file.sav").replace(&mut game).unwrap_err();
/// assert!(matches!(error.kind(), LoadErrorKind::Io { .. }));
/// assert!(game.contains(hero));
/// ```
#[derive(Debug)]
pub struct LoadError(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: LoadErrorKind,
    path: Option<PathBuf>,
    line: Option<usize>,
}

impl LoadError {
    pub(super) fn new(kind: LoadErrorKind, line: Option<usize>) -> Self {
        Self(Box::new(Details { kind, path: None, line }))
    }

    pub(super) fn in_file(mut self, path: &Path) -> Self {
        self.0.path = Some(path.into());
        self
    }

    /// What is wrong.
    pub fn kind(&self) -> &LoadErrorKind {
        &self.0.kind
    }

    /// The file, if the save came from one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line of a text save at which the fault showed, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }
}

impl From<LoadErrorKind> for LoadError {
    fn from(kind: LoadErrorKind) -> Self {
        Self::new(kind, None)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path(), self.line()) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.kind().fmt(f)
    }
}

impl error::Error for LoadError {}

/// What is wrong with a save. Entities are named as the file names them.
#[derive(Debug)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// The file could not be read.
    Io(io::Error),
    /// It is something other than a save.
    NotASave,
    /// It is in an encoding that this build cannot read.
    #[non_exhaustive]
    FormatDisabled {
        /// The feature of `ecs` that reads it.
        feature: &'static str,
    },
    /// It has a version of the file format that this release does not know.
    #[non_exhaustive]
    FormatVersion {
        /// The file's version.
        version: u32,
    },
    /// A binary save is shorter than it says.
    Truncated,
    /// A binary save does not match its checksum.
    Corrupted,
    /// Its syntax or structure is wrong.
    Malformed(String),
    /// It has a component or resource that the world does not save.
    #[non_exhaustive]
    Unknown {
        /// The name in the file.
        name: String,
        /// The name in the world that is most like it.
        nearest: Option<String>,
    },
    /// It has a version of a type from which there is no migration.
    #[non_exhaustive]
    Version {
        /// The stable name of the type.
        name: &'static str,
        /// The version in the file.
        saved: u32,
        /// The version in this program.
        current: u32,
    },
    /// A value does not fit its type.
    #[non_exhaustive]
    Value {
        /// The stable name of the type.
        name: &'static str,
        /// What is wrong.
        message: String,
    },
    /// A slot is listed twice, or given one component twice.
    #[non_exhaustive]
    RepeatedEntity {
        /// The slot.
        index: u32,
    },
    /// Following a relation leads back to the start.
    #[non_exhaustive]
    Cycle {
        /// The stable name of the relation.
        name: &'static str,
        /// An entity on the cycle.
        entity: Entity,
    },
    /// It goes beyond a limit.
    #[non_exhaustive]
    TooLarge {
        /// What there are too many of.
        what: &'static str,
        /// The most that are allowed.
        limit: usize,
    },
    /// Its entities do not fit in a fixed-capacity world.
    WorldFull,
    /// One of its entities has a UUID that the world has already.
    #[non_exhaustive]
    KnownUuid {
        /// The entity in the file.
        saved: Entity,
        /// The entity in the world.
        present: Entity,
    },
}

impl LoadErrorKind {
    pub(super) fn malformed(message: impl fmt::Display) -> Self {
        Self::Malformed(message.to_string())
    }
}

impl fmt::Display for LoadErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::NotASave => f.write_str("this is not a save"),
            Self::FormatDisabled { feature } => {
                write!(f, "reading this save needs the feature `{feature}` of `ecs`")
            }
            Self::FormatVersion { version } => {
                write!(
                    f,
                    "the save has format version {version}, and this release reads up to {FORMAT_VERSION}"
                )
            }
            Self::Truncated => f.write_str("the save is cut short"),
            Self::Corrupted => f.write_str("the save is corrupted: its checksum does not match"),
            Self::Malformed(message) => f.write_str(message),
            Self::Unknown { name, nearest } => {
                write!(f, "the world saves nothing called `{}`", Excerpt(name))?;
                if let Some(nearest) = nearest {
                    write!(f, " (the nearest name is `{nearest}`)")?;
                }
                f.write_str(": give its type that `#[data(alias)]`, or `skip` it")
            }
            Self::Version { name, saved, current } if saved > current => {
                write!(
                    f,
                    "`{name}` was saved at version {saved}, and this program has only {current}"
                )
            }
            Self::Version { name, saved, current } => write!(
                f,
                "`{name}` has no migration from version {saved} to {current}: declare one with `#[data(from = ..)]`"
            ),
            Self::Value { name, message } => write!(f, "`{name}`: {message}"),
            Self::RepeatedEntity { index } => {
                write!(f, "the entity in slot {index} is listed twice")
            }
            Self::Cycle { name, entity } => write!(f, "`{name}` links entity {entity} in a cycle"),
            Self::TooLarge { what: what @ ("slots" | "bytes"), limit } => {
                write!(f, "the save has more than {limit} {what}: `Load::max_{what}` allows more")
            }
            Self::TooLarge { what, limit } => write!(f, "the save has more than {limit} {what}"),
            Self::WorldFull => f.write_str("the save's entities do not fit the world's capacity"),
            Self::KnownUuid { saved, present } => {
                write!(f, "saved entity {saved} has the UUID of the world's entity {present}")
            }
        }
    }
}
