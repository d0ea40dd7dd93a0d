//! What becomes of the model when its world is restored, or saved and loaded.

use std::cell::RefCell;

use ecs_tests::Ledger;

use crate::components::Kind;
use crate::model::Model;

thread_local! {
    /// Issues the tokens that a load makes.
    pub static LEDGER: RefCell<Ledger> = RefCell::default();
}

/// Saves a token as its value.
pub mod token {
    use ecs_tests::Token;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(token: &Token, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(token.value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Token, D::Error> {
        u32::deserialize(deserializer).map(|value| super::LEDGER.with_borrow(|l| l.token(value)))
    }
}

impl Model {
    /// Returns to `saved`, but for the skipped components.
    pub fn restore(&mut self, mut saved: Self) {
        for entity in self.select(|_| true) {
            if !saved.live.contains_key(&entity) {
                Kind::SKIPPED.into_iter().for_each(|kind| _ = self.remove(entity, kind));
            }
        }
        let is_skipped = |kind: &Kind| Kind::SKIPPED.contains(kind);
        for (entity, record) in &mut saved.live {
            record.parts.retain(|kind, _| !is_skipped(kind));
            let present = self.live.get(entity).into_iter().flat_map(|now| &now.parts);
            record.parts.extend(present.filter(|(kind, _)| is_skipped(kind)));
        }
        saved.removals.retain(|(_, kind, _)| !is_skipped(kind));
        saved.removals.extend(self.removals.iter().filter(|(_, kind, _)| is_skipped(kind)));
        saved.now = self.now;
        *self = saved;
    }

    /// In a new world every value is new, and `Fields` is not data.
    pub fn reload(&mut self) {
        self.removals.clear();
        for record in self.live.values_mut() {
            record.parts.remove(&Kind::Fields);
        }
    }
}
