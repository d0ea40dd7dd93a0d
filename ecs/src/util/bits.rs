//! Walking the set bits of a mask.

/// The positions of a mask's set bits, lowest first.
#[derive(Clone, Copy)]
pub(crate) struct Ones(pub(crate) u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }
}

/// A mask of the lowest `count` bits, or of all if `count` is 64 or more.
#[inline(always)]
pub(crate) const fn lowest(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The positions in a block for which `test` holds. A simple test vectorises.
#[inline(always)]
pub(crate) fn mask_where(mut test: impl FnMut(usize) -> bool) -> u64 {
    let bytes: [u8; 64] = core::array::from_fn(|position| u8::from(test(position)));
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080);
    bytes.as_chunks().0.iter().rev().fold(0, |mask, bytes| mask << 8 | gather(bytes) >> 56)
}
