//! What the other system parameters declare as their access, and how they are fetched from a world.

use core::marker::PhantomData;
use core::ptr::NonNull;

use super::commands::{Commands, ParCommands};
use super::context::RunContext;
use super::exclusive::Exclusive;
use super::local::Local;
use super::lookup::{Lookup, Related};
use super::position::{Asked, Turn};
use crate::access::Traits;
use crate::access::{Access, Mode, Use};
use crate::component::{Indexed, Relation};
use crate::entity::Entity;
use crate::error::Error;
use crate::query::{Constant, Env, LocalPolicy, State, SystemParam, SystemParamIn};
use crate::rollback::value::Contents;
use crate::schema::{In, Schema};
use crate::storage::{Batching, Buffer, Column, Core, Entities, Queue};
use crate::world::{Bundle, Store};

/// The value behind a [`Local`].
#[repr(transparent)]
pub struct LocalState<T, P>(T, PhantomData<fn() -> P>);

// SAFETY: it is a `T`, which the policy describes.
unsafe impl<T: Default + Send + 'static, P: LocalPolicy<T>> State for LocalState<T, P> {
    const CONTENTS: Contents = P::CONTENTS;

    fn new() -> Self {
        Self(T::default(), PhantomData)
    }
}

// SAFETY: the item is the system's own state.
unsafe impl<T: Default + Send + 'static, P: LocalPolicy<T>> SystemParam for Local<'_, T, P> {
    type Item<'w> = Local<'w, T, P>;
    type State = LocalState<T, P>;
    type Fetch = Constant<*mut LocalState<T, P>>;

    #[inline(always)]
    unsafe fn item<'w>(&state: &*mut LocalState<T, P>, _: usize) -> Local<'w, T, P> {
        // SAFETY: the state belongs to this parameter alone.
        Local::from(unsafe { &mut (*state).0 })
    }
}

// SAFETY: it touches nothing of the world.
unsafe impl<W, C: ?Sized, T: Default + Send + 'static, P: LocalPolicy<T>> SystemParamIn<W, C>
    for Local<'_, T, P>
{
    const ACCESS: Access = Access::of(Use::Local);

    #[inline(always)]
    unsafe fn fetch(_: &Env, state: *mut LocalState<T, P>) -> Self::Fetch {
        Constant(state)
    }
}

// SAFETY: the item holds the queue that was fetched.
unsafe impl<W> SystemParam for ParCommands<'_, W> {
    type Item<'w> = ParCommands<'w, W>;
    type State = ();
    type Fetch = Constant<QueueOf>;

    #[inline(always)]
    unsafe fn item<'w>(&source: &QueueOf, _: usize) -> Self::Item<'w> {
        // SAFETY: the queue is this system's or this batch's, in a `W`.
        ParCommands { recorder: unsafe { Recorder::new(source.queue) } }
    }
}

/// A system's queue, and the world that it belongs to.
#[derive(Clone, Copy)]
pub struct QueueOf {
    queue: *mut Queue,
    core: NonNull<Core>,
}

// SAFETY: it touches its own queue alone.
unsafe impl<W: Schema, C: ?Sized> SystemParamIn<W, C> for ParCommands<'_, W> {
    const ACCESS: Access = Access::of(Use::Queue);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: `batch` has forked the queue if the system is split into batches.
        let queue = env.batch.map_or(env.queue, |batch| unsafe { (*env.queue).batches.get(batch) });
        Constant(QueueOf { queue, core: env.core })
    }

    unsafe fn batch(env: &Env, phase: Batching) {
        // SAFETY: no item is live.
        unsafe { &mut *env.queue }.enter(phase);
    }
}

