//! Which slots each term selects. No component's type shows here, so all queries of one shape share
//! the code that walks their blocks.

use crate::entity::{BLOCK, Slot};
use crate::storage::{Column, Returned};
use crate::util::tuples::for_tuples;

/// The masks of a term, a filter or a tuple of these. The loops trust them.
///
/// The methods that take a tile give a bit for each of its 64 blocks.
pub trait Select: Copy {
    /// Whether every match has some component, and so is alive.
    const NARROWS: bool = false;

    /// Whether disabled entities match too.
    const SEES_DISABLED: bool = false;

    /// Whether masks stay as they are while a loop runs, and so can be read ahead of it.
    const IS_STEADY: bool = true;

    /// True only if nothing matches. Many systems wait for a component that nobody has.
    #[inline(always)]
    fn is_empty(self) -> bool {
        false
    }

    /// The slots of a block that match.
    fn mask(self, block: usize) -> u64;

    /// At least the blocks whose masks are not empty.
    #[inline(always)]
    fn candidates(self, _tile: usize) -> u64 {
        !0
    }

    /// At most the blocks whose masks are full.
    fn full(self, tile: usize) -> u64;

    /// At most the blocks whose items can be reached by counting on from the block before.
    #[inline(always)]
    fn adjoining(self, _tile: usize) -> u64 {
        !0
    }

    /// Records that items may be made in `count` blocks from `first` on.
    #[inline(always)]
    fn enter(self, _first: usize, _count: usize) {}

    /// Asks the processor for the values of a block that is visited soon.
    #[inline(always)]
    fn prefetch(self, _block: usize) {}
}

/// The slots whose values are read, or written if `WRITES`.
#[derive(Clone, Copy)]
pub struct Values<'c, const WRITES: bool>(pub(super) &'c Column);

impl<const WRITES: bool> Select for Values<'_, WRITES> {
    const NARROWS: bool = true;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    fn mask(self, block: usize) -> u64 {
        self.0.mask(block)
    }

    #[inline(always)]
    fn candidates(self, tile: usize) -> u64 {
        self.0.tile(tile).open
    }

    #[inline(always)]
    fn full(self, tile: usize) -> u64 {
        self.0.tile(tile).full
    }

    #[inline(always)]
    fn adjoining(self, tile: usize) -> u64 {
        self.0.tile(tile).adjoining
    }

    #[inline(always)]
    fn enter(self, first: usize, count: usize) {
        if WRITES {
            self.0.touch_all(first, count);
        }
    }

    #[inline(always)]
    fn prefetch(self, block: usize) {
        self.0.prefetch_block(block);
    }
}

/// The slots that have a value, or that have none.
#[derive(Clone, Copy)]
pub struct Masks<'c, const PRESENT: bool>(pub(super) &'c Column);

impl<const PRESENT: bool> Select for Masks<'_, PRESENT> {
    const NARROWS: bool = PRESENT;

    #[inline(always)]
    fn is_empty(self) -> bool {
        PRESENT && self.0.is_empty()
    }

    #[inline(always)]
    fn mask(self, block: usize) -> u64 {
        if PRESENT { self.0.mask(block) } else { !self.0.mask(block) }
    }

    #[inline(always)]
    fn candidates(self, tile: usize) -> u64 {
        if PRESENT { self.0.tile(tile).open } else { !self.0.tile(tile).full }
    }

    #[inline(always)]
    fn full(self, tile: usize) -> u64 {
        if PRESENT { self.0.tile(tile).full } else { !self.0.tile(tile).open }
    }
}

/// The slots whose values were added after a tick if `ADDED`, else changed in any way.
#[derive(Clone, Copy)]
pub struct Since<'c, const ADDED: bool>(
    pub(super) &'c Column,
    pub(super) u64,
    pub(super) &'c Returned,
);

impl<const ADDED: bool> Select for Since<'_, ADDED> {
    const NARROWS: bool = true;
    const IS_STEADY: bool = false;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    fn mask(self, block: usize) -> u64 {
        let stamps = self
            .0
            .change_ticks(block)
            .map(|ticks| if ADDED { &ticks.added } else { &ticks.changed });
        stamps.map_or(0, |stamps| self.2.news(stamps, block, self.1) & self.0.mask(block))
    }

    #[inline(always)]
    fn candidates(self, tile: usize) -> u64 {
        self.0.tile(tile).open
    }

    #[inline(always)]
    fn full(self, _tile: usize) -> u64 {
        0
    }
}

