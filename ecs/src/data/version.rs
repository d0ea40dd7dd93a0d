//! Reading values that an earlier version of their type wrote.

use std::fmt::Display;
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Data;
use super::nested::NestedTypes;
use crate::codec::{Fault, Values};

/// Lists the `Data` types inside the one that is being read.
pub(crate) type Nested = fn(&mut NestedTypes);

/// Saved values, which can be read once their type is known.
pub trait Source {
    /// Reads all of them.
    fn read<T: Serialize + DeserializeOwned>(self, nested: Nested) -> Result<Vec<T>, Fault>;
}

/// The source that saves use. It names no type.
pub struct Stored<'a>(pub(crate) &'a mut Fill<'a>);

type Fill<'a> = dyn FnMut(&mut dyn Values, Nested) -> Result<(), Fault> + 'a;

impl Source for Stored<'_> {
    fn read<T: Serialize + DeserializeOwned>(self, nested: Nested) -> Result<Vec<T>, Fault> {
        let mut values = Vec::new();
        match (self.0)(&mut values, nested) {
            Ok(()) => Ok(values),
            Err(fault) => Err(fault),
        }
    }
}

/// Reads values as `Old` or one of its forebears, and converts them.
pub fn migrate<Old, New, S>(version: u32, source: S) -> Result<Vec<New>, Fault>
where
    Old: Data,
    New: Data + TryFrom<Old, Error: Display>,
    S: Source,
{
    let failed = |error| {
        Fault::new(format_args!("cannot be migrated from version {}: {error}", Old::VERSION))
    };
    let old = Old::read_version(version, source)?;
    old.into_iter().map(|old| New::try_from(old).map_err(failed)).collect()
}

/// Reads values that may be absent, and migrates those that are there.
pub(super) fn read_optional<T: Data, S: Source>(
    version: u32,
    source: S,
) -> Result<Vec<Option<T>>, Fault> {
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
    fn read<T: Serialize + DeserializeOwned>(self, nested: Nested) -> Result<Vec<T>, Fault> {
        let values = self.0.read::<Option<T>>(nested)?;
        self.1.extend(values.iter().map(Option::is_some));
        Ok(values.into_iter().flatten().collect())
    }
}
