//! Calling a system or a hook with what its parameters ask for.

use core::ops::Range;
use core::ptr::NonNull;

use super::function::{Call, Returns, SystemOutput};
use super::hooks::Hooks;
use crate::access::Traits;
use crate::entity::Entity;
use crate::param::{BlockOf, Env, Fetch, SystemParam, SystemParamIn, fetch_once};
use crate::query::{Matcher, QueryIter, fold_matches};
use crate::storage::{Core, Hook, HookCall, RawWorld, Wiring};

/// Runs a system: once, or for each match in `blocks` until it fails.
///
/// # Safety
///
/// As for [`SystemParamIn::fetch`], and the parameters do not conflict.
#[inline(always)]
pub(crate) unsafe fn call<W, C: ?Sized, P, F, R>(
    mut system: F,
    env: &Env,
    state: *mut P::State,
    blocks: Range<usize>,
) -> R
where
    P: SystemParamIn<W, C>,
    F: Call<P, R>,
    R: SystemOutput,
{
    // SAFETY: the caller's promise. Items do not outlive a call, so those that are the same for
    // every entity can be made anew for each.
    unsafe {
        let fetch = P::fetch(env, state);
        if const { !P::ACCESS.has(Traits::PER_ENTITY) } {
            system.call(P::item(fetch.open(0, false).1, 0))
        } else if const { matches!(R::RETURNS, Returns::Result) } {
            let items = QueryIter::<P>::new(Matcher::new((fetch, ()), env.entities()), blocks);
            items.map(|items| system.call(items)).find(R::is_failure).unwrap_or(R::DONE)
        } else {
            let matcher = Matcher::new(fetch, env.entities());
            fold_matches(
                matcher,
                matcher.cursor(blocks),
                (),
                #[inline(always)]
                move |(), block: BlockOf<P>, slot| drop(system.call(P::item(block, slot))),
            );
            R::DONE
        }
    }
}

impl Wiring {
    /// Adds the hooks of `T`.
    pub const fn hooks<W, T: Hooks<Param<'static>: SystemParamIn<W>>>(self) -> Self {
        let access = &<T::Param<'static> as SystemParamIn<W>>::ACCESS;
        Self { hook: Some(Hook { access, call: call_hook::<W, T> }), ..self }
    }
}

/// # Safety
///
/// The world is a `W`, whose hooks `check_hooks` has passed. `value`, and a new value, are `T`s.
unsafe fn call_hook<W, T>(world: RawWorld<'_>, entity: Entity, value: *const u8, call: HookCall)
where
    T: Hooks<Param<'static>: SystemParamIn<W>>,
{
    let env = Env::new(world.core, world.shared, world.clock.tick);
    let env = Env { queue: Core::hook_commands(world.core), ..env };
    // SAFETY: the world is exclusive, and the checked parameters have no state, do not conflict,
    // and do not write the value. Hooks are generic over the lifetime, so they cannot keep them.
    unsafe {
        let block = fetch_once::<W, (), T::Param<'static>>(&env, NonNull::dangling().as_ptr());
        let mut param = <T::Param<'static>>::item::<'static>(block, 0);
        let value = &*value.cast::<T>();
        match call {
            HookCall::Insert => value.on_insert(entity, &mut param),
            HookCall::Replace { new } => value.on_replace(&*new.cast(), entity, &mut param),
            HookCall::Remove => value.on_remove(entity, &mut param),
        }
    }
}
