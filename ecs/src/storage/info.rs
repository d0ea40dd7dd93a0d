//! The const tables in which `world!` describes a world.

use alloc::boxed::Box;
use core::any::Any;

use super::column::{Column, ColumnLayout, Destructor};
use super::reactions::{Backlinks, Hook, Index, Observer, Requirements, Route, ValueIndex, typed};
use crate::access::{Mode, Use};
use crate::component::{AnyLinks, Component, Form, Indexed, Links, Relation};
use crate::entity::{Entity, Slot};

/// Everything that erased code and error messages need to know of a world.
pub struct WorldInfo {
    /// The name of the world's struct.
    pub name: &'static str,
    /// One row for each component, by index.
    pub components: &'static [ComponentInfo],
    /// One row for each resource and event type, by index.
    pub shared: &'static [SharedInfo],
    /// Sorted by what they watch, and then in written order.
    pub observers: &'static [Observer],
    /// The events that bubble: the world's own, and those of each group.
    pub routes: &'static [&'static [Route]],
    /// The offset of the channel of `SkippedCommand`s, if the world has one.
    pub skipped_commands: Option<usize>,
    /// Whether columns record which blocks are written.
    pub records_writes: bool,
}

impl WorldInfo {
    /// A type that the use can reach, and that must stay on its thread.
    pub(crate) const fn thread_bound(&self, what: Use) -> Option<&'static str> {
        let (name, thread_safe) = match what {
            Use::Component(_, Mode::With | Mode::Without | Mode::Marks) => return None,
            Use::Component(index, _) => {
                (self.components[index].name, self.components[index].thread_safe)
            }
            Use::ReadShared(index)
            | Use::WriteResource(index)
            | Use::SharedMarks(index)
            | Use::Send(index)
            | Use::Take(index) => (self.shared[index].name, self.shared[index].thread_safe),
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
            Use::Entity | Use::Local | Use::Context | Use::World | Use::Trigger(_) => return None,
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
    /// Whether it is a resource with a change mark.
    pub is_tracked: bool,
}

/// Describes a component.
#[derive(Clone, Copy)]
pub struct ComponentInfo {
    /// The type as it was listed.
    pub(crate) name: &'static str,
    /// This component's share of an entity's kind, which is the sum of the shares.
    pub(crate) kind: u64,
    pub(crate) thread_safe: bool,
    is_copy: bool,
    pub(crate) names_entity: bool,
    pub(crate) layout: ColumnLayout,
    pub(crate) destructor: Option<Destructor>,
    /// A component that is observed has wiring too.
    pub(crate) wiring: Option<&'static Wiring>,
    pub(crate) observers: &'static [Observer],
}

impl ComponentInfo {
    pub(crate) const fn new<T: Component>(
        name: &'static str,
        thread_safe: bool,
        is_copy: bool,
        wiring: Option<&'static Wiring>,
    ) -> Self {
        Self {
            name,
            kind: hash(name),
            thread_safe,
            is_copy,
            names_entity: T::NAMES_ENTITY,
            layout: ColumnLayout::of::<T>(),
            destructor: Destructor::of::<T>(),
            wiring,
            observers: &[],
        }
    }

    /// Whether a value can be shown as a `&T`. Scattered fields need a copy for that, which only
    /// `Copy` makes harmless.
    pub(crate) const fn is_readable(&self) -> bool {
        self.is_copy || !matches!(self.layout.form, Form::Fields(_))
    }

    #[inline]
    pub(crate) fn relation(&self) -> Option<RelationInfo> {
        self.wiring?.relation
    }

    #[inline]
    pub(crate) fn links(&self) -> Option<LinksInfo> {
        self.wiring?.links
    }

    /// Whether it has hooks or observers.
    #[inline(always)]
    pub(crate) const fn is_watched(&self) -> bool {
        matches!(self.wiring, Some(Wiring { hook: Some(_), .. })) || !self.observers.is_empty()
    }

    #[inline(always)]
    pub(crate) fn is_one_to_one(&self) -> bool {
        self.relation().is_some_and(|relation| relation.is_one_to_one)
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

/// What else happens when a component is inserted or removed.
#[derive(Clone, Copy)]
pub struct Wiring {
    pub(crate) hook: Option<Hook>,
    pub(crate) requirements: Option<Requirements>,
    pub(crate) new_index: Option<fn() -> Box<dyn Index>>,
    pub(crate) relation: Option<RelationInfo>,
    pub(crate) links: Option<LinksInfo>,
    /// Gives the address of a value its type back, for the index and the relation.
    pub(crate) as_any: Option<fn(*const u8) -> *const dyn Any>,
}

impl Wiring {
    /// Nothing else happens.
    pub const NONE: Self = Self {
        hook: None,
        requirements: None,
        new_index: None,
        relation: None,
        links: None,
        as_any: None,
    };

    /// Adds an index by value.
    pub const fn index<T: Indexed>(self) -> Self {
        Self { new_index: Some(ValueIndex::<T>::boxed), as_any: Some(as_any::<T>), ..self }
    }

    /// Adds a reverse index of links.
    pub const fn relation<T: Relation>(
        self,
        cascades: bool,
        allows_cycles: bool,
        is_one_to_one: bool,
    ) -> Self {
        let target = |value: &dyn Any| typed::<T>(value).target();
        let relation = RelationInfo { target, cascades, allows_cycles, is_one_to_one };
        Self { relation: Some(relation), as_any: Some(as_any::<T>), ..self }
    }

    /// That of a many-to-many relation.
    pub(crate) const fn links<T: 'static>() -> Self {
        let links = LinksInfo {
            view: |value| typed::<Links<T>>(value),
            edit: |column, slot, tick| Some(column.get_mut::<Links<T>>(slot, tick)?),
        };
        let new_index =
            || -> Box<dyn Index> { Box::new(Backlinks::new(|value| typed::<Links<T>>(value))) };
        Self {
            new_index: Some(new_index),
            links: Some(links),
            as_any: Some(as_any::<Links<T>>),
            ..Self::NONE
        }
    }
}

fn as_any<T: Component>(value: *const u8) -> *const dyn Any {
    value.cast::<T>()
}

#[derive(Clone, Copy)]
pub(crate) struct RelationInfo {
    pub(crate) target: fn(&dyn Any) -> Entity,
    pub(crate) cascades: bool,
    pub(crate) allows_cycles: bool,
    pub(crate) is_one_to_one: bool,
}

/// Reaches the values of a many-to-many relation.
#[derive(Clone, Copy)]
pub(crate) struct LinksInfo {
    pub(crate) view: fn(&dyn Any) -> &dyn AnyLinks,
    /// Counts as a change at the tick.
    pub(crate) edit: fn(&mut Column, Slot, u64) -> Option<&mut dyn AnyLinks>,
}
