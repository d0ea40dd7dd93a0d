//! Calls from erased code back into the typed world: hooks, observers, requirements and commands.
//!
//! They are sound because a [`RawWorld`] borrows all of a world, of the type for which its core's
//! tables and queues were made.

use core::any::Any;
use core::marker::PhantomData;
use core::mem;
use core::ops::{Deref, DerefMut};
use core::ptr::{self, NonNull};

use super::edit::Insertion;
use super::observers::Observer;
use super::pending::{Applying, Flush};
use crate::access::{Access, Traits};
use crate::entity::{Entity, Located};
use crate::error::{Error, SkippedCommand};
use crate::storage::buffers::{Buffer, Channel, Queue};
use crate::storage::core::Core;
use crate::util::guard::Guard;

/// So many commands may each wait for those that they cause. Deeper ones end first.
const MAX_NESTING: u32 = 32;

/// A chain of commands that cause each other is taken to be endless beyond this length.
const MAX_GENERATIONS: u32 = 2_000_000;

/// An exclusive borrow of a whole world whose type is not known.
pub struct RawWorld<'w> {
    /// The core comes first in its world, so this is the world's address too, and may reach it.
    pub(crate) core: NonNull<Core>,
    /// The struct of resources and event channels.
    pub(crate) shared: NonNull<u8>,
    borrow: PhantomData<&'w mut ()>,
}

