//! Entities that designers define in XML, JSON or RON files.
//!
//! Every mistake in a file is found when it is loaded. The manual has pages on templates and on
//! the file formats.
//!
//! ```
//! # #[cfg(feature = "xml")] {
//! use ecs::prelude::*;
//! use ecs::template::Loader;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
//! struct Health { max: u32, armour: u32 }
//!
//! world! { struct Game { components: [Health] } }
//!
//! let file = r#"
//!     <entity ref="Orc"><components><health max="8"/></components></entity>
//!     <entity ref="Chief" extends="Orc"><components><health armour="2"/></components></entity>"#;
//! let templates = Loader::new().parse([("orcs.xml", file)])?;
//!
//! let mut game = Game::new();
//! let chief = templates.spawn("Chief", &mut game)?;
//! assert_eq!(game.get(chief), Some(&Health { max: 8, armour: 2 }));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod definition;
mod error;
mod expand;
mod files;
mod folder;
mod format;
mod instance;
mod loader;
mod node;
mod part;
mod recipe;
mod resolve;
mod set;

pub use error::TemplateError;
pub use expand::Field;
pub use folder::TemplateFolder;
pub use instance::{Instance, Spawner};
pub use loader::Loader;
pub use recipe::Template;
pub use set::Templates;