// SAFETY: the item holds the queue and the allocator that were fetched.
unsafe impl<W> SystemParam for Commands<'_, W> {
    type Item<'w> = Commands<'w, W>;
    type State = ();
    type Fetch = Constant<QueueOf>;

    #[inline(always)]
    unsafe fn item<'w>(&source: &QueueOf, _: usize) -> Self::Item<'w> {
        // SAFETY: the queue is this system's, in a `W` whose allocator is granted.
        unsafe { Commands { recorder: Recorder::new(source.queue), ids: Ids::new(source.core) } }
    }
}

// SAFETY: it touches its own queue and the allocator.
unsafe impl<W: Schema, C: ?Sized> SystemParamIn<W, C> for Commands<'_, W> {
    const ACCESS: Access = Access::of(Use::Ids);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        Constant(QueueOf { queue: env.queue, core: env.core })
    }
}

// SAFETY: the item is the index of the column that was fetched.
unsafe impl<T: Indexed> SystemParam for Lookup<'_, T> {
    type Item<'w> = Lookup<'w, T>;
    type State = ();
    type Fetch = Constant<*const Column>;

    #[inline(always)]
    unsafe fn item<'w>(&column: &*const Column, _: usize) -> Self::Item<'w> {
        // SAFETY: no system changes an indexed column.
        Lookup(unsafe { &*column }.index())
    }
}

// SAFETY: it reads only what an insertion into this column changes.
unsafe impl<W, C: ?Sized, T: Indexed + In<W>> SystemParamIn<W, C> for Lookup<'_, T> {
    const ACCESS: Access = Access::component(T::INDEX, Mode::Structure);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a live `W`.
        Constant(unsafe { env.column(T::INDEX) })
    }
}

/// A column, and the entities that its links name.
#[derive(Clone, Copy)]
pub struct LinkSource(*const Column, *const Entities);

// SAFETY: the item is the column that was fetched.
unsafe impl<R: Relation> SystemParam for Related<'_, R> {
    type Item<'w> = Related<'w, R>;
    type State = ();
    type Fetch = Constant<LinkSource>;

    #[inline(always)]
    unsafe fn item<'w>(&source: &LinkSource, _: usize) -> Self::Item<'w> {
        // SAFETY: no system changes a relation's column, or the entities.
        unsafe {
            Related {
                links: LinkView { column: &*source.0, entities: &*source.1 },
                relation: PhantomData,
            }
        }
    }
}

// SAFETY: it reads only what an insertion into this column changes.
unsafe impl<W, C: ?Sized, R: Relation + In<W>> SystemParamIn<W, C> for Related<'_, R> {
    const ACCESS: Access = Access::component(R::INDEX, Mode::Structure);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a live `W`.
        Constant(unsafe {
            LinkSource(env.column(R::INDEX), &raw const (*env.core.as_ptr()).entities)
        })
    }
}

// SAFETY: the item is the world that was fetched.
unsafe impl<W: Schema> SystemParam for Exclusive<'_, W> {
    type Item<'w> = Exclusive<'w, W>;
    type State = ();
    type Fetch = Constant<NonNull<W>>;

    #[inline(always)]
    unsafe fn item<'w>(&(mut world): &NonNull<W>, _: usize) -> Self::Item<'w> {
        // SAFETY: exclusive access is granted.
        Exclusive::from(unsafe { world.as_mut() })
    }
}

// SAFETY: the access is the whole world.
unsafe impl<W: Schema, C: ?Sized> SystemParamIn<W, C> for Exclusive<'_, W> {
    const ACCESS: Access = Access::of(Use::World);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        Constant(env.core.cast())
    }
}

/// A schedule's context type, if it is `T`.
#[diagnostic::on_unimplemented(
    message = "this schedule is not run with a `{T}` as its context",
    label = "needs `RunContext<{T}>`",
    note = "declare the schedule as `for World with {T}`, and call `run_with`"
)]
pub trait Lends<T: ?Sized> {}

impl<T: ?Sized> Lends<T> for T {}

