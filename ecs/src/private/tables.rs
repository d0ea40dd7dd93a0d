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

/// Joins the tables of a world and its groups, which have `N` rows in all.
pub const fn concat<T: Copy, const N: usize>(mut tables: &[&[T]]) -> [T; N] {
    let mut joined = [core::mem::MaybeUninit::<T>::uninit(); N];
    let mut filled = 0;
    while let [table, rest @ ..] = tables {
        let mut row = 0;
        while row < table.len() {
            joined[filled + row].write(table[row]);
            row += 1;
        }
        filled += row;
        tables = rest;
    }
    assert!(filled == N);
    // SAFETY: all `N` rows were written.
    unsafe { joined.as_ptr().cast::<[T; N]>().read() }
}
