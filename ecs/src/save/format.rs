//! The encodings, and telling them apart.

use std::vec::Vec;

use super::MAGIC;
#[cfg(feature = "postcard")]
use super::binary;
use super::contents::Contents;
use super::error::{LoadError, LoadErrorKind, SaveError};
use super::rules::Rules;
use super::selection::Selection;
#[cfg(any(feature = "json", feature = "ron"))]
use super::text;
use crate::data::DataWorld;
#[cfg(any(feature = "json", feature = "ron"))]
use crate::text::Notation;

/// An encoding to save in. Loading tells them apart by content.
///
/// ```
/// # #[cfg(all(feature = "json", feature = "ron"))] {
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Component, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
/// # struct Health { max: u32 }
/// # world! { struct Game { components: [Health] } }
/// use ecs::save::{Format, Load, Save};
///
/// let mut game = Game::new();
/// let hero = game.spawn(Health { max: 10 });
/// for format in [Format::Json, Format::Ron] {
///     let bytes = Save::of(&game).to_vec(format)?;
///     let mut later = Game::new();
///     Load::bytes(&bytes).replace(&mut later)?;
///     assert_eq!(later.get(hero), Some(&Health { max: 10 }));
/// }
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// JSON, with one value to a line.
    #[cfg(feature = "json")]
    Json,
    /// RON, with one value to a line.
    #[cfg(feature = "ron")]
    Ron,
    /// Compact binary with a checksum, whose scalars are in postcard's wire format.
    #[cfg(feature = "postcard")]
    Postcard,
}

impl Format {
    pub(super) fn write<W: DataWorld>(
        self,
        selection: &Selection<'_, W>,
    ) -> Result<Vec<u8>, SaveError> {
        match self {
            #[cfg(feature = "json")]
            Self::Json => text::write(selection, Notation::Json),
            #[cfg(feature = "ron")]
            Self::Ron => text::write(selection, Notation::Ron),
            #[cfg(feature = "postcard")]
            Self::Postcard => binary::write(selection),
        }
    }
}

/// Reads a save in any encoding, and checks all that does not depend on the state of a world.
pub(super) fn read<W: DataWorld>(bytes: &[u8], rules: &Rules) -> Result<Contents<W>, LoadError> {
    let is_binary = !bytes.is_empty() && bytes.iter().zip(&MAGIC).all(|(a, b)| a == b);
    let mut contents: Contents<W> = match is_binary {
        #[cfg(feature = "postcard")]
        true => binary::read(bytes, rules)?,
        #[cfg(not(feature = "postcard"))]
        true => return Err(LoadErrorKind::FormatDisabled { feature: "postcard" }.into()),
        #[cfg(any(feature = "json", feature = "ron"))]
        false => text::read(bytes, rules)?,
        #[cfg(not(any(feature = "json", feature = "ron")))]
        false => {
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            return Err(unread_text(text.trim_ascii_start().first().copied()).into());
        }
    };
    contents.validate()?;
    Ok(contents)
}

/// Why text that starts with this byte is not read.
pub(super) fn unread_text(first: Option<u8>) -> LoadErrorKind {
    match first {
        Some(b'{') => LoadErrorKind::FormatDisabled { feature: "json" },
        Some(b'(' | b'/' | b'#') => LoadErrorKind::FormatDisabled { feature: "ron" },
        _ => LoadErrorKind::NotASave,
    }
}