/// Every slot, disabled ones too.
#[derive(Clone, Copy)]
pub struct AlsoDisabled;

impl Select for AlsoDisabled {
    const SEES_DISABLED: bool = true;

    #[inline(always)]
    fn mask(self, _block: usize) -> u64 {
        !0
    }

    #[inline(always)]
    fn full(self, _tile: usize) -> u64 {
        !0
    }
}

/// Leaves out one entity's slot.
#[derive(Clone, Copy)]
pub struct Except(pub(super) Slot);

impl Select for Except {
    #[inline(always)]
    fn mask(self, block: usize) -> u64 {
        if block == self.0.block() { !self.0.bit() } else { !0 }
    }

    #[inline(always)]
    fn full(self, tile: usize) -> u64 {
        !(u64::from(tile == self.0.block() / BLOCK) << (self.0.block() % BLOCK))
    }
}

/// Matches everywhere, and has the items of `S` where that matches.
#[derive(Clone, Copy)]
pub struct Optional<S>(pub(super) S);

impl<S: Select> Select for Optional<S> {
    #[inline(always)]
    fn mask(self, _block: usize) -> u64 {
        !0
    }

    #[inline(always)]
    fn full(self, _tile: usize) -> u64 {
        !0
    }

    /// One mask has to stand for both blocks, so they must be both full or both empty.
    #[inline(always)]
    fn adjoining(self, tile: usize) -> u64 {
        let (full, empty) = (self.0.full(tile), !self.0.candidates(tile));
        full & full << 1 & self.0.adjoining(tile) | empty & empty << 1
    }

    #[inline(always)]
    fn enter(self, first: usize, count: usize) {
        self.0.enter(first, count);
    }
}

/// Matches where any member of the tuple `S` does.
#[derive(Clone, Copy)]
pub struct AnyOf<S>(pub(super) S);

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        #[allow(unused_variables, reason = "the empty tuple")]
        impl<$($name: Select),*> Select for ($($name,)*) {
            const NARROWS: bool = false $(|| $name::NARROWS)*;
            const SEES_DISABLED: bool = false $(|| $name::SEES_DISABLED)*;
            const IS_STEADY: bool = true $(&& $name::IS_STEADY)*;

            #[inline(always)]
            fn is_empty(self) -> bool {
                false $(|| self.$field.is_empty())*
            }

            #[inline(always)]
            fn mask(self, block: usize) -> u64 {
                !0 $(& self.$field.mask(block))*
            }

            #[inline(always)]
            fn candidates(self, tile: usize) -> u64 {
                !0 $(& self.$field.candidates(tile))*
            }

            #[inline(always)]
            fn full(self, tile: usize) -> u64 {
                !0 $(& self.$field.full(tile))*
            }

            #[inline(always)]
            fn adjoining(self, tile: usize) -> u64 {
                !0 $(& self.$field.adjoining(tile))*
            }

            #[inline(always)]
            fn enter(self, first: usize, count: usize) {
                $(self.$field.enter(first, count);)*
            }

            #[inline(always)]
            fn prefetch(self, block: usize) {
                $(self.$field.prefetch(block);)*
            }
        }

        #[allow(unused_variables, reason = "the empty tuple")]
        impl<$($name: Select),*> Select for AnyOf<($($name,)*)> {
            const NARROWS: bool = true $(&& $name::NARROWS)*;
            const SEES_DISABLED: bool = <($($name,)*)>::SEES_DISABLED;
            const IS_STEADY: bool = <($($name,)*)>::IS_STEADY;

            #[inline(always)]
            fn mask(self, block: usize) -> u64 {
                0 $(| self.0.$field.mask(block))*
            }

            #[inline(always)]
            fn candidates(self, tile: usize) -> u64 {
                0 $(| self.0.$field.candidates(tile))*
            }

            #[inline(always)]
            fn full(self, tile: usize) -> u64 {
                0 $(| self.0.$field.full(tile))*
            }
        }
    };
}

for_tuples!(tuple);
