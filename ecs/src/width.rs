//! The integers that signatures are stored in.

use core::hash::Hash;
use core::{fmt, ptr, slice};

/// The storage of a signature.
///
/// # Safety
///
/// The type is one unsigned integer, or an array of `u64`.
pub unsafe trait Bits: Copy + Eq + Hash + fmt::Debug + Send + Sync + 'static {
    /// No bit set.
    const ZERO: Self;
}

/// A size in bytes, and the number of `u64` that it comes to.
pub struct Width<const BYTES: usize, const WORDS: usize>;

/// Maps a [`Width`] to the storage of a signature.
pub trait Narrowest {
    /// The storage of that width.
    type Bits: Bits;
}

/// The `BYTES` of the [`Width`] for so many components: 0 where one integer is not enough.
pub const fn signature_bytes(components: usize) -> usize {
    if components > 64 { 0 } else { components.div_ceil(8).next_power_of_two() }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        // SAFETY: it is an unsigned integer.
        unsafe impl Bits for $integer {
            const ZERO: Self = 0;
        }

        impl<const WORDS: usize> Narrowest for Width<{ size_of::<$integer>() }, WORDS> {
            type Bits = $integer;
        }
    )*};
}

integers!(u8, u16, u32, u64);

// SAFETY: it is an array of `u64`.
unsafe impl<const WORDS: usize> Bits for [u64; WORDS] {
    const ZERO: Self = [0; WORDS];
}

impl<const WORDS: usize> Narrowest for Width<0, WORDS> {
    type Bits = [u64; WORDS];
}

pub(crate) const fn bytes_of<B: Bits>(bits: &B) -> &[u8] {
    // SAFETY: `Bits` is integers without padding.
    unsafe { slice::from_raw_parts(ptr::from_ref(bits).cast(), size_of::<B>()) }
}

pub(crate) const fn bytes_of_mut<B: Bits>(bits: &mut B) -> &mut [u8] {
    // SAFETY: `Bits` is integers without padding, for which any bytes are valid.
    unsafe { slice::from_raw_parts_mut(ptr::from_mut(bits).cast(), size_of::<B>()) }
}
