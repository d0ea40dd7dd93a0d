//! What files and scripts call types, and finding a type by that.

use super::Data;
use crate::value::{ValueError, names};

/// What files and scripts call a type.
#[derive(Clone, Copy)]
pub struct Names {
    name: &'static str,
    aliases: &'static [&'static str],
}

impl Names {
    /// The names of `T`.
    pub const fn of<T: Data>() -> Self {
        Self { name: T::NAME, aliases: T::ALIASES }
    }

    /// The name, and then each alias.
    pub(super) const fn nth(&self, position: usize) -> Option<&'static str> {
        match position {
            0 => Some(self.name),
            _ if position <= self.aliases.len() => Some(self.aliases[position - 1]),
            _ => None,
        }
    }

    fn iter(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

/// The name in a row that is known to have one.
pub(super) fn at(table: &[Option<Names>], index: usize) -> &'static str {
    table[index].expect("only a type that has names has a handle").name
}

/// The row of `table` that answers to `name`. `listed` is each row's type as `world!` lists it.
pub(super) fn find(
    what: &str,
    name: &str,
    table: &'static [Option<Names>],
    listed: impl Iterator<Item = &'static str>,
) -> Result<usize, ValueError> {
    let rows = || table.iter().enumerate().filter_map(|(index, row)| Some((index, row.as_ref()?)));
    let exact = rows().find(|(_, row)| row.iter().any(|known| known == name));
    let found =
        exact.or_else(|| rows().find(|(_, row)| row.iter().any(|known| names::same(known, name))));
    found.map(|(index, _)| index).ok_or_else(|| {
        let is_meant =
            |path: &str| path.rsplit(':').next().is_some_and(|last| names::same(last, name));
        match listed.zip(table).find(|(path, row)| row.is_none() && is_meant(path)) {
            Some((path, _)) => ValueError::new(format_args!(
                "the {what} `{path}` has not opted in to being `Data`"
            )),
            None => ValueError::unknown(what, name, rows().map(|(_, row)| row.name)),
        }
    })
}
