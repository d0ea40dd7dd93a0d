//! Reacting to the insertion, replacement and removal of a component.

use core::ptr::NonNull;

use crate::component::Component;
use crate::entity::Entity;
use crate::param::{Env, SystemParam, SystemParamIn, fetch_once};
use crate::schema::Hooked;
use crate::storage::{Core, Hook, HookCall, RawWorld, Wiring};

/// What happens when a component marked `#[component(hooks)]` comes, is replaced, or goes.
///
/// Hooks do not see writes through `&mut`. Mark the component `immutable` too, and every change
/// passes through them. They do not run when the world is dropped.
///
/// ```
/// use std::collections::HashMap;
///
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
/// #[component(hooks, immutable)]
/// struct Cell(i32, i32);
///
/// #[derive(Default)]
/// struct Grid(HashMap<Cell, Entity>);
///
/// impl Hooks for Cell {
///     type Param<'w> = ResMut<'w, Grid>;
///
///     fn on_insert(&self, entity: Entity, grid: &mut ResMut<Grid>) {
///         grid.0.insert(*self, entity);
///     }
///
///     fn on_remove(&self, _: Entity, grid: &mut ResMut<Grid>) {
///         grid.0.remove(self);
///     }
/// }
///
/// world! { struct Game { components: [Cell], resources: [Grid] } }
///
/// let mut game = Game::new();
/// let rat = game.spawn(Cell(0, 0));
/// game.insert(rat, Cell(0, 1))?;
/// assert!(game.resource::<Grid>().0 == HashMap::from([(Cell(0, 1), rat)]));
/// # Ok::<(), ecs::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is marked `#[component(hooks)]` but has none",
    label = "no hooks",
    note = "write `impl Hooks for {Self}`"
)]
pub trait Hooks: Component + Hooked {
    /// What the hooks need: resources, event writers, commands, lookups, queries that do not write
    /// this component, or a tuple of these. Commands are applied before the edit that ran the
    /// hook returns.
    type Param<'w>: SystemParam<Item<'w> = Self::Param<'w>>;

    /// The entity has gained this component, with the rest of its bundle and what it requires.
    fn on_insert(&self, _entity: Entity, _param: &mut Self::Param<'_>) {}

    /// This value is about to be replaced by `new`. By default that is a removal and an insertion.
    fn on_replace(&self, new: &Self, entity: Entity, param: &mut Self::Param<'_>) {
        self.on_remove(entity, param);
        new.on_insert(entity, param);
    }

    /// The entity is about to lose this component, or to be despawned.
    fn on_remove(&self, _entity: Entity, _param: &mut Self::Param<'_>) {}
}

impl Wiring {
    /// Adds the hooks of `T`.
    pub const fn hooks<W, T: Hooks<Param<'static>: SystemParamIn<W>>>(self) -> Self {
        let access = &<T::Param<'static> as SystemParamIn<W>>::ACCESS;
        Self { hook: Some(Hook { access, call: call::<W, T> }), ..self }
    }
}

/// # Safety
///
/// The world is a `W`, whose hooks `check_hooks` has passed. `value`, and a new value, are `T`s.
unsafe fn call<W, T>(world: RawWorld<'_>, entity: Entity, value: *const u8, call: HookCall)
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
