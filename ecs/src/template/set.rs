//! Checked templates, by name.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::string::String;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{Loader, Spawner, Template, TemplateError};
use crate::Entity;
use crate::data::DataWorld;
use crate::value::ValueError;

/// A checked set of templates for the world `W`. It is cheap to clone, and can be a resource.
///
/// ```
/// # #[cfg(feature = "xml")] {
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health] } }
/// use ecs::template::Loader;
///
/// let file = r#"<entity ref="Orc"><components><health max="8"/></components></entity>"#;
/// let templates = Loader::<Game>::new().parse([("orcs.xml", file)])?;
///
/// let mut game = Game::new();
/// let orc = templates.spawn("Orc", &mut game)?;
/// assert_eq!(game.get(orc), Some(&Health { max: 8 }));
/// assert_eq!(templates.get("Orcs").unwrap_err().nearest(), Some("Orc"));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Templates<W: DataWorld> {
    pub(super) by_name: Arc<BTreeMap<Arc<str>, Template<W>>>,
}

impl<W: DataWorld> Templates<W> {
    /// Loads a file, or every template file in and below a folder. [`Loader`] has more options.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or has a mistake.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, TemplateError> {
        Loader::new().load(path)
    }

    /// The template with this name. Letter case counts.
    ///
    /// # Errors
    ///
    /// If there is none. The error has the nearest name that there is.
    pub fn get(&self, name: &str) -> Result<&Template<W>, ValueError> {
        let unknown = || ValueError::unknown("template", name, self.iter().map(Template::name));
        let composed = || self.by_name.get(&*String::from_iter(name.nfc()));
        self.by_name.get(name).or_else(composed).ok_or_else(unknown)
    }

    /// The templates, in order of name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Template<W>> {
        self.by_name.values()
    }

    /// Spawns the template with this name.
    ///
    /// # Errors
    ///
    /// As for [`get`](Self::get) and [`Template::instance`].
    pub fn spawn(&self, name: &str, spawner: &mut impl Spawner<W>) -> Result<Entity, ValueError> {
        self.get(name)?.spawn(spawner)
    }
}

impl<W: DataWorld> Default for Templates<W> {
    fn default() -> Self {
        Self { by_name: Arc::default() }
    }
}

impl<W: DataWorld> Clone for Templates<W> {
    fn clone(&self) -> Self {
        Self { by_name: self.by_name.clone() }
    }
}

impl<W: DataWorld> fmt::Debug for Templates<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
