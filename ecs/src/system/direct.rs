//! Queries and systems that run straight on a world, outside any schedule.
//!
//! Each starts from a proof, which the `World` method makes in a `const` block of its own: an error
//! there shows only the direct caller, and that must be the user's line.

use core::marker::PhantomData;

use super::call::call;
use super::function::{Call, Returns, SystemOutput};
use super::session::Session;
use crate::access::Traits;
use crate::diagnose::{check_access, refuse};
use crate::param::{Env, State, SystemParamIn};
use crate::query::{ALL_BLOCKS, Query, QueryData, QueryFilter, ReadOnlyQueryData};
use crate::schema::Schema;
use crate::store::Store;

/// Proof that the parameters `P` do not conflict in the world `W`, run with a context `C`.
pub(crate) struct Checked<W, P, C: ?Sized = ()>(PhantomData<(*mut W, *mut P, *mut C)>);

impl<W: Schema, D, F> Checked<W, (D, F)>
where
    D: QueryData + SystemParamIn<W>,
    F: QueryFilter + SystemParamIn<W>,
{
    #[track_caller]
    pub(crate) const fn query() -> Self {
        check_access(&["this query"], &<(D, F) as SystemParamIn<W>>::ACCESS, W::INFO);
        Self(PhantomData)
    }

    #[inline(always)]
    pub(crate) fn of_exclusive(self, world: &mut W) -> Query<'_, D, F> {
        // SAFETY: the terms do not conflict, and the world stays borrowed exclusively.
        unsafe { Query::of::<W>(&env(world)) }
    }

    #[inline(always)]
    pub(crate) fn of_shared(self, world: &W) -> Query<'_, D, F>
    where
        D: ReadOnlyQueryData,
    {
        // SAFETY: it only reads, and the world stays borrowed.
        unsafe { Query::of::<W>(&env(world)) }
    }
}

impl<W: Schema, P: SystemParamIn<W, C>, C: ?Sized> Checked<W, P, C> {
    #[track_caller]
    pub(crate) const fn system(returns: Returns) -> Self {
        check_access(&["this system"], &P::ACCESS, W::INFO);
        if P::ACCESS.has(Traits::PER_ENTITY) && matches!(returns, Returns::Verdict) {
            refuse(&[&["a per-entity system cannot return `bool`: take a `Query` instead"]]);
        }
        Self(PhantomData)
    }

    /// Runs `system` with new state, and applies its commands.
    #[inline]
    pub(crate) fn run<F: Call<P, R>, R: SystemOutput>(
        self,
        world: &mut W,
        system: F,
        mut context: &mut C,
    ) -> R {
        let mut state = P::State::new();
        let lanes = usize::from(P::ACCESS.has(Traits::QUEUES));
        let world = Store::of_mut(world).raw();
        let mut session = Session::new(world, 0..1, lanes, (&raw mut context).cast());
        if const { P::ACCESS.has(Traits::EXCLUSIVE) } {
            session.flush(0);
        }
        let env = session.env(0, 0, 0);
        // SAFETY: the parameters do not conflict, and the session has the world to itself.
        let output = unsafe { call::<W, C, P, F, R>(system, &env, &raw mut state, ALL_BLOCKS) };
        if const { P::ACCESS.has(Traits::EXCLUSIVE) } {
            session.resume(0);
        }
        session.finish();
        output
    }
}

/// Through it the columns' values may be written, given exclusive access, and nothing else.
#[inline(always)]
fn env<W: Schema>(world: &W) -> Env {
    let store = Store::of(world);
    let (core, shared) = store.pointers();
    Env::new(core, shared, store.core().clock.tick)
}
