//! System parameters, query terms and traits that the prelude lacks.

use crate::query::Mut;
pub use crate::query::{Has, Ref, Single};
use crate::system::ResMut;
pub use crate::system::ResRef;
pub use crate::world::Take;

/// Writing that counts as a change only if it makes a difference.
///
/// ```
/// use ecs::param::SetIfNeq;
/// use ecs::prelude::*;
///
/// #[derive(Component, PartialEq)]
/// #[component(track)]
/// struct Lit(bool);
///
/// world! { struct Game { components: [Lit] } }
///
/// let mut game = Game::new();
/// game.spawn_batch([Lit(true), Lit(false)]);
/// let before = game.checkpoint();
/// game.run(|mut lamp: Mut<Lit>| _ = lamp.set_if_neq(Lit(true)));
/// assert_eq!(game.query_filtered::<(), Changed<Lit>>().since(before).count(), 1);
/// ```
pub trait SetIfNeq: core::ops::DerefMut<Target: PartialEq + Sized> {
    /// Writes `value` unless that is there already, and says whether it did.
    fn set_if_neq(&mut self, value: Self::Target) -> bool {
        let differs = **self != value;
        if differs {
            **self = value;
        }
        differs
    }
}

impl<T: PartialEq> SetIfNeq for Mut<'_, T> {}
impl<T: PartialEq> SetIfNeq for ResMut<'_, T> {}
