//! Finding the entities that pass a filter.
//!
//! Components are a matter of masks, and are tested afresh in each frame. Names must be read one
//! by one, so a sweep reads as many as the budget allows, and goes round again to stay current.

use ecs::data::DataWorld;
use ecs::inspect::{self, BLOCK_SLOTS};

use super::filter::{Filter, Handle};
use super::slots::Slots;
use crate::budget::Budget;

#[derive(Default)]
pub(super) struct Search {
    words: Vec<String>,
    /// For each block that was swept, the slots that matched the words.
    matched: Vec<u64>,
    next_block: usize,
    is_incomplete: bool,
}

impl Search {
    /// Whether some blocks have not been swept for these words yet.
    pub(super) fn is_incomplete(&self) -> bool {
        self.is_incomplete
    }

    pub(super) fn run<W: DataWorld>(
        &mut self,
        world: &W,
        filter: &Filter<W>,
        budget: Budget,
    ) -> Slots {
        if self.words != filter.words {
            *self = Self { words: filter.words.clone(), ..Self::default() };
        }
        let candidates = (0..inspect::block_count(world)).map(|block| filter.slots(world, block));
        if self.words.is_empty() {
            return Slots(candidates.collect());
        }
        self.sweep(world, budget);
        Slots(candidates.zip(&self.matched).map(|(slots, matched)| slots & matched).collect())
    }

    fn sweep<W: DataWorld>(&mut self, world: &W, budget: Budget) {
        let block_count = inspect::block_count(world);
        let words = Vec::from_iter(self.words.iter().map(|word| (word, Handle::parse(word))));
        let mut name = String::new();
        for _ in 0..block_count {
            let block = if self.next_block < block_count { self.next_block } else { 0 };
            let mut slots = 0;
            for entity in inspect::entities_in(world, block, !0) {
                lower_case(world.name(entity).map_or("", |name| name.as_str()), &mut name);
                let is_match = words.iter().all(|(word, handle)| {
                    name.contains(*word) || handle.is_some_and(|handle| handle.matches(entity))
                });
                slots |= u64::from(is_match) << (entity.index() as usize % BLOCK_SLOTS);
            }
            match self.matched.get_mut(block) {
                Some(matched) => *matched = slots,
                None => self.matched.push(slots),
            }
            self.next_block = block + 1;
            if budget.is_spent() {
                break;
            }
        }
        self.is_incomplete = self.matched.len() < block_count;
    }
}

/// Most names are ASCII, and need no allocation.
fn lower_case(name: &str, lowered: &mut String) {
    if name.is_ascii() {
        name.clone_into(lowered);
        lowered.make_ascii_lowercase();
    } else {
        *lowered = name.to_lowercase();
    }
}
