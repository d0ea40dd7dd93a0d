//! Reading values that an earlier version of their type wrote.

use std::fmt::Display;
use std::format;
use std::string::String;
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Data;

/// Saved values, which can be read once their type is known.
pub trait Source {
    /// Why they cannot be read.
    type Error;

    /// Reads all of them.
    fn read<T: Serialize + DeserializeOwned>(self) -> Result<Vec<T>, Self::Error>;

    /// Makes an error.
    fn error(message: String) -> Self::Error;
}

/// Reads values as `Old` or one of its forebears, and converts them.
pub fn migrate<Old, New, S>(version: u32, source: S) -> Result<Vec<New>, S::Error>
where
    Old: Data,
    New: Data + TryFrom<Old, Error: Display>,
    S: Source,
{
    let failed =
        |error| S::error(format!("cannot be migrated from version {}: {error}", Old::VERSION));
    let old = Old::read_version(version, source)?;
    old.into_iter().map(|old| New::try_from(old).map_err(failed)).collect()
}

/// Reads values that may be absent, and migrates those that are there.
pub(super) fn read_optional<T: Data, S: Source>(
    version: u32,
    source: S,
) -> Result<Vec<Option<T>>, S::Error> {
    let mut is_present = Vec::new();
    let mut values = T::read_version(version, Present(source, &mut is_present))?.into_iter();
    Ok(is_present
        .into_iter()
        .map(|is_present| if is_present { values.next() } else { None })
        .collect())
}

/// The values of a source of `Option`s. It notes where they were.
struct Present<'a, S>(S, &'a mut Vec<bool>);

impl<S: Source> Source for Present<'_, S> {
    type Error = S::Error;

    fn read<T: Serialize + DeserializeOwned>(self) -> Result<Vec<T>, S::Error> {
        let values = self.0.read::<Option<T>>()?;
        self.1.extend(values.iter().map(Option::is_some));
        Ok(values.into_iter().flatten().collect())
    }

    fn error(message: String) -> S::Error {
        S::error(message)
    }
}
