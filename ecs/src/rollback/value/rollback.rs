//! How one value is copied and hashed.

use super::bitwise::Bitwise;
use super::digest::Digest;

/// A value that snapshots can copy and checksums can cover. It is usually
/// [derived](macro@crate::Rollback), and needs no `Clone`.
///
/// A copy must behave as its original does, and share nothing that changes. That is why `Cell`,
/// `RefCell` and the atomics lack this trait: no snapshot notices a write through `&T`.
///
/// ```
/// use ecs::rollback::{Digest, Rollback};
///
/// /// The route follows from the goal, and is found again when it is empty.
/// struct Walker {
///     goal: u32,
///     route: Vec<u32>,
/// }
///
/// impl Rollback for Walker {
///     fn duplicate(&self) -> Self {
///         Self { goal: self.goal, route: Vec::new() }
///     }
///
///     fn digest(&self, digest: &mut Digest<'_>) {
///         self.goal.digest(digest);
///     }
/// }
///
/// let walker = Walker { goal: 7, route: vec![5, 6] };
/// assert_eq!(Digest::of(&walker), Digest::of(&walker.duplicate()));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be rolled back",
    label = "does not implement `Rollback`",
    note = "add `#[derive(Rollback)]` to a type, or `#[rollback]` to a `schedule!`",
    note = "to leave it out, list it in the world as `#[rollback(skip)] {Self}`",
    note = "a field of a foreign type takes `#[rollback(digest = function)]` or `#[rollback(no_digest)]`"
)]
pub trait Rollback: Sized {
    /// Whether a copy of the bytes can stand in for `duplicate` and `assign`, which lets whole
    /// blocks be copied at once.
    const BITWISE: Bitwise<Self> = Bitwise::NO;

    /// A new copy.
    #[must_use]
    fn duplicate(&self) -> Self;

    /// Becomes a copy of `source`. Override it to reuse buffers.
    fn assign(&mut self, source: &Self) {
        *self = source.duplicate();
    }

    /// Feeds `digest` all that affects the simulation, in the same way on every platform.
    fn digest(&self, digest: &mut Digest<'_>);
}
