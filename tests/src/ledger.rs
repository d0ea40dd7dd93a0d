//! Values whose drops are counted one by one.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Issues [`Token`]s, and knows how often each has been dropped. Clones share the counts.
#[derive(Clone, Debug, Default)]
pub struct Ledger(Arc<Mutex<Vec<u32>>>);

impl Ledger {
    /// A ledger that has issued nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new token that carries `value`.
    pub fn token(&self, value: u32) -> Token {
        let mut drops = self.drops();
        drops.push(0);
        Token { value, serial: drops.len() - 1, ledger: self.clone() }
    }

    /// The number of tokens made so far, clones included.
    pub fn issued(&self) -> usize {
        self.drops().len()
    }

    /// The number of tokens that have not been dropped.
    ///
    /// # Panics
    /// If any token has been dropped twice.
    #[track_caller]
    pub fn live(&self) -> usize {
        let drops = self.drops();
        assert_eq!(drops.iter().position(|&count| count > 1), None, "a token was dropped twice");
        drops.iter().filter(|&&count| count == 0).count()
    }

    fn drops(&self) -> MutexGuard<'_, Vec<u32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A number that reports its drop to a [`Ledger`]. A clone is a new token.
pub struct Token {
    /// The number that it carries.
    pub value: u32,
    serial: usize,
    ledger: Ledger,
}

impl Token {
    /// Whether it has not been dropped. Only a dangling reference can see anything else.
    pub fn is_live(&self) -> bool {
        self.ledger.drops()[self.serial] == 0
    }
}

impl Clone for Token {
    fn clone(&self) -> Self {
        self.ledger.token(self.value)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.ledger.drops()[self.serial] += 1;
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Token").field(&self.value).finish()
    }
}
