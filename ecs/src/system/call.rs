//! Calling a system or a hook with what its parameters ask for.

use core::marker::PhantomData;
use core::mem;
use core::ops::Range;
use core::ptr::NonNull;

use super::function::{Call, OutputOf, Returns};
use super::hooks::Hooks;
use super::replacing::replace;
use super::session::Session;
use crate::access::Traits;
use crate::entity::Entity;
use crate::query::BlockCursor;
use crate::query::{
    ALL_BLOCKS, BlockOf, Env, Fetch, Matcher, Query, QueryData, QueryFilter, QueryIter,
    ReadOnlyQueryData, State, SystemParam, SystemParamIn, fetch_once, fold_matches,
};
use crate::schema::{Schema, check_access, refuse};
use crate::storage::{Core, Hook, HookCall, Horizon, RawWorld, Wiring};
use crate::util::guard::Guard;
use crate::world::Store;

/// Runs a system: once, or for each match in `blocks` until it fails.
///
/// # Safety
///
/// As for [`SystemParamIn::fetch`], and the parameters do not conflict.
#[inline(always)]
pub(crate) unsafe fn call<W, C: ?Sized, P, F, R, N>(
    mut system: F,
    env: &Env,
    state: *mut P::State,
    blocks: Range<usize>,
) -> R
where
    P: SystemParamIn<W, C>,
    F: Call<P, R>,
    R: OutputOf<N>,
{
    // SAFETY: the access is granted. Items do not outlive a call, so those that are the same for
    // every entity can be made anew for each.
    unsafe {
        if const { P::ACCESS.has(Traits::HEEDS_SKIPS) && !P::ACCESS.has(Traits::ALWAYS_CALLED) }
            && env.is_skipped
        {
            P::fetch(env, state);
            R::done()
        } else if const { P::ACCESS.has(Traits::SINGLE) } && !is_ready::<W, C, P>(env, state) {
            R::done()
        } else if const { P::ACCESS.has(Traits::EXCLUSIVE) } {
            let _horizon = set_horizon(env);
            system.call(P::item(&fetch_once::<W, C, P>(env, state), 0))
        } else if const { !P::ACCESS.has(Traits::PER_ENTITY) } {
            system.call(P::item(&fetch_once::<W, C, P>(env, state), 0))
        } else if const { matches!(R::RETURNS, Returns::Result) } {
            let matcher = Matcher::new((P::fetch(env, state), ()), env.entities());
            let items = QueryIter::<P>::new(matcher, blocks);
            items.map(|items| system.call(items)).find(R::is_failure).unwrap_or_else(R::done)
        } else {
            fold_matches(
                Matcher::new(P::fetch(env, state), env.entities()),
                BlockCursor::new(blocks),
                (),
                #[inline(always)]
                move |(), block: &BlockOf<P>, slot| drop(system.call(P::item(block, slot))),
            );
            R::done()
        }
    }
}

/// Whether each `Single` among the parameters has its entity.
///
/// # Safety
///
/// As for [`call`].
#[inline]
pub(crate) unsafe fn is_ready<W, C: ?Sized, P: SystemParamIn<W, C>>(
    env: &Env,
    state: *mut P::State,
) -> bool {
    // SAFETY: the access is granted, and any block will do, since no item is made.
    P::is_ready(&unsafe { P::fetch(env, state).block(0, false) })
}

/// Makes the world's own queries look back as far as the system does, until the result is dropped.
///
/// # Safety
///
/// The system has the world to itself, and nothing borrows it now or then.
unsafe fn set_horizon(env: &Env) -> impl Sized + use<> {
    let swap = |(core, horizon): &mut (NonNull<Core>, _)| {
        // SAFETY: the world is live, and not borrowed.
        mem::swap(unsafe { &mut core.as_mut().horizon }, horizon)
    };
    // SAFETY: the list outlasts the call.
    let returned = unsafe { &*env.returned }.clone();
    let mut held = (env.core, Horizon { world: Some(env.core.addr()), since: env.since, returned });
    swap(&mut held);
    Guard::new(held, swap)
}

