//! Matching names as people write them.

use std::string::String;

use unicode_normalization::UnicodeNormalization;

/// The letters of `name` that count: not their case or width, how accents are encoded, or separators.
fn folded(name: &str) -> impl Iterator<Item = char> {
    name.trim().nfkc().filter(|c| !matches!(c, '_' | '-')).flat_map(char::to_lowercase)
}

/// Whether two spellings are of one name, as `max-speed`, `max_speed` and `MaxSpeed` are.
pub(crate) fn same(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// The position of `name` among `valid`. An exact match wins, and an ambiguous one is none.
pub(crate) fn position(name: &str, valid: &[&str]) -> Option<usize> {
    valid.iter().position(|&exact| exact == name).or_else(|| {
        let mut matches = (0..valid.len()).filter(|&index| same(valid[index], name));
        matches.next().filter(|_| matches.next().is_none())
    })
}

/// From 0 for nothing in common to 1 for the same name.
fn similarity(a: &str, b: &str) -> f64 {
    // The cost is the product of the lengths, and the start of a name is enough to judge by.
    let start = |name| folded(name).take(64).collect::<String>();
    strsim::normalized_damerau_levenshtein(&start(a), &start(b))
}

/// Whether one name could be a slip of the finger for the other.
pub(crate) fn is_near(a: &str, b: &str) -> bool {
    similarity(a, b) >= 0.5
}

/// The first of the valid names that are most like `name`.
pub(crate) fn nearest<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = valid.into_iter().map(|valid| (similarity(name, valid), valid));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, valid)| valid)
}
