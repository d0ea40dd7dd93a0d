//! Why templates did not load.

use std::string::ToString;
use std::vec::Vec;
use std::{fmt, vec};

use crate::value::ValueError;

/// Why templates did not load: one mistake or more, in order of file and line.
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
/// let file = r#"<entity ref="Orc"><components><health maxx="8"/></components></entity>"#;
/// let error = Loader::<Game>::new().parse([("orcs.xml", file)]).unwrap_err();
/// let mistake = &error.mistakes()[0];
/// assert_eq!((mistake.line(), mistake.nearest()), (Some(1), Some("max")));
/// # }
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct TemplateError {
    mistakes: Vec<ValueError>,
}

impl TemplateError {
    /// Succeeds only if there are no `mistakes`.
    pub(super) fn check(mut mistakes: Vec<ValueError>) -> Result<(), Self> {
        mistakes.sort_by(|a, b| (a.file(), a.line()).cmp(&(b.file(), b.line())));
        if mistakes.is_empty() { Ok(()) } else { Err(Self { mistakes }) }
    }

    /// The mistakes. There is at least one.
    pub fn mistakes(&self) -> &[ValueError] {
        &self.mistakes
    }
}

impl From<ValueError> for TemplateError {
    fn from(mistake: ValueError) -> Self {
        Self { mistakes: vec![mistake] }
    }
}

/// One line for each mistake.
impl fmt::Display for TemplateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.mistakes.iter().map(ToString::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// The same as `Display`, since this is what `unwrap` and `main` show.
impl fmt::Debug for TemplateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for TemplateError {}