// SAFETY: the item is the context that was fetched.
unsafe impl<T: ?Sized> SystemParam for RunContext<'_, T> {
    type Item<'w> = RunContext<'w, T>;
    type State = ();
    type Fetch = Constant<*mut T>;

    #[inline(always)]
    unsafe fn item<'w>(&context: &*mut T, _: usize) -> Self::Item<'w> {
        // SAFETY: the context is granted to this parameter alone.
        RunContext(unsafe { Lent::new(context) })
    }
}

// SAFETY: it touches the context alone.
unsafe impl<W, C: ?Sized + Lends<T>, T: ?Sized> SystemParamIn<W, C> for RunContext<'_, T> {
    const ACCESS: Access = Access::of(Use::Context);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the context is a `&mut C`, and `C` is `T`.
        Constant(unsafe { env.context.cast::<*mut T>().read() })
    }
}

/// A command queue of the world `W`.
pub(crate) struct Recorder<'w, W> {
    /// Shared with the system's other commands, and borrowed only for the length of a push.
    queue: NonNull<Queue>,
    borrow: PhantomData<(&'w (), *mut W)>,
}

impl<W> Recorder<'_, W> {
    /// # Safety
    ///
    /// `queue` belongs to a `W`, and only this thread reaches it while the result lives.
    #[inline(always)]
    pub(crate) unsafe fn new(queue: *mut Queue) -> Self {
        // SAFETY: `queue` points at a world's queue, so it is not null.
        Self { queue: unsafe { NonNull::new_unchecked(queue) }, borrow: PhantomData }
    }

    #[cfg(feature = "parallel")]
    pub(crate) fn queue(&mut self) -> &mut Queue {
        // SAFETY: only this thread reaches the queue, and no push is under way.
        unsafe { self.queue.as_mut() }
    }

    pub(super) fn has_room_for<T>(&self) -> bool {
        // SAFETY: no push is under way, since pushes run no other code.
        unsafe { self.queue.as_ref() }.has_room_for::<T>()
    }
}

impl<W: Schema> Recorder<'_, W> {
    #[inline]
    pub(super) fn push(&mut self, command: impl FnOnce(&mut W) + Send + 'static) {
        // SAFETY: it is `Send`.
        unsafe { self.push_unchecked(command, false) };
    }

    /// Records an insertion or removal of components, which a load lets hooks make.
    #[inline]
    pub(super) fn push_attachment<B: Bundle<W>>(
        &mut self,
        bundle: B,
        command: impl FnOnce(&mut Store<W>, B) + Send + 'static,
    ) {
        // SAFETY: as in `push_with`.
        unsafe { self.push_unchecked(move |world| command(Store::of_mut(world), bundle), true) };
    }

    #[inline]
    pub(super) fn push_with<B: Bundle<W>>(
        &mut self,
        bundle: B,
        command: impl FnOnce(&mut Store<W>, B) + Send + 'static,
    ) {
        // SAFETY: a bundle holds only components of `W`, which is `Send` only if they all are.
        unsafe { self.push_unchecked(move |world| command(Store::of_mut(world), bundle), false) };
    }

    /// # Safety
    ///
    /// `command` may change threads if `W` is `Send`.
    #[inline]
    unsafe fn push_unchecked(
        &mut self,
        command: impl FnOnce(&mut W) + 'static,
        is_attachment: bool,
    ) {
        // SAFETY: only this thread reaches the queue, and the borrow ends with the push. A queue is
        // applied to its own world, a `W`, which is then borrowed exclusively.
        unsafe {
            self.queue
                .as_mut()
                .push(move |world: NonNull<u8>| command(world.cast().as_mut()), is_attachment)
        };
    }
}

/// A world's slot allocator.
pub(super) struct Ids<'w> {
    core: NonNull<Core>,
    borrow: PhantomData<&'w ()>,
}

