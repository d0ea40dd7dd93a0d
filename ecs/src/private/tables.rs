//! Joining the constant tables of a world and its groups.

/// The sum of the first `count` sizes.
pub const fn sum_of_first(sizes: &[usize], count: usize) -> usize {
    let (mut sum, mut position) = (0, 0);
    while position < count {
        sum += sizes[position];
        position += 1;
    }
    sum
}

/// The tables of a world and its groups as one, which has `N` rows. Without any row there is
/// nothing to fill an array with, so that is `None`.
pub struct Joined<T, const N: usize>(Option<[T; N]>);

impl<T: Copy, const N: usize> Joined<T, N> {
    /// Joins `tables` in order.
    pub const fn new(mut tables: &[&[T]]) -> Self {
        let (mut joined, mut filled) = (None, 0);
        while let [table, rest @ ..] = tables {
            if let ([first, ..], None) = (table, &joined) {
                joined = Some([*first; N]);
            }
            if let Some(rows) = &mut joined {
                rows.split_at_mut(filled).1.split_at_mut(table.len()).0.copy_from_slice(table);
            }
            filled += table.len();
            tables = rest;
        }
        assert!(filled == N);
        Self(joined)
    }

    /// All the rows.
    pub const fn rows(&self) -> &[T] {
        match &self.0 {
            Some(rows) => rows,
            None => &[],
        }
    }
}
