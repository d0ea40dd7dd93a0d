//! The const tables in which `world!` describes a world.

use alloc::boxed::Box;
use core::mem::{self, MaybeUninit};

use super::core::RawWorld;
use super::index::{Index, ValueIndex};
use super::placement::Placement;
use crate::access::{Access, Mode, Use};
use crate::component::{Component, Form, Indexed, Relation};
use crate::entity::Entity;

/// Everything that erased code and error messages need to know of a world.
pub struct WorldInfo {
    /// The name of the world's struct.
    pub name: &'static str,
    /// One row for each component, by index.
    pub components: &'static [ComponentInfo],
    /// One row for each resource and event type, by index.
    pub shared: &'static [SharedInfo],
    /// Whether columns record which blocks are written.
    pub rollback: bool,
}

impl WorldInfo {
    /// A type that the use can reach, and that must stay on its thread.
    pub(crate) const fn thread_bound(&self, what: Use) -> Option<&'static str> {
        let (name, thread_safe) = match what {
            Use::Component(_, Mode::With | Mode::Without | Mode::Marks) => return None,
            Use::Component(index, _) => {
                (self.components[index].name, self.components[index].thread_safe)
            }
            Use::ReadShared(index) | Use::WriteResource(index) | Use::Send(index) => {
                (self.shared[index].name, self.shared[index].thread_safe)
            }
            // A command can carry any component.
            Use::Queue | Use::Ids => {
                let mut rest = self.components;
                while let [first, tail @ ..] = rest
                    && first.thread_safe
                {
                    rest = tail;
                }
                return if let [first, ..] = rest { Some(first.name) } else { None };
            }
            Use::Entity | Use::Local | Use::Context | Use::World => return None,
        };
        if thread_safe { None } else { Some(name) }
    }
}

/// Describes a resource or an event type.
#[derive(Clone, Copy)]
pub struct SharedInfo {
    /// The type as it was listed.
    pub name: &'static str,
    /// Whether it is `Send` and `Sync`.
    pub thread_safe: bool,
}

/// Describes a component.
#[derive(Clone, Copy)]
pub struct ComponentInfo {
    /// The type as it was listed.
    pub(crate) name: &'static str,
    /// This component's share of an entity's kind, which is the sum of the shares.
    pub(crate) kind: u64,
    pub(crate) thread_safe: bool,
    pub(crate) names_entity: bool,
    pub(crate) placement: Placement,
    pub(crate) drop_value: Option<unsafe fn(value: *mut u8)>,
    /// Gathers and drops a value that is stored field by field.
    pub(super) drop_fields: Option<unsafe fn(block: *mut u8, slot: usize)>,
    pub(crate) wiring: Option<&'static Wiring>,
}

impl ComponentInfo {
    pub(crate) const fn new<T: Component>(
        name: &'static str,
        thread_safe: bool,
        wiring: Option<&'static Wiring>,
    ) -> Self {
        let placement = Placement::of::<T>();
        let has_drop = mem::needs_drop::<T>();
        let has_fields = matches!(placement.form, Form::Fields(_));
        Self {
            name,
            kind: hash(name),
            thread_safe,
            names_entity: T::NAMES_ENTITY,
            placement,
            drop_value: if has_drop { Some(drop_value::<T>) } else { None },
            drop_fields: if has_drop && has_fields { Some(drop_fields::<T>) } else { None },
            wiring,
        }
    }

    #[inline]
    pub(crate) fn relation(&self) -> Option<RelationInfo> {
        self.wiring?.relation
    }
}

/// FNV-1a, mixed so that sums of hashes spread well too. Hashing names rather than indices keeps
/// kinds the same when the list of components is reordered.
const fn hash(name: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut rest = name.as_bytes();
    while let [byte, tail @ ..] = rest {
        hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
        rest = tail;
    }
    hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ hash >> 29
}

unsafe fn drop_value<T>(value: *mut u8) {
    // SAFETY: the caller gives up a `T` at this address.
    unsafe { value.cast::<T>().drop_in_place() }
}

unsafe fn drop_fields<T: Component>(block: *mut u8, slot: usize) {
    let mut value = MaybeUninit::<T>::uninit();
    // SAFETY: the caller gives up the `T` in this slot.
    unsafe {
        const { Placement::of::<T>() }.read(block, slot, value.as_mut_ptr().cast());
        value.assume_init_drop();
    }
}

/// What else happens when a component is inserted or removed.
#[derive(Clone, Copy)]
pub struct Wiring {
    pub(crate) hook: Option<Hook>,
    /// Inserts the required components that a live entity lacks, except those withheld by index.
    pub(crate) supply: Option<unsafe fn(RawWorld<'_>, Entity, withheld: &[bool])>,
    pub(crate) new_index: Option<fn() -> Box<dyn Index>>,
    pub(crate) relation: Option<RelationInfo>,
}

impl Wiring {
    /// Nothing else happens.
    pub const NONE: Self = Self { hook: None, supply: None, new_index: None, relation: None };

    /// Adds an index by value.
    pub const fn index<T: Indexed>(self) -> Self {
        Self { new_index: Some(ValueIndex::<T>::boxed), ..self }
    }

    /// Adds a reverse index of links.
    pub const fn relation<T: Relation>(self, cascades: bool) -> Self {
        unsafe fn target<T: Relation>(value: *const u8) -> Entity {
            // SAFETY: the caller passes a `T`.
            unsafe { &*value.cast::<T>() }.target()
        }
        Self { relation: Some(RelationInfo { target: target::<T>, cascades }), ..self }
    }
}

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

#[derive(Clone, Copy)]
pub(crate) struct RelationInfo {
    pub(crate) target: unsafe fn(value: *const u8) -> Entity,
    pub(crate) cascades: bool,
}