impl Ids<'_> {
    /// # Safety
    ///
    /// While the result lives, only this thread reaches the allocator, and the entities stay as
    /// they are.
    #[inline(always)]
    pub(super) unsafe fn new(core: NonNull<Core>) -> Self {
        Self { core, borrow: PhantomData }
    }

    /// An id for an entity of this kind, unless the world is full.
    #[inline]
    pub(super) fn reserve(&mut self, kind: u64) -> Option<Entity> {
        let core = self.core.as_ptr();
        // SAFETY: only this thread reaches the allocator, and the entities stay as they are.
        unsafe {
            // The spawn will not be applied.
            if (*core).reactions.arrival.is_some() {
                return Some(Entity::PLACEHOLDER);
            }
            let slot = (*core).allocator.take(kind)?;
            Some((*core).entities.handle(slot))
        }
    }

    /// Whether there are ids for an entity's descendants as well as for itself.
    pub(super) fn room_for_family(&self, descendants: usize) -> Result<(), Error> {
        // SAFETY: only this thread reaches the allocator while `self` lives.
        let fits = descendants == 0
            || unsafe { (*self.core.as_ptr()).allocator.has_room_for(1 + descendants) };
        if fits { Ok(()) } else { Err(Error::EntitiesFull) }
    }

    pub(super) fn limit(&self) -> usize {
        // SAFETY: only this thread reaches the allocator while `self` lives.
        unsafe { (*self.core.as_ptr()).allocator.limit() }
    }
}

/// The column of a relation, and the entities that its links name.
#[derive(Clone, Copy)]
pub(super) struct LinkView<'w> {
    pub(super) column: &'w Column,
    pub(super) entities: &'w Entities,
}

// SAFETY: links and generations are plain data. Whatever reads a value through it speaks for that.
unsafe impl Send for LinkView<'_> {}
// SAFETY: as above, and they do not change while it is borrowed.
unsafe impl Sync for LinkView<'_> {}

/// A `&'w mut T` that does not ask `T` to outlive every `'w` that a system is generic over.
pub(super) struct Lent<'w, T: ?Sized> {
    value: *mut T,
    borrow: PhantomData<&'w mut ()>,
}

impl<T: ?Sized> Lent<'_, T> {
    /// # Safety
    ///
    /// `value` is valid, and nothing else reaches it while the result lives.
    #[inline(always)]
    pub(super) unsafe fn new(value: *mut T) -> Self {
        Self { value, borrow: PhantomData }
    }

    #[inline(always)]
    pub(super) fn get(&self) -> &T {
        // SAFETY: the value is lent to `self` alone.
        unsafe { &*self.value }
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self) -> &mut T {
        // SAFETY: the value is lent to `self` alone.
        unsafe { &mut *self.value }
    }
}

impl<'w, T: ?Sized> From<&'w mut T> for Lent<'w, T> {
    fn from(value: &'w mut T) -> Self {
        Self { value, borrow: PhantomData }
    }
}

// SAFETY: it reaches nothing.
unsafe impl SystemParam for Turn {
    type Item<'w> = Self;
    type State = ();
    type Fetch = Constant<Self>;

    #[inline(always)]
    unsafe fn item<'w>(&turn: &Self, _: usize) -> Self::Item<'w> {
        turn
    }
}

// SAFETY: it reaches nothing.
unsafe impl<W, C: ?Sized> SystemParamIn<W, C> for Turn {
    const ACCESS: Access = Access::all(&[]).with(Traits::COUNTS_TURNS);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        Constant(Self(env.turn))
    }
}

// SAFETY: it reaches nothing.
unsafe impl SystemParam for Asked {
    type Item<'w> = Self;
    type State = ();
    type Fetch = Constant<Self>;

    #[inline(always)]
    unsafe fn item<'w>(&asked: &Self, _: usize) -> Self::Item<'w> {
        asked
    }
}

// SAFETY: it reaches nothing.
unsafe impl<W, C: ?Sized> SystemParamIn<W, C> for Asked {
    const ACCESS: Access = Access::all(&[]).with(Traits::HEEDS_SKIPS).with(Traits::ALWAYS_CALLED);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        Constant(Self(!env.is_skipped))
    }
}
