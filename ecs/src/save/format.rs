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
    /// Compact binary with a checksum, whose values are in postcard's wire format.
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
            Self::Json => text::write::<W, text::Json>(selection),
            #[cfg(feature = "ron")]
            Self::Ron => text::write::<W, text::Ron>(selection),
            #[cfg(feature = "postcard")]
            Self::Postcard => binary::write(selection),
        }
    }
}

/// Reads a save in any encoding, and checks all that does not depend on the state of a world.
pub(super) fn read<W: DataWorld>(bytes: &[u8], rules: &Rules) -> Result<Contents<W>, LoadError> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let feature = match text.trim_ascii_start() {
        _ if bytes.iter().zip(&MAGIC).all(|(a, b)| a == b) && !bytes.is_empty() => "postcard",
        [b'{', ..] => "json",
        [b'(' | b'/' | b'#', ..] => "ron",
        _ => return Err(LoadErrorKind::NotASave.into()),
    };
    let contents = match feature {
        #[cfg(feature = "json")]
        "json" => text::read::<W, text::Json>(text, rules)?,
        #[cfg(feature = "ron")]
        "ron" => text::read::<W, text::Ron>(text, rules)?,
        #[cfg(feature = "postcard")]
        "postcard" => binary::read(bytes, rules)?,
        _ => return Err(LoadErrorKind::FormatDisabled { feature }.into()),
    };
    contents.validate()?;
    Ok(contents)
}
