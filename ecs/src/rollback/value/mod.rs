//! Values that can be copied and hashed: the part of [`rollback`](crate::rollback) that knows of no
//! world or schedule, and that system parameters build on.

#[expect(unsafe_code)]
mod bitwise;
mod collections;
mod contents;
mod digest;
mod erased;
#[cfg(any(feature = "glam-0-33", feature = "glam-0-34"))]
mod glam;
mod primitives;
mod rollback;

pub use bitwise::Bitwise;
pub use contents::{Contents, Restored, Skipped, Undeclared};
pub use digest::Digest;
pub(crate) use digest::Scope;
pub(crate) use erased::{AnyRollback, Cast};
pub use rollback::Rollback;
