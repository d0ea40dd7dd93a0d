//! What `world!` proves about its data at compile time.

use super::DataWorld;
use super::names::Names;
use crate::schema::refuse;

/// Refuses a world in which two components, or two resources, of one group or of none answer to one
/// name, or in which a component is data but cannot be read.
#[track_caller]
pub const fn check_names<W: DataWorld>() {
    let info = W::INFO;
    let mut row = 0;
    while row < W::COMPONENT_NAMES.len() {
        if W::COMPONENT_NAMES[row].is_some() && !info.components[row].is_readable() {
            let name = info.components[row].name;
            refuse(&[&[
                "`",
                name,
                "` is both `soa` and `Data`, so it must be `Copy`: derive `Clone` and `Copy`",
            ]]);
        }
        row += 1;
    }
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
                && let Some(earlier) = row_named(table.split_at(row).0, names.group, name)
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

const fn row_named(table: &[Option<Names>], group: &str, name: &str) -> Option<usize> {
    let mut row = 0;
    while row < table.len() {
        let mut position = 0;
        while let Some(names) = &table[row]
            && let Some(known) = names.nth(position)
        {
            if same(known.as_bytes(), name.as_bytes())
                && same(names.group.as_bytes(), group.as_bytes())
            {
                return Some(row);
            }
            position += 1;
        }
        row += 1;
    }
    None
}

/// [`names::same`](crate::value::names::same), as far as it can be done in a const: for ASCII letters.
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
