//! Compact records of a block's values, which can be compared as bytes.
//!
//! Data is kept as CBOR. That is much quicker to write than a [`Value`], and unlike a
//! positional format it reads back whatever serde attributes the type has.

use std::io::Write;

use ecs::data::{ComponentData, ComponentVisitor, DataWorld, with_component};
use ecs::inspect::{self, AnyComponent};
use ecs::value::Value;
use ecs::{Data, Entity, In, World};

use super::difference;
use crate::text;

/// Something that each entity may have, and a step may change.
pub(super) enum Subject<W> {
    /// Being alive, and enabled or not.
    Existence,
    Data(AnyComponent<W>, ComponentData<W>),
    /// Known by its `Debug` text, or if it has none, only by its presence.
    Printed(AnyComponent<W>),
}

/// The entities of one block that have a subject, and its bytes for each.
#[derive(Default, PartialEq)]
pub(super) struct Sample {
    /// In slot order, each with the end of its bytes.
    entities: Vec<(Entity, usize)>,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    Added(&'a [u8]),
    Removed(&'a [u8]),
    Changed(&'a [u8], &'a [u8]),
}

impl Sample {
    fn of<W: World>(
        world: &W,
        block: usize,
        slots: u64,
        mut write: impl FnMut(Entity, &mut Vec<u8>),
    ) -> Self {
        let (mut entities, mut bytes) =
            (Vec::with_capacity(slots.count_ones() as usize), Vec::new());
        for entity in inspect::entities_in(world, block, slots) {
            write(entity, &mut bytes);
            entities.push((entity, bytes.len()));
        }
        Self { entities, bytes }
    }

    fn iter(&self) -> impl Iterator<Item = (Entity, &[u8])> {
        self.entities.iter().scan(0, |start, &(entity, end)| {
            Some((entity, &self.bytes[std::mem::replace(start, end)..end]))
        })
    }

    /// How `new` differs, in slot order.
    pub(super) fn changes<'a>(
        &'a self,
        new: &'a Self,
    ) -> impl Iterator<Item = (Entity, Change<'a>)> {
        let (mut old, mut new) = (self.iter().peekable(), new.iter().peekable());
        let pairs = std::iter::from_fn(move || {
            let heads = [old.peek(), new.peek()];
            let entity = heads.into_iter().flatten().map(|&(entity, _)| entity).min()?;
            let is_next = |&(next, _): &(Entity, _)| next == entity;
            Some((entity, old.next_if(is_next), new.next_if(is_next)))
        });
        pairs.filter_map(|pair| match pair {
            (entity, Some((_, old)), None) => Some((entity, Change::Removed(old))),
            (entity, None, Some((_, new))) => Some((entity, Change::Added(new))),
            (entity, Some((_, old)), Some((_, new))) if old != new => {
                Some((entity, Change::Changed(old, new)))
            }
            _ => None,
        })
    }
}

impl<W: DataWorld> Subject<W> {
    pub(super) fn of(component: AnyComponent<W>) -> Self {
        let data = ComponentData::of(component);
        data.map_or(Self::Printed(component), |data| Self::Data(component, data))
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Existence => "Entities",
            Self::Data(component, _) | Self::Printed(component) => component.name(),
        }
    }

    pub(super) fn sample(&self, world: &W, block: usize) -> Sample {
        match *self {
            Self::Existence => Sample::of(world, block, !0, |entity, bytes| {
                bytes.push(world.is_disabled(entity).into());
            }),
            Self::Data(component, data) => {
                data.visit(Encode { world, block, slots: component.slots(world, block) })
            }
            Self::Printed(component) => {
                Sample::of(world, block, component.slots(world, block), |entity, bytes| {
                    if let Some(value) = component.debug(world, entity) {
                        write!(bytes, "{value:?}").expect("a `Vec` takes any bytes");
                    }
                })
            }
        }
    }

    pub(super) fn verb(&self, change: Change<'_>) -> &'static str {
        match (self, change) {
            (Self::Existence, Change::Added(_)) => "spawned",
            (Self::Existence, Change::Removed(_)) => "despawned",
            (Self::Existence, Change::Changed(_, [0])) => "enabled",
            (Self::Existence, Change::Changed(..)) => "disabled",
            (_, Change::Added(_)) => "added",
            (_, Change::Removed(_)) => "removed",
            (_, Change::Changed(..)) => "changed",
        }
    }

    pub(super) fn describe(&self, change: Change<'_>) -> String {
        let verb = self.verb(change);
        match (self, change) {
            (Self::Existence, _) | (_, Change::Added([]) | Change::Removed([])) => verb.to_owned(),
            (Self::Data(component, _) | Self::Printed(component), _) if component.is_tag() => {
                verb.to_owned()
            }
            (_, Change::Added(bytes) | Change::Removed(bytes)) => {
                format!("{verb} {}", self.show(bytes))
            }
            (Self::Data(_, data), Change::Changed(old, new))
                if let (Some(old), Some(new)) =
                    (data.visit(Decode(old)), data.visit(Decode(new))) =>
            {
                difference::between(&old, &new)
            }
            (_, Change::Changed(old, new)) => format!("{} -> {}", self.show(old), self.show(new)),
        }
    }

    fn show(&self, bytes: &[u8]) -> String {
        match self {
            Self::Data(_, data) => {
                data.visit(Decode(bytes)).map_or("(unreadable)".to_owned(), |v| text::value(&v))
            }
            _ => text::shorten(&String::from_utf8_lossy(bytes), 120),
        }
    }
}

struct Encode<'w, W> {
    world: &'w W,
    block: usize,
    slots: u64,
}

impl<W: World> ComponentVisitor<W> for Encode<'_, W> {
    type Output = Sample;

    fn visit<T: Data + In<W>>(self) -> Sample {
        Sample::of(self.world, self.block, self.slots, |entity, bytes| {
            // A value that refuses to be written is compared as far as it got.
            with_component(self.world, entity, |value: &T| {
                cbor4ii::serde::to_writer(&mut *bytes, value).ok()
            });
        })
    }
}

struct Decode<'a>(&'a [u8]);

impl<W> ComponentVisitor<W> for Decode<'_> {
    type Output = Option<Value>;

    fn visit<T: Data + In<W>>(self) -> Option<Value> {
        Value::of(&cbor4ii::serde::from_slice::<T>(self.0).ok()?).ok()
    }
}
