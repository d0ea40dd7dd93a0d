//! Sets of a world's components, as fixed-width bit sets.

use core::hash::{Hash, Hasher};
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};
use core::{fmt, ptr, slice};

use super::schema::{In, Schema};
use crate::access::{Access, Presence};

/// A set of the components of `W`. `world!` names it: `GameSignature` for `Game`.
///
/// It is the narrowest of `u8`, `u16`, `u32` and `u64` that has a bit for each component, and
/// `[u64; N]` beyond that.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Position;
/// #[derive(Component)]
/// struct Velocity;
///
/// world! { struct Game { components: [Position, Velocity] } }
///
/// const MOVER: GameSignature = Game::signature_of::<(Position, Velocity)>();
/// const STILL: GameSignature = MOVER.difference(Game::signature_of::<Velocity>());
/// assert!(MOVER.contains(STILL) && STILL.has::<Position>());
/// assert_eq!(MOVER.bits(), 0b11_u8);
/// assert_eq!(format!("{MOVER:?}"), "{Position, Velocity}");
///
/// let mut moving = MOVER;
/// moving -= STILL;
/// assert!(moving.names().eq(["Velocity"]));
/// ```
#[repr(transparent)]
pub struct Signature<W: Schema>(W::Bits);

/// Const code cannot call trait methods, so every width is worked on as bytes. The optimiser
/// puts the words back together.
macro_rules! bytewise {
    ($a:ident, $b:ident => $byte:expr) => {{
        let mut result = Self::EMPTY;
        let mut position = 0;
        while position < size_of::<Self>() {
            let ($a, $b) = ($a.bytes()[position], $b.bytes()[position]);
            result.bytes_mut()[position] = $byte;
            position += 1;
        }
        result
    }};
}

impl<W: Schema> Signature<W> {
    /// The set with no components.
    pub const EMPTY: Self = Self(W::Bits::ZERO);

    /// The components in either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        let this = self;
        bytewise!(this, other => this | other)
    }

    /// The components in both sets.
    #[must_use]
    pub const fn intersection(self, other: Self) -> Self {
        let this = self;
        bytewise!(this, other => this & other)
    }

    /// The components in this set but not in `other`.
    #[must_use]
    pub const fn difference(self, other: Self) -> Self {
        let this = self;
        bytewise!(this, other => this & !other)
    }

    /// Whether every component of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        other.difference(self).is_empty()
    }

    /// Whether the sets have a component in common.
    pub const fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Whether `T` is in the set.
    pub const fn has<T: In<W>>(self) -> bool {
        self.has_index(T::INDEX)
    }

    /// The number of components in the set.
    pub const fn len(self) -> usize {
        let (mut len, mut bytes) = (0, self.bytes());
        while let [byte, rest @ ..] = bytes {
            len += byte.count_ones() as usize;
            bytes = rest;
        }
        len
    }

    /// Whether the set has no components.
    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The raw set, in which each component is the bit at its index.
    pub const fn bits(self) -> W::Bits {
        self.0
    }

    /// The names of the components, in index order.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let components = W::INFO.components.iter().enumerate();
        components.filter(move |&(index, _)| self.has_index(index)).map(|(_, info)| info.name)
    }

    pub(crate) const fn with_index(mut self, index: usize) -> Self {
        self.bytes_mut()[Self::byte_of(index)] |= 1 << (index % 8);
        self
    }

    /// What `terms` require or exclude, leaving out the queries among them.
    pub(crate) const fn demanded_by(terms: &Access, presence: Presence) -> Self {
        let (mut signature, mut position) = (Self::EMPTY, 0);
        while position < terms.len() {
            if let Some((index, _)) = terms.get(position).what.presence()
                && terms.demands(index, presence)
            {
                signature = signature.with_index(index);
            }
            position += 1;
        }
        signature
    }

    pub(crate) const fn has_index(self, index: usize) -> bool {
        self.bytes()[Self::byte_of(index)] >> (index % 8) & 1 != 0
    }

    const fn byte_of(index: usize) -> usize {
        let word = if size_of::<Self>() < 8 { size_of::<Self>() } else { 8 };
        if cfg!(target_endian = "big") { (index / 8) ^ (word - 1) } else { index / 8 }
    }

    const fn bytes(&self) -> &[u8] {
        bytes_of(&self.0)
    }

    const fn bytes_mut(&mut self) -> &mut [u8] {
        bytes_of_mut(&mut self.0)
    }
}

impl<W: Schema> Clone for Signature<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W: Schema> Copy for Signature<W> {}

impl<W: Schema> PartialEq for Signature<W> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<W: Schema> Eq for Signature<W> {}

impl<W: Schema> Hash for Signature<W> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<W: Schema> Default for Signature<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<W: Schema> fmt::Debug for Signature<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut set = f.debug_set();
        for name in self.names() {
            set.entry(&format_args!("{name}"));
        }
        set.finish()
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $assign:ident $assign_method:ident $operation:ident),*) => {$(
        impl<W: Schema> $operator for Signature<W> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.$operation(other)
            }
        }

        impl<W: Schema> $assign for Signature<W> {
            fn $assign_method(&mut self, other: Self) {
                *self = self.$operation(other);
            }
        }
    )*};
}

operators!(
    BitOr bitor BitOrAssign bitor_assign union,
    BitAnd bitand BitAndAssign bitand_assign intersection,
    Sub sub SubAssign sub_assign difference
);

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
