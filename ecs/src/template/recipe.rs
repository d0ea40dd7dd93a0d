//! One checked template.

use std::fmt;
use std::sync::Arc;
use std::vec::Vec;

use super::expand::{Field, Layer};
use super::node::Node;
use super::part::Part;
use super::{Instance, Spawner};
use crate::data::{ComponentData, DataWorld};
use crate::value::{Value, ValueError};
use crate::{Bundle, Entity};

/// A recipe for an entity and its children. It is cheap to clone, and a reload leaves it as it is.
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
/// let chief = templates.get("Orc")?.with_value("health.max", 20)?;
///
/// let mut game = Game::new();
/// let boss = chief.spawn(&mut game)?;
/// assert_eq!(game.get(boss), Some(&Health { max: 20 }));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Template<W: DataWorld> {
    pub(super) name: Arc<str>,
    pub(super) root: Arc<Node<W>>,
}

impl<W: DataWorld> Template<W> {
    /// The name in its `ref`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The assets that it, its bases and its children name, in order of name.
    pub fn assets(&self) -> impl ExactSizeIterator<Item = &str> {
        self.root.assets.iter().map(|asset| &**asset)
    }

    /// A copy with one component or field overridden, as `extends` would do it. `path` is the
    /// component's name and then any fields, with dots: `look.pivot.x`.
    ///
    /// # Errors
    ///
    /// If there is no such component or field, or `value` does not fit it.
    pub fn with_value(&self, path: &str, value: impl Into<Value>) -> Result<Self, ValueError> {
        let (name, fields) = path.split_once('.').unwrap_or((path, ""));
        let value = fields
            .rsplit_terminator('.')
            .fold(value.into(), |inner, key| Value::map([(key, inner)]));
        let component = ComponentData::named(name)?;
        let mut root = Node::clone(&self.root);
        root.insert(Part::new(component, Layer::plain(value), root.part(component))?);
        Ok(Self { name: self.name.clone(), root: Arc::new(root) })
    }

    /// Makes the components. Fields that the game claimed have their samples.
    ///
    /// # Errors
    ///
    /// Only if a type's `Deserialize` now refuses what it accepted at load.
    pub fn instance(&self) -> Result<Instance<W>, ValueError> {
        self.root.instance(None)
    }

    /// Makes the components, and asks `expand` for the value of each field that the game
    /// [claimed](super::Loader::claim_fields). The order of the calls is the same every time.
    ///
    /// # Errors
    ///
    /// If a value does not fit its field.
    pub fn expand(
        &self,
        mut expand: impl FnMut(&Field) -> Value,
    ) -> Result<Instance<W>, ValueError> {
        self.root.instance(Some(&mut expand))
    }

    /// Spawns the entity and its children.
    ///
    /// # Errors
    ///
    /// As for [`instance`](Self::instance).
    pub fn spawn(&self, spawner: &mut impl Spawner<W>) -> Result<Entity, ValueError> {
        Ok(self.instance()?.spawn(spawner))
    }

    /// Spawns the template once for each bundle, whose components replace the template's.
    ///
    /// # Errors
    ///
    /// As for [`instance`](Self::instance). The entities so far stay.
    pub fn spawn_batch(
        &self,
        spawner: &mut impl Spawner<W>,
        overrides: impl IntoIterator<Item = impl Bundle<W>>,
    ) -> Result<Vec<Entity>, ValueError> {
        overrides
            .into_iter()
            .map(|bundle| Ok(self.instance()?.with(bundle).spawn(spawner)))
            .collect()
    }
}

impl<W: DataWorld> Clone for Template<W> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), root: self.root.clone() }
    }
}

impl<W: DataWorld> fmt::Debug for Template<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Template").field(&self.name).finish()
    }
}
