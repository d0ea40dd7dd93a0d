//! Safe code that tries to make the library misuse memory. Each test checks a visible result,
//! and says most when it runs under AddressSanitizer.

#![forbid(unsafe_code)]

mod auto_traits;
mod borrows;
mod handles;
mod replaced_worlds;
