//! What files and scripts call types, and finding a type by that.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::Data;
use super::handles::ErasedFields;
use crate::value::{Excerpt, ValueError, names};

/// What files and scripts call a type.
#[derive(Clone, Copy)]
pub struct Names {
    name: &'static str,
    aliases: &'static [&'static str],
    /// The group that has the type, as `world!` lists it. Empty for the world's own.
    pub(crate) group: &'static str,
    /// A better way to its handles than its `EntityFields`, if it is generic and has one.
    #[cfg_attr(
        not(any(feature = "json", feature = "postcard", feature = "ron")),
        allow(dead_code)
    )]
    pub(crate) fields: Option<ErasedFields>,
}

impl Names {
    /// The names of `T`.
    pub const fn of<T: Data>() -> Self {
        Self { name: T::NAME, aliases: T::ALIASES, group: "", fields: None }
    }

    /// One row of a table.
    pub const fn row(names: Option<Self>, fields: Option<ErasedFields>) -> Option<Self> {
        match names {
            Some(names) => Some(Self { fields, ..names }),
            None => None,
        }
    }

    /// The tables of a world and its groups as one, which has `N` rows.
    pub const fn join<const N: usize>(
        mut tables: &[(&'static str, &[Option<Self>])],
    ) -> [Option<Self>; N] {
        let (mut joined, mut filled) = ([None; N], 0);
        while let [(group, table), rest @ ..] = tables {
            let mut row = 0;
            while row < table.len() {
                if let Some(names) = table[row] {
                    joined[filled + row] = Some(Self { group, ..names });
                }
                row += 1;
            }
            (filled, tables) = (filled + row, rest);
        }
        joined
    }

    /// The name, after that of its group.
    pub(crate) fn qualified(&self) -> String {
        match self.group {
            "" => self.name.into(),
            group => format!("{group}::{}", self.name),
        }
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.iter().any(|known| known == name || names::same(known, name))
    }

    /// Whether `name` is the end of its group's path and then its own, with any separators.
    fn answers_in_group(&self, name: &str) -> bool {
        let starts = std::iter::once(0).chain(self.group.match_indices("::").map(|(at, _)| at + 2));
        let mut paths =
            starts.flat_map(|at| self.iter().map(move |own| format!("{}{own}", &self.group[at..])));
        !self.group.is_empty()
            && paths.any(|path| names::same(&path.replace(':', ""), &name.replace(':', "")))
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

fn rows(table: &[Option<Names>]) -> impl Iterator<Item = (usize, &Names)> {
    table.iter().enumerate().filter_map(|(index, row)| Some((index, row.as_ref()?)))
}

/// The row that a save names, if its group is still listed in the same way.
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
pub(crate) fn find_saved(table: &[Option<Names>], qualified: &str) -> Option<usize> {
    let (group, name) = qualified.rsplit_once("::").unwrap_or(("", qualified));
    let rows = || rows(table).filter(|(_, row)| row.group == group);
    let exact = rows().find(|(_, row)| row.name == name);
    exact.or_else(|| rows().find(|(_, row)| row.answers_to(name))).map(|(index, _)| index)
}

/// The row of `table` that answers to `name`. `listed` is each row's type as `world!` lists it.
pub(super) fn find(
    what: &str,
    name: &str,
    table: &'static [Option<Names>],
    listed: impl Iterator<Item = &'static str>,
) -> Result<usize, ValueError> {
    let ways: [&dyn Fn(&Names) -> bool; 3] =
        [&|row| row.iter().any(|known| known == name), &|row| row.answers_to(name), &|row| {
            row.answers_in_group(name)
        }];
    let found =
        ways.iter().find_map(|way| rows(table).find(|(_, row)| way(row)).map(|found| (way, found)));
    // The world's own rows come first, and win.
    if let Some((way, (index, first))) = found
        && !first.group.is_empty()
        && rows(table).any(|(other, row)| other > index && way(row))
    {
        let all: Vec<_> =
            rows(table).filter(|(_, row)| way(row)).map(|(_, row)| row.qualified()).collect();
        return Err(ValueError::new(format_args!(
            "`{}` could be `{}`; write one of these, with `-` for `::` in XML",
            Excerpt(name),
            all.join("` or `")
        )));
    }
    found.map(|(_, (index, _))| index).ok_or_else(|| {
        let is_meant =
            |path: &str| path.rsplit(':').next().is_some_and(|last| names::same(last, name));
        match listed.zip(table).find(|(path, row)| row.is_none() && is_meant(path)) {
            Some((path, _)) => ValueError::new(format_args!(
                "the {what} `{path}` has not opted in to being `Data`"
            )),
            None => ValueError::unknown(what, name, rows(table).map(|(_, row)| row.name)),
        }
    })
}
