//! The time that one frame may spend on work that grows with the world.

use std::time::Duration;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
use web_time::Instant;

/// Loops look at it after each block, so they advance however small it is.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    start: Instant,
    limit: Duration,
}

impl Budget {
    pub(crate) fn start(limit: Duration) -> Self {
        Self { start: Instant::now(), limit }
    }

    pub(crate) fn is_spent(self) -> bool {
        self.start.elapsed() >= self.limit
    }
}
