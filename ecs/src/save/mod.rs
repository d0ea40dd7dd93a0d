//! Saving a world, or part of one, and loading it again.
//!
//! A save holds the components that derive [`Data`](macro@crate::Data) and the resources that are
//! listed as `#[data]`. `docs/saves.md` describes the formats, migrations and limits.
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

mod adapt;
#[cfg(feature = "postcard")]
mod binary;
mod contents;
mod error;
mod file;
mod format;
mod identity;
mod install;
mod load;
mod roster;
#[expect(unsafe_code)]
mod selection;
#[cfg(feature = "postcard")]
mod shape;
mod staged;
#[cfg(any(feature = "json", feature = "ron"))]
mod text;
mod validate;
mod write;

pub use error::{LoadError, LoadErrorKind, SaveError};
pub use format::{FORMAT_VERSION, Format};
pub use load::{Load, Loaded};
pub use write::Save;
