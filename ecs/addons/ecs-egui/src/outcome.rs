//! What the parts of the inspector report back from a frame.

use std::fmt::Display;

use ecs::Entity;

#[derive(Default)]
pub(crate) struct Outcome {
    /// The entity that the user asked to see.
    pub(crate) visit: Option<Entity>,
    /// How the last edit went, if there was one.
    pub(crate) edit: Option<Result<(), String>>,
}

impl Outcome {
    /// Notes the result of an edit, and says whether it was made.
    pub(crate) fn edited(&mut self, result: Result<(), impl Display>) -> bool {
        self.edit.insert(result.map_err(|error| error.to_string())).is_ok()
    }
}
