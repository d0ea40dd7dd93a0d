//! The hash behind checksums.

use core::fmt;

use super::rollback::Rollback;
use crate::storage::{Column, Copier};

/// Hashes a sequence of 64-bit words, with the same result on every platform.
///
/// Each step is a bijection, so sequences that differ in one word never collide. It is no defence
/// against someone who looks for collisions. It is not a `Hasher`, since what `Hash` writes depends
/// on byte order, pointer width and the compiler's version. Compare only hashes that one version of
/// this crate has made.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::rollback::Digest;
///
/// #[derive(Rollback)]
/// struct Health(u32);
///
/// // Peers can compare values by their hashes, without sending them.
/// assert_eq!(Digest::of(&Health(5)), Digest::of(&Health(5)));
/// assert_ne!(Digest::of(&Health(5)), Digest::of(&Health(6)));
/// ```
pub struct Digest<'w> {
    /// They take the words in turn, so that no multiplication waits for the one before.
    lanes: [u64; 4],
    /// Where a schedule looks up which changes its systems have yet to see.
    pub(crate) world: Scope<'w>,
}

/// The columns of the world that is being summed, and which of them are rolled back.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'w> {
    pub(crate) columns: &'w [Column],
    pub(crate) copiers: &'w [Option<Copier>],
    pub(crate) tick: u64,
}

impl<'w> Digest<'w> {
    /// The hash of one value, which tells in which entity two columns differ.
    pub fn of<T: Rollback>(value: &T) -> u64 {
        Digest::new(Scope::default()).apart(|digest| value.digest(digest))
    }

    /// Adds a word.
    #[inline]
    pub fn write_u64(&mut self, word: u64) {
        let [a, b, c, d] = self.lanes;
        self.lanes = [b, c, d, mix(a, word)];
    }

    /// Adds bytes and their count.
    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.write_u64(bytes.len() as u64);
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        self.write_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    }

    /// Adds items in order, and their count.
    pub fn write_sequence<'a, T: Rollback + 'a>(
        &mut self,
        items: impl IntoIterator<Item = &'a T, IntoIter: ExactSizeIterator>,
    ) {
        let items = items.into_iter();
        self.write_u64(items.len() as u64);
        items.for_each(|item| item.digest(self));
    }

    /// Adds items so that their order does not matter.
    #[inline]
    pub fn write_unordered<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        add: impl Fn(T, &mut Self),
    ) {
        let hashes = items.into_iter().map(|item| self.apart(|digest| add(item, digest)));
        self.write_u64(hashes.fold(0, u64::wrapping_add));
    }

    #[inline]
    pub(crate) fn new(world: Scope<'w>) -> Self {
        // The first digits of pi.
        let lanes = [
            0x243f_6a88_85a3_08d3,
            0x1319_8a2e_0370_7344,
            0xa409_3822_299f_31d0,
            0x082e_fa98_ec4e_6c89,
        ];
        Self { lanes, world }
    }

    /// The hash of what `add` feeds to a new digest.
    #[inline]
    pub(crate) fn apart(&self, add: impl FnOnce(&mut Self)) -> u64 {
        let mut digest = Self::new(self.world);
        add(&mut digest);
        digest.finish()
    }

    #[inline]
    fn finish(&self) -> u64 {
        // Hashes are summed, and one multiplication alone is too nearly linear for that.
        let joined = self.lanes.into_iter().fold(0, mix);
        let mixed = (joined ^ joined >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93);
        mixed ^ mixed >> 32
    }
}

/// A product carries bits only upwards. So the word's high half is folded down, which costs nothing
/// for 32-bit values, and the product's is turned down for the next word to meet.
#[inline(always)]
fn mix(state: u64, word: u64) -> u64 {
    (state ^ word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
}

impl fmt::Debug for Digest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Digest({:#018x})", self.finish())
    }
}
