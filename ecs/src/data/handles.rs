//! How `#[derive(Data)]` reaches the handles in a field: through [`EntityFields`] where the field's
//! type has it, and else through what serde writes.

use std::any::{Any, type_name};
use std::boxed::Box;
use std::collections::{BTreeMap, VecDeque};
use std::marker::PhantomData;
use std::vec::Vec;
use std::{iter, vec};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::EntityFields;
use crate::Entity;
use crate::codec::token::entries;
use crate::codec::{Decoder, Encoder, Fault, Token, decode_one};
use crate::component::DeadHandles;

type Visit<'a> = &'a mut dyn FnMut(Entity);
type Map<'a> = &'a mut dyn FnMut(Entity) -> Entity;
type Write<T> = fn(&T, &mut Encoder) -> Result<(), Fault>;

/// The handles of a generic type whose arguments implement [`EntityFields`]. Its own implementation
/// of that must serve any arguments, so it goes through serde, which cannot see their `no_entities`.
pub trait TypedFields {
    /// See [`EntityFields::visit_entities`].
    fn visit_entities(&self, visit: Visit<'_>);

    /// See [`EntityFields::map_entities`].
    fn map_entities(&mut self, map: Map<'_>);
}

macro_rules! containers {
    ($([$($generics:tt)*] $type:ty, $this:ident => $items:expr, $items_mut:expr;)+) => {$(
        impl<T: TypedFields, $($generics)*> TypedFields for $type {
            fn visit_entities(&$this, visit: Visit<'_>) {
                $items.for_each(|item| T::visit_entities(item, visit));
            }

            fn map_entities(&mut $this, map: Map<'_>) {
                $items_mut.for_each(|item| T::map_entities(item, map));
            }
        }
    )+};
}

containers! {
    [] Option<T>, self => self.iter(), self.iter_mut();
    [] Vec<T>, self => self.iter(), self.iter_mut();
    [] VecDeque<T>, self => self.iter(), self.iter_mut();
    [const N: usize] [T; N], self => self.iter(), self.iter_mut();
    [] Box<T>, self => iter::once(&**self), iter::once(&mut **self);
}

/// The [`TypedFields`] of a component or resource.
#[derive(Clone, Copy)]
#[cfg_attr(not(any(feature = "json", feature = "postcard", feature = "ron")), expect(dead_code))]
pub struct ErasedFields {
    pub(crate) visit: fn(&dyn Any, Visit<'_>),
    pub(crate) map: fn(&mut dyn Any, Map<'_>),
}

impl ErasedFields {
    pub(super) const fn of<T: TypedFields + 'static>() -> Self {
        Self {
            visit: |value, visit| {
                T::visit_entities(value.downcast_ref().expect("it is a `T`"), visit)
            },
            map: |value, map| T::map_entities(value.downcast_mut().expect("it is a `T`"), map),
        }
    }
}

/// Chooses the first way that a field's type allows. A call on `&&&&FieldProbe` tries the four
/// traits below in turn, as it takes off one reference after another. Their methods give a [`Way`]:
/// `any` of these, `surely` one that does something, or `own`, which never goes through serde.
pub struct FieldProbe<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> FieldProbe<T> {
    /// The probe.
    pub const NEW: Self = Self(PhantomData);
}

/// A way to the handles of a `T`, which is known at compile time.
pub trait Way<T: ?Sized>: Sized {
    /// See [`EntityFields::visit_entities`]. Says whether this is a way at all.
    fn visit(self, _field: &T, _visit: Visit<'_>) -> bool {
        false
    }

    /// The same for [`EntityFields::map_entities`].
    fn map(self, _field: &mut T, _map: Map<'_>) -> bool {
        false
    }
}

macro_rules! ways {
    ($($(#[$doc:meta])* $way:ident, $probe:ident for $receiver:ty where [$($bound:tt)+] {
        $($method:ident),+
    } => $visit:expr, $map:expr;)+) => {$(
        $(#[$doc])*
        pub struct $way;

        impl<T: $($bound)+> Way<T> for $way {
            #[inline]
            fn visit(self, field: &T, visit: Visit<'_>) -> bool {
                $visit(field, visit);
                true
            }

            #[inline]
            fn map(self, field: &mut T, map: Map<'_>) -> bool {
                $map(field, map);
                true
            }
        }

        /// See [`FieldProbe`].
        pub trait $probe {$(
            /// See [`FieldProbe`].
            #[inline(always)]
            fn $method(&self) -> $way {
                $way
            }
        )+}

        impl<T: $($bound)+> $probe for $receiver {}
    )+};
}

ways! {
    /// Through [`TypedFields`].
    Types, ByTypes for &&&FieldProbe<T> where [TypedFields + ?Sized] { any, surely, own }
        => TypedFields::visit_entities, TypedFields::map_entities;
    /// Through [`EntityFields`].
    Trait, ByTrait for &&FieldProbe<T> where [EntityFields + ?Sized] { any, surely, own }
        => EntityFields::visit_entities, EntityFields::map_entities;
    /// Through serde.
    Serde, BySerde for &FieldProbe<T> where [Serialize + DeserializeOwned] { any, surely }
        => |field, visit| visit_written::<T>(field, visit, |field, encoder| field.serialize(encoder)),
           |field, map| map_written::<T>(field, map, |field, encoder| field.serialize(encoder), |decoder| T::deserialize(decoder));
}

/// No way.
pub struct Neither;

impl<T: ?Sized> Way<T> for Neither {}

/// See [`FieldProbe`].
pub trait ByNeither {
    /// See [`FieldProbe`].
    fn any(&self) -> Neither {
        Neither
    }

    /// Fails to compile where it is used.
    fn surely(&self) -> Trait {
        Trait
    }

    /// See [`FieldProbe`].
    fn own(&self) -> Neither {
        Neither
    }
}

impl<T: ?Sized> ByNeither for FieldProbe<T> {}

/// Visits the handles that `write` writes.
#[inline]
pub fn visit_written<T>(field: &T, visit: Visit<'_>, write: Write<T>) {
    handles(&|encoder| write(field, encoder)).for_each(visit);
}

/// Replaces the field by one that is read from what `write` writes, with its handles mapped. It
/// stays as it is unless one of them changes.
///
/// # Panics
///
/// If the type refuses to be read with those handles.
#[inline]
pub fn map_written<T>(
    field: &mut T,
    map: Map<'_>,
    write: Write<T>,
    read: fn(&mut Decoder<'_, '_>) -> Result<T, Fault>,
) {
    let Some(mapped) = Mapped::new(&|encoder| write(field, encoder), map) else { return };
    mapped.read(type_name::<T>(), &mut |decoder| {
        *field = read(decoder)?;
        Ok(handles(&|encoder| write(field, encoder)).count())
    });
}

/// A value that refuses to be written is in no save, and so has no handles to speak of.
fn handles(
    write: &dyn Fn(&mut Encoder) -> Result<(), Fault>,
) -> impl Iterator<Item = Entity> + use<> {
    let mut encoder = Encoder::of_handles();
    let _ = write(&mut encoder);
    encoder
        .tokens
        .into_iter()
        .filter_map(|token| if let Token::Handle(entity) = token { Some(entity) } else { None })
}

/// A value's tokens, with its handles mapped.
struct Mapped {
    tokens: Vec<Token<'static>>,
    /// The position of each handle, and what it was.
    handles: Vec<(usize, Entity)>,
}

impl Mapped {
    fn new(write: &dyn Fn(&mut Encoder) -> Result<(), Fault>, map: Map<'_>) -> Option<Self> {
        handles(write).next()?;
        let mut encoder = Encoder::of_tokens(true);
        write(&mut encoder).ok()?;
        let (mut tokens, mut handles, mut is_changed) = (encoder.tokens, Vec::new(), false);
        for (position, token) in tokens.iter_mut().enumerate() {
            if let Token::Handle(entity) = token {
                let (old, new) = (*entity, map(*entity));
                (*entity, is_changed) = (new, is_changed || new != old);
                handles.push((position, old));
            }
        }
        is_changed.then_some(Self { tokens, handles })
    }

    /// `read` takes the value, and says how many handles it has then. If it has lost some, then
    /// placeholders have met as the keys of a map, or else in a set, which looks like any list.
    fn read(
        mut self,
        name: &str,
        read: &mut dyn FnMut(&mut Decoder<'_, '_>) -> Result<usize, Fault>,
    ) {
        let (mut dead, mut distinct) = (DeadHandles::default(), BTreeMap::new());
        for keys_only in [true, false, false] {
            let count = decode_one(&self.tokens, read).unwrap_or_else(|fault| {
                panic!("the handles in a `{name}` cannot be replaced: {fault}")
            });
            if count >= self.handles.len() {
                return;
            }
            let is_due = if keys_only { self.keys() } else { vec![true; self.tokens.len()] };
            for &(position, old) in self.handles.iter().filter(|&&(position, _)| is_due[position]) {
                if let Token::Handle(entity) = &mut self.tokens[position] {
                    *entity = *distinct.entry(old).or_insert_with(|| dead.distinct(*entity));
                }
            }
        }
    }

    /// Whether each token is in the key of a map.
    fn keys(&self) -> Vec<bool> {
        let mut is_key = vec![false; self.tokens.len()];
        for map in (0..self.tokens.len()).filter(|&at| self.tokens[at] == Token::Map) {
            entries(&self.tokens, map).for_each(|(key, _)| is_key[key].fill(true));
        }
        is_key
    }
}
