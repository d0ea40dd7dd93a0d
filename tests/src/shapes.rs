//! The sizes and alignments that a [`Hostile`](crate::Hostile) comes in.

use crate::{Token, rig};

/// A way to hold a token.
pub trait Shape: Send + Sync + 'static {
    /// Takes over the token, and drops it when it is dropped itself.
    fn new(token: Token) -> Self;

    /// The token's value, or zero if there is no room for it.
    ///
    /// # Panics
    /// If the bytes are damaged, or the token has been dropped.
    fn number(&self) -> u32;
}

/// A few words.
pub struct Small(Token);

impl Shape for Small {
    fn new(token: Token) -> Self {
        Self(token)
    }

    fn number(&self) -> u32 {
        assert!(self.0.is_live(), "a value is used after its drop");
        self.0.value
    }
}

/// Aligned beyond a cache line.
#[repr(align(512))]
pub struct Aligned(Small);

impl Shape for Aligned {
    fn new(token: Token) -> Self {
        Self(Small(token))
    }

    fn number(&self) -> u32 {
        self.0.number()
    }
}

/// Larger than a page, and than the slab that a pool starts with.
pub struct Large(Small, [u8; Self::FILLING]);

impl Large {
    const FILLING: usize = 20_001;
}

impl Shape for Large {
    fn new(token: Token) -> Self {
        let filling = [!token.value as u8; Self::FILLING];
        Self(Small(token), filling)
    }

    fn number(&self) -> u32 {
        let number = self.0.number();
        assert!(self.1 == [!number as u8; Self::FILLING], "a value is damaged");
        number
    }
}

/// Zero-sized, yet over-aligned and with a destructor.
#[repr(align(512))]
pub struct Nothing(());

impl Shape for Nothing {
    fn new(token: Token) -> Self {
        rig::deposit(token);
        Self(())
    }

    fn number(&self) -> u32 {
        0
    }
}

impl Drop for Nothing {
    fn drop(&mut self) {
        assert!(rig::withdraw().is_some(), "more zero-sized values are dropped than were made");
    }
}
