//! Safe code that tries to make the library misuse memory. Each test checks a visible result,
//! and says most when it runs under AddressSanitizer.

#![forbid(unsafe_code)]

// The fixtures: every kind of storage, in worlds of every shape, by every entry point.
mod arenas;
mod checks;
mod contexts;
mod entries;
mod kinds;
mod matrix;

mod auto_traits;
mod borrows;
mod forgetting;
mod handles;
mod layouts;
mod lies;
mod limits;
mod panics;
mod reentry;
mod replaced_worlds;
mod swaps;
mod threads;
mod widths;