/// A component's hooks.
#[derive(Clone, Copy)]
pub(crate) struct Hook {
    pub(crate) access: &'static Access,
    /// Takes the address of the value that the entity has now. After a replacement, it says
    /// whether `on_insert` is still due.
    pub(crate) call: unsafe fn(RawWorld<'_>, Entity, *const u8, HookCall) -> bool,
}

#[derive(Clone, Copy)]
pub(crate) enum HookCall {
    Insert,
    Replace { new: *const u8 },
    Remove,
}

pub(super) type Supply = unsafe fn(RawWorld<'_>, Insertion, usize);
pub(super) type Observe = unsafe fn(RawWorld<'_>, &mut Firing);

/// What observers are called for.
pub(crate) struct Firing {
    /// The event, if they watch one.
    pub(crate) event: *mut u8,
    pub(crate) entity: Option<Entity>,
    /// The entity before any bubbling.
    pub(crate) origin: Option<Entity>,
    pub(crate) is_stopped: bool,
}

impl RawWorld<'_> {
    /// # Safety
    ///
    /// Both pointers derive from one exclusive borrow of a world, which outlasts the result.
    #[inline(always)]
    pub(crate) unsafe fn new(core: NonNull<Core>, shared: NonNull<u8>) -> Self {
        Self { core, shared, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> RawWorld<'_> {
        RawWorld { ..*self }
    }

    pub(super) fn on_insert(&mut self, component: usize, at: Located) {
        // SAFETY: there is no new value.
        unsafe { self.call_hook(component, at, HookCall::Insert) };
    }

    /// Says whether `on_insert` is still due.
    pub(super) fn on_replace(&mut self, component: usize, at: Located, new: &dyn Any) -> bool {
        assert!(new.type_id() == self.columns[component].info().layout.type_id);
        let call = HookCall::Replace { new: ptr::from_ref(new).cast() };
        // SAFETY: the new value's type was just checked.
        unsafe { self.call_hook(component, at, call) }
    }

    pub(super) fn on_remove(&mut self, component: usize, at: Located) {
        // SAFETY: there is no new value.
        unsafe { self.call_hook(component, at, HookCall::Remove) };
    }

    /// Calls the component's hook, if it has one and the entity has a value.
    ///
    /// # Safety
    ///
    /// A new value in `call` is one of `component`.
    unsafe fn call_hook(&mut self, component: usize, at: Located, call: HookCall) -> bool {
        let (column, name) = (&self.columns[component], self.columns[component].info().name);
        let Some(hook) = column.info().wiring.and_then(|wiring| wiring.hook) else { return false };
        let Some(value) = column.address(at.slot).filter(|_| self.wants(hook.access)) else {
            return false;
        };
        self.reactions.culprit = name;
        // SAFETY: the hook belongs to this world and component.
        unsafe { (hook.call)(self.reborrow(), at.entity, value, call) }
    }

    fn wants(&self, access: &Access) -> bool {
        self.reactions.arrival.as_ref().is_none_or(|arrival| arrival.wants(access))
    }

    /// Calls an observer from the row of one of this world's components.
    pub(super) fn observe(&mut self, observer: &'static Observer, entity: Entity) {
        if self.wants(observer.access) {
            self.reactions.culprit = observer.name;
            let (event, entity) = (NonNull::dangling().as_ptr(), Some(entity));
            let mut firing = Firing { event, entity, origin: entity, is_stopped: false };
            // SAFETY: the observer belongs to this world, and its event has no bytes.
            observer.span.around(|| unsafe { (observer.call)(self.reborrow(), &mut firing) });
        }
    }

    /// Calls the observers of an event, for `entity` and then for its ancestors along `route`.
    ///
    /// # Safety
    ///
    /// They are this world's observers for `E`.
    #[inline(always)]
    pub(crate) unsafe fn trigger<E>(
        &mut self,
        observers: &'static [Observer],
        route: Option<usize>,
        entity: Option<Entity>,
        event: &mut E,
    ) {
        let event = ptr::from_mut(event).cast();
        let mut firing = Firing { event, entity, origin: entity, is_stopped: false };
        let mut ascent =
            route.zip(entity).map(|(route, entity)| (route, self.forest(route).ascent(entity)));
        self.guarded(|world| {
            loop {
                for observer in observers {
                    if observer.access.has(Traits::QUEUES) {
                        world.reactions.culprit = observer.name;
                    }
                    observer.span.around(|| {
                        // SAFETY: the observer belongs to this world and event.
                        unsafe { (observer.call)(world.reborrow(), &mut firing) }
                    });
                    if firing.is_stopped {
                        return;
                    }
                }
                firing.entity =
                    ascent.as_mut().and_then(|(route, ascent)| ascent.next(world.forest(*route)));
                if firing.entity.is_none() {
                    return;
                }
            }
        });
        if self.reactions.commands.has_new() {
            self.apply_hook_commands();
        }
    }

    /// Inserts the value of one of the component's requirements.
    pub(super) fn supply(&mut self, component: usize, to: Insertion, position: usize) {
        if let Some(requirements) =
            self.columns[component].info().wiring.and_then(|w| w.requirements)
        {
            // SAFETY: the wiring belongs to this world.
            unsafe { (requirements.supply)(self.reborrow(), to, position) };
        }
    }

    /// Sends a [`SkippedCommand`], if the world has that event.
    #[cold]
    pub(crate) fn report(&mut self, name: &'static str, entity: Entity, error: Error) {
        if let Some(offset) = self.info.skipped_commands
            && self.reactions.arrival.is_none()
        {
            // SAFETY: the world has that channel there, and is borrowed exclusively.
            let channel =
                unsafe { self.shared.add(offset).cast::<Channel<SkippedCommand>>().as_mut() };
            channel.outbox(&self.clock).events.push_back(SkippedCommand { name, entity, error });
        }
    }

    /// Applies the new commands of hooks and observers. Each comes after those that the one before
    /// it has caused.
    pub(super) fn apply_hook_commands(&mut self) {
        let (here, before) = (self.core.addr(), self.reactions.applying);
        let outer = before.filter(|outer| outer.world == here);
        let (nesting, mut generation) =
            outer.map_or((0, 0), |outer| (outer.nesting, outer.generation));
        if nesting == MAX_NESTING {
            // The call around this one takes them next, which bounds the stack.
            return;
        }
        let is_inner = outer.is_some() || self.reactions.arrival.is_some();
        let floor = if is_inner { self.reactions.commands.height() } else { 0 };
        let mut world = Guard::new(self, |world| {
            world.reactions.applying = outer;
            if world.reactions.commands.height() > floor {
                world.discard_hook_commands();
            }
        });
        loop {
            let (culprit, is_arriving) =
                (world.reactions.culprit, world.reactions.arrival.is_some());
            world.reactions.commands.seal(generation + 1);
            assert!(
                generation < MAX_GENERATIONS,
                "hooks or observers have caused each other {MAX_GENERATIONS} times in a row, and lately `{culprit}`: make the chain end"
            );
            let address = world.core.cast();
            let reactions = &mut world.reactions;
            let Some(command) = reactions.commands.pop(floor, generation + 1) else { return };
            generation = command.generation;
            reactions.applying = Some(Applying { world: here, nesting: nesting + 1, generation });
            let is_kept = !is_arriving || command.is_attachment();
            // SAFETY: it has just left the stack of this world, which is borrowed exclusively.
            unsafe { command.run(is_kept.then_some(address)) };
        }
    }

    /// Applies the commands of systems, in written order. After a panic the rest stay queued.
    #[inline]
    pub(crate) fn flush(&mut self) {
        if self.queues.iter().any(|queue| !queue.is_empty()) {
            self.apply_queues();
        }
    }

    fn apply_queues(&mut self) {
        let (queues, outer) = (mem::take(&mut self.queues), self.reactions.flush.begin());
        let mut held = Guard::new((self, queues), |(world, queues)| {
            world.reactions.flush.end(outer);
            mem::swap(&mut world.queues, queues);
        });
        let (world, queues) = &mut *held;
        for queue in queues {
            // SAFETY: the queues were taken out of this world.
            unsafe { world.apply(queue) };
        }
    }

    /// Empties the queue. Once a command has restored or loaded the world, the rest are dropped.
    ///
    /// # Safety
    ///
    /// The queue was recorded for a world of this type.
    unsafe fn apply(&mut self, queue: &mut Queue) {
        let world = self.core.cast();
        // SAFETY: the commands expect this type of world, from which the queue is borrowed apart.
        while self.reactions.flush != Flush::Void && unsafe { queue.consume_next(Some(world)) } {}
        if !queue.is_empty() {
            queue.discard();
        }
    }
}

impl Deref for RawWorld<'_> {
    type Target = Core;

    #[inline(always)]
    fn deref(&self) -> &Core {
        // SAFETY: the world is borrowed for as long as `self` lives.
        unsafe { self.core.as_ref() }
    }
}

impl DerefMut for RawWorld<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Core {
        // SAFETY: the world is borrowed exclusively for as long as `self` lives.
        unsafe { self.core.as_mut() }
    }
}
