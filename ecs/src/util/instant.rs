//! The clock that timings read.
//!
//! That of `std` panics in a browser. The browser's own is behind a feature, since a module that
//! imports it cannot be loaded without wasm-bindgen.

#[cfg(not(all(feature = "web", target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;

#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
pub(crate) use web_time::Instant;
