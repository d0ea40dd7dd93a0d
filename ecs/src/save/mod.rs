//! Saving a world, or part of one, and loading it again.
//!
//! A save holds the components that derive [`Data`](macro@crate::Data) and the resources that are
//! listed as `#[data]`. The manual has pages on saves and on the file formats.
//!
//! ```
//! # #[cfg(feature = "json")] {
//! use ecs::prelude::*;
//! use ecs::save::{Format, Load, Save};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Component, Data, Serialize, Deserialize)]
//! struct Health(u32);
//! #[derive(Component, Data, Serialize, Deserialize)]
//! struct Hunts(Entity);
//!
//! world! { struct Game { components: [Health, Hunts] } }
//!
//! let mut game = Game::new();
//! let rat = game.spawn(Health(5));
//! let cat = game.spawn(Hunts(rat));
//! let bytes = Save::of(&game).to_vec(Format::Json)?;
//!
//! // The same world, with the same handles.
//! let mut later = Game::new();
//! Load::bytes(&bytes).replace(&mut later)?;
//! assert_eq!(later.get::<Health>(rat).unwrap().0, 5);
//!
//! // A second cat, which hunts a second rat.
//! let copies = Load::bytes(&bytes).merge(&mut later)?;
//! let prey = later.get::<Hunts>(copies.get(cat).unwrap()).unwrap().0;
//! assert_eq!(Some(prey), copies.get(rat));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allocator;
#[cfg(feature = "postcard")]
mod binary;
mod contents;
mod error;
mod file;
mod format;
mod install;
mod load;
mod loaded;
mod numbers;
mod roster;
mod rules;
mod sections;
mod selection;
mod sink;
#[cfg(any(feature = "json", feature = "ron"))]
mod text;
mod types;
mod validate;
mod write;

pub use error::{LoadError, LoadErrorKind, SaveError};
pub use format::Format;
pub use load::Load;
pub use loaded::Loaded;
pub use write::Save;

/// The version of the file format that this release writes. It reads every version up to this.
pub const FORMAT_VERSION: u32 = 2;

/// How a binary save starts. A transfer as text would change it.
const MAGIC: [u8; 8] = *b"\x89ECS\r\n\x1a\n";
