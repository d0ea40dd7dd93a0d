//! Running one system outside any schedule.

use super::function::{Call, Returns, SystemOutput, call};
use super::session::Session;
use crate::access::{Access, Traits};
use crate::diagnose::{check_access, refuse};
use crate::param::{State, SystemParamIn};
use crate::query::ALL_BLOCKS;
use crate::schema::Schema;
use crate::storage::WorldInfo;
use crate::store::Store;

/// Refuses a system that cannot be run.
#[track_caller]
pub(crate) const fn check_alone(access: &Access, returns: Returns, world: &WorldInfo) {
    check_access(&["this system"], access, world);
    if access.has(Traits::PER_ENTITY) && matches!(returns, Returns::Verdict) {
        refuse(&[&["a per-entity system cannot return `bool`: take a `Query` instead"]]);
    }
}

/// Runs `system` with new state, and applies its commands.
///
/// # Safety
///
/// [`check_alone`] has passed it.
#[inline]
pub(crate) unsafe fn run_alone<W: Schema, C: ?Sized, F, P, R>(
    store: &mut Store<W>,
    system: F,
    mut context: &mut C,
) -> R
where
    F: Call<P, R>,
    P: SystemParamIn<W, C>,
    R: SystemOutput,
{
    let mut state = P::State::new();
    let lanes = usize::from(P::ACCESS.has(Traits::QUEUES));
    let mut session = Session::new(store.raw(), 0..1, lanes, (&raw mut context).cast());
    if const { P::ACCESS.has(Traits::EXCLUSIVE) } {
        session.flush(0);
    }
    // SAFETY: the parameters do not conflict, and the session has the world to itself.
    let output =
        unsafe { call::<W, C, P, F, R>(system, &session.env(0, 0, 0), &raw mut state, ALL_BLOCKS) };
    if const { P::ACCESS.has(Traits::EXCLUSIVE) } {
        session.resume(0);
    }
    session.finish();
    output
}