/// What a hook or an observer runs with.
#[inline(always)]
pub(super) fn reaction_env(world: &RawWorld<'_>) -> Env {
    let env = Env::new(world.core, world.shared, world.clock.tick);
    Env { queue: Core::hook_commands(world.core), ..env }
}

impl Wiring {
    /// Adds the hooks of `T`.
    pub const fn hooks<W, M, T: Hooks<M, Param<'static>: SystemParamIn<W>>>(self) -> Self {
        let access = &<T::Param<'static> as SystemParamIn<W>>::ACCESS;
        Self { hook: Some(Hook { access, call: call_hook::<W, M, T> }), ..self }
    }
}

/// # Safety
///
/// The world is a `W`, whose hooks `check_hooks` has passed. `value`, and a new value, are `T`s.
unsafe fn call_hook<W, M, T>(
    world: RawWorld<'_>,
    entity: Entity,
    value: *const u8,
    call: HookCall,
) -> bool
where
    T: Hooks<M, Param<'static>: SystemParamIn<W>>,
{
    let env = reaction_env(&world);
    // SAFETY: the world is exclusive, and the checked parameters have no state, do not conflict,
    // and do not write the value. Hooks are generic over the lifetime, so they cannot keep them.
    unsafe {
        let block = fetch_once::<W, (), T::Param<'static>>(&env, NonNull::dangling().as_ptr());
        let mut param: <T::Param<'static> as SystemParam>::Item<'static> =
            <T::Param<'static>>::item(&block, 0);
        let value = &*value.cast::<T>();
        match call {
            HookCall::Insert => value.on_insert(entity, &mut param),
            HookCall::Replace { new } => {
                return replace(param, |param| value.on_replace(&*new.cast(), entity, param));
            }
            HookCall::Remove => value.on_remove(entity, &mut param),
        }
    }
    false
}

type Invariant<W, P, C> = fn(W, P, *mut C) -> (W, P);

/// Proof that the parameters `P` do not conflict in the world `W`, run with a context `C`.
pub(crate) struct Checked<W, P, C: ?Sized = ()>(PhantomData<Invariant<W, P, C>>);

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
    pub(crate) fn of_exclusive(self, store: &mut Store<W>) -> Query<'_, D, F> {
        // SAFETY: the terms do not conflict, and the world stays borrowed exclusively.
        unsafe { Query::of::<W>(&env(store)) }
    }

    #[inline(always)]
    pub(crate) fn of_shared(self, store: &Store<W>) -> Query<'_, D, F>
    where
        D: ReadOnlyQueryData,
    {
        // SAFETY: it only reads, and the world stays borrowed.
        unsafe { Query::of::<W>(&env(store)) }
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
    pub(crate) fn run<F: Call<P, R>, R: OutputOf<N>, N>(
        self,
        world: &mut W,
        system: F,
        mut context: &mut C,
    ) -> R {
        let mut state = P::State::new();
        let queues = usize::from(P::ACCESS.has(Traits::QUEUES));
        let world = Store::of_mut(world).raw();
        let mut session = Session::new(world, 0..1, queues, (&raw mut context).cast());
        let is_barrier = const { P::ACCESS.has(Traits::EXCLUSIVE) };
        // SAFETY: the parameters do not conflict, and the session has the world to itself.
        let output = Session::run_step(&mut session, 0, is_barrier, |session| unsafe {
            call::<W, C, P, F, R, N>(system, &session.env(0, 0), &raw mut state, ALL_BLOCKS)
        });
        session.finish();
        output
    }
}

/// Through it the columns' values may be written, given exclusive access, and nothing else.
#[inline(always)]
fn env<W: Schema>(store: &Store<W>) -> Env {
    let (core, shared) = store.pointers();
    let (env, horizon) = (Env::new(core, shared, store.core().clock.tick), &store.core().horizon);
    match horizon.world == Some(core.addr()) {
        true => Env { since: horizon.since, returned: &horizon.returned, ..env },
        false => env,
    }
}
