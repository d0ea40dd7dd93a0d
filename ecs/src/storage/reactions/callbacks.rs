//! Calls from erased code back into the typed world: hooks, requirements and commands.
//!
//! They are sound because a [`RawWorld`] borrows all of a world, of the type for which its core's
//! tables and queues were made.

use core::any::Any;
use core::marker::PhantomData;
use core::mem;
use core::ops::{Deref, DerefMut};
use core::ptr::{self, NonNull};

use super::pending::Flush;
use crate::access::Access;
use crate::entity::{Entity, Located};
use crate::storage::buffers::Buffer;
use crate::storage::buffers::Queue;
use crate::storage::core::Core;
use crate::util::guard::Guard;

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
    /// Takes the address of the value that the entity has now.
    pub(crate) call: unsafe fn(RawWorld<'_>, Entity, *const u8, HookCall),
}

#[derive(Clone, Copy)]
pub(crate) enum HookCall {
    Insert,
    Replace { new: *const u8 },
    Remove,
}

/// Inserts the required components that an entity lacks, except those withheld by index.
pub(crate) type RequirementsFn = unsafe fn(RawWorld<'_>, Entity, withheld: &[bool]);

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

    pub(crate) fn on_insert(&mut self, component: usize, at: Located) {
        // SAFETY: there is no new value.
        unsafe { self.call_hook(component, at, HookCall::Insert) };
    }

    pub(crate) fn on_replace(&mut self, component: usize, at: Located, new: &dyn Any) {
        if self.columns[component].has(at.slot) {
            assert!(new.type_id() == self.columns[component].info().layout.type_id);
            let call = HookCall::Replace { new: ptr::from_ref(new).cast() };
            // SAFETY: the new value's type was just checked.
            unsafe { self.call_hook(component, at, call) };
        }
    }

    pub(crate) fn on_remove(&mut self, component: usize, at: Located) {
        // SAFETY: there is no new value.
        unsafe { self.call_hook(component, at, HookCall::Remove) };
    }

    /// Calls the component's hook, if it has one and the entity has a value.
    ///
    /// # Safety
    ///
    /// A new value in `call` is one of `component`.
    unsafe fn call_hook(&mut self, component: usize, at: Located, call: HookCall) {
        let column = &self.columns[component];
        if let Some(hook) = column.info().wiring.and_then(|wiring| wiring.hook)
            && let Some(value) = column.address(at.slot)
        {
            // SAFETY: the hook belongs to this world and component.
            unsafe { (hook.call)(self.reborrow(), at.entity, value, call) };
        }
    }

    /// Gives the entity what the component requires, except what is `withheld`, by index.
    pub(crate) fn insert_requirements(
        &mut self,
        component: usize,
        entity: Entity,
        withheld: &[bool],
    ) {
        if let Some(supply) = self.columns[component].info().wiring.and_then(|w| w.requirements) {
            // SAFETY: the wiring belongs to this world.
            unsafe { supply(self.reborrow(), entity, withheld) };
        }
    }

    pub(crate) fn apply_hook_commands(&mut self) {
        let (here, reactions) = (self.core.addr(), &mut self.reactions);
        let queue = mem::replace(&mut reactions.commands, mem::take(&mut reactions.spare_commands));
        reactions.applying_at = Some(here);
        let outer = reactions.flush.begin();
        let mut held = Guard::new((self, queue), |(world, queue)| {
            world.reactions.applying_at = None;
            world.reactions.flush.end(outer);
            if !queue.is_empty() {
                world.discard_hook_commands();
                queue.discard();
            }
            mem::swap(&mut world.reactions.spare_commands, queue);
        });
        let (world, queue) = &mut *held;
        // SAFETY: the queue was taken out of this world.
        unsafe { world.apply(queue) };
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
