//! The component that attaches a script.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

/// Attaches a script to an entity: `<script file="guard.lua" />` in a template.
///
/// It holds no Lua state, so it is saved and rolled back like any other data.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Script {
    /// The path within the scripts' folder, with `/` between its parts.
    pub file: String,
}

impl Script {
    /// Attaches this file.
    pub fn new(file: impl Into<String>) -> Self {
        Self { file: file.into() }
    }
}
