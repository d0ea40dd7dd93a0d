//! Long lists of numbers, most of which repeat or count up or down.

use std::vec::Vec;

use super::error::LoadErrorKind;
use crate::entity::BLOCK;
use crate::storage::ExportedBlock;

/// Numbers that differ by `step`, which is -1, 0 or 1.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) first: u64,
    pub(super) count: u64,
    pub(super) step: i8,
}

impl Span {
    pub(super) fn single(first: u64) -> Self {
        Self { first, count: 1, step: 0 }
    }

    pub(super) fn nth(self, position: u64) -> u64 {
        self.first.wrapping_add(position.wrapping_mul(self.step as u64))
    }

    pub(super) fn iter(self) -> impl Iterator<Item = u64> {
        (0..self.count).map(move |position| self.nth(position))
    }

    /// Whether it takes less room than its numbers one by one.
    pub(super) fn is_long(self) -> bool {
        self.count > 3
    }
}

#[derive(Default)]
pub(super) struct Numbers(pub(super) Vec<Span>);

impl Numbers {
    pub(super) fn of<T: Into<u64> + Copy>(numbers: &[T]) -> Self {
        let mut list = Self::default();
        numbers.iter().for_each(|&number| list.push(number.into()));
        list
    }

    /// The generation of each slot in a whole world, or of each entity in a part.
    pub(super) fn generations(blocks: &[ExportedBlock], is_whole: bool) -> Self {
        let mut list = Self::default();
        for block in blocks {
            let first = block.generations[0];
            match list.0.last_mut() {
                _ if !is_whole => block
                    .handles(block.alive)
                    .for_each(|entity| list.push(entity.generation().into())),
                Some(last)
                    if (last.first, last.step) == (first.into(), 0)
                        && block.at_generation(first) == !0 =>
                {
                    last.count += BLOCK as u64;
                }
                _ => block.generations.iter().for_each(|&generation| list.push(generation.into())),
            }
        }
        list
    }

    fn push(&mut self, number: u64) {
        match self.0.last_mut() {
            Some(last) if last.count == 1 && last.first.abs_diff(number) <= 1 => {
                (last.count, last.step) = (2, number.wrapping_sub(last.first) as i8);
            }
            Some(last)
                if last.nth(last.count) == number
                    && last.nth(last.count - 1).abs_diff(number) <= 1 =>
            {
                last.count += 1
            }
            _ => self.0.push(Span::single(number)),
        }
    }

    /// How many there are, or more than any limit.
    pub(super) fn len(&self) -> usize {
        let total = self.0.iter().fold(0_u64, |total, span| total.saturating_add(span.count));
        usize::try_from(total).unwrap_or(usize::MAX)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(|span| span.iter())
    }

    /// The list called `name`, which cannot rightly be longer than `limit`.
    pub(super) fn expand(&self, name: &str, limit: usize) -> Result<Vec<u32>, LoadErrorKind> {
        if self.len() > limit {
            return Err(LoadErrorKind::malformed(format_args!(
                "`{name}` is longer than the blocks"
            )));
        }
        self.iter().map(|number| narrow(name, number)).collect()
    }
}

pub(super) fn narrow(name: &str, number: u64) -> Result<u32, LoadErrorKind> {
    u32::try_from(number)
        .map_err(|_| LoadErrorKind::malformed(format_args!("{number} is too large for `{name}`")))
}
