//! Stable names: looking them up, and proving at compile time that they are distinct.

use super::{Data, DataWorld};
use crate::diagnose::refuse;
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

    fn iter(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    /// The name, and then each alias.
    const fn nth(&self, position: usize) -> Option<&'static str> {
        match position {
            0 => Some(self.name),
            _ if position <= self.aliases.len() => Some(self.aliases[position - 1]),
            _ => None,
        }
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

/// Refuses a world in which two components, or two resources, answer to one name.
#[track_caller]
pub const fn check_names<W: DataWorld>() {
    let info = W::INFO;
    if let Some((first, second, name)) = clash(W::COMPONENT_NAMES) {
        refuse_clash(info.components[first].name, info.components[second].name, name);
    }
    if let Some((first, second, name)) = clash(W::SHARED_NAMES) {
        refuse_clash(info.shared[first].name, info.shared[second].name, name);
    }
}

#[track_caller]
const fn refuse_clash(first: &str, second: &str, name: &str) {
    let advice = "` in files: give one of them another with `#[data(name = \"..\")]`";
    refuse(&[&["`", first, "` and `", second, "` both have the name `", name, advice]]);
}

/// Two rows with a name in common, and that name. Comparing all pairs would take the compiler
/// too long in a large world, so only rows whose name's hash has been seen before are compared.
const fn clash(table: &[Option<Names>]) -> Option<(usize, usize, &'static str)> {
    const WORDS: usize = 1 << 14;
    let mut seen = [0_u64; WORDS];
    let mut row = 0;
    while row < table.len() {
        let mut position = 0;
        while let Some(names) = &table[row]
            && let Some(name) = names.nth(position)
        {
            let hash = hash(name) as usize;
            let (word, bit) = (hash / 64 % WORDS, 1 << (hash % 64));
            if seen[word] & bit != 0
                && let Some(earlier) = row_named(table.split_at(row).0, name)
            {
                return Some((earlier, row, name));
            }
            seen[word] |= bit;
            position += 1;
        }
        row += 1;
    }
    None
}

const fn row_named(table: &[Option<Names>], name: &str) -> Option<usize> {
    let mut row = 0;
    while row < table.len() {
        let mut position = 0;
        while let Some(names) = &table[row]
            && let Some(known) = names.nth(position)
        {
            if same(known.as_bytes(), name.as_bytes()) {
                return Some(row);
            }
            position += 1;
        }
        row += 1;
    }
    None
}

/// [`names::same`], as far as it can be done in a const: for ASCII letters.
const fn same(mut a: &[u8], mut b: &[u8]) -> bool {
    loop {
        (a, b) = match (a, b) {
            ([b'_' | b'-', rest @ ..], _) => (rest, b),
            (_, [b'_' | b'-', rest @ ..]) => (a, rest),
            ([x, a @ ..], [y, b @ ..]) if x.eq_ignore_ascii_case(y) => (a, b),
            _ => return a.is_empty() && b.is_empty(),
        };
    }
}

/// FNV-1a of the bytes that [`same`] compares.
const fn hash(name: &str) -> u32 {
    let (mut hash, mut rest) = (0x811c_9dc5_u32, name.as_bytes());
    while let [byte, tail @ ..] = rest {
        if !matches!(byte, b'_' | b'-') {
            hash = (hash ^ byte.to_ascii_lowercase() as u32).wrapping_mul(0x0100_0193);
        }
        rest = tail;
    }
    hash
}
