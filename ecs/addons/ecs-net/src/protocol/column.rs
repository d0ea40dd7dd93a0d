//! A component or a resource, without its type.

use std::marker::PhantomData;

use ecs::ResourceIn;
use ecs::data::with_component;
use ecs::inspect::{AnyComponent, Watch};
use ecs::prelude::*;

use crate::client::{Glides, Lerp, Tracks};
use crate::error::Fault;
use crate::limits::VALUE_BYTES;
use crate::value::{Blob, Codec, Payload};
use crate::wire::Listing;

/// The attributes of a component in a protocol.
pub struct Options<T> {
    is_private: bool,
    step: Option<f64>,
    lerp: Option<Lerp<T>>,
}

impl<T> Options<T> {
    /// No attribute.
    pub const NONE: Self = Self { is_private: false, step: None, lerp: None };

    /// `#[owner]`
    pub const fn owner(self) -> Self {
        Self { is_private: true, ..self }
    }

    /// `#[quantise(step)]`
    pub const fn quantise(self, step: f64) -> Self {
        assert!(step.is_normal() && step > 0.0, "the step of `#[quantise]` must be above 0");
        Self { step: Some(step), ..self }
    }

    /// `#[interpolate(function)]`
    pub const fn interpolate(self, function: Lerp<T>) -> Self {
        Self { lerp: Some(function), ..self }
    }
}

/// A request to write a value unless it is known, and the answer.
pub struct Encoding<'a> {
    pub may_round: bool,
    pub known: Option<&'a Blob>,
    pub scratch: &'a mut Vec<u8>,
    pub new: Option<Blob>,
}

impl Encoding<'_> {
    #[inline]
    fn of<T: Payload>(&mut self, codec: &Codec, value: &T) -> Result<bool, Fault> {
        self.new = codec.encode_if_new(value, self.may_round, self.known, self.scratch)?;
        Ok(true)
    }
}

type Map<'a> = &'a mut dyn FnMut(Entity) -> Entity;

pub struct Column<W> {
    pub codec: Codec,
    /// It is `None` for a resource, and for the column of disabled entities.
    pub component: Option<AnyComponent<W>>,
    pub is_resource: bool,
    /// Whether only the owner gets it.
    pub is_private: bool,
    version: u32,
    access: Box<dyn Access<W> + Send + Sync>,
}

/// The part of a column that knows its type. A resource ignores the entity.
trait Access<W> {
    /// Says whether there is a value.
    fn encode(
        &self,
        codec: &Codec,
        world: &W,
        entity: Entity,
        encoding: &mut Encoding<'_>,
    ) -> Result<bool, Fault>;

    fn insert(
        &self,
        codec: &Codec,
        blob: &Blob,
        world: &mut W,
        entity: Entity,
    ) -> Result<Result<(), ecs::Error>, Fault>;

    fn remove(&self, _world: &mut W, _entity: Entity) {}

    fn remap(&self, codec: &Codec, blob: &Blob, map: Map<'_>) -> Result<Blob, Fault>;

    fn add_to(
        &self,
        _codec: &Codec,
        _blob: &Blob,
        _builder: &mut EntityBuilder<W>,
    ) -> Result<(), Fault>
    where
        W: World,
    {
        Ok(())
    }

    fn watch(&self) -> Option<Watch<W>> {
        None
    }

    fn tracks(&self) -> Option<Box<dyn Glides<W>>> {
        None
    }
}

impl<W: World> Column<W> {
    pub(super) fn component<T: Data + In<W>>(options: Options<T>) -> Self {
        Self {
            codec: Codec::of::<T>(<T as Data>::NAME, options.step, VALUE_BYTES),
            component: AnyComponent::all().nth(T::INDEX),
            is_resource: false,
            is_private: options.is_private,
            version: T::VERSION,
            access: Box::new(OfComponent(options.lerp)),
        }
    }

    pub(super) fn resource<T: Data + ResourceIn<W>>() -> Self {
        Self {
            codec: Codec::of::<T>(T::NAME, None, VALUE_BYTES),
            is_resource: true,
            version: T::VERSION,
            access: Box::new(OfResource::<T>(PhantomData)),
            ..Self::disabled()
        }
    }

    pub(super) fn disabled() -> Self {
        let (codec, access) = (Codec::of::<()>("Disabled", None, 0), Box::new(OfDisabled));
        Self { codec, component: None, is_resource: false, is_private: false, version: 1, access }
    }

    pub(super) fn listing(&self) -> Listing {
        self.codec.listing(
            if self.is_resource { "resource" } else { "component" },
            (self.version, self.is_private),
        )
    }

    pub fn is_relation(&self) -> bool {
        self.component.is_some_and(AnyComponent::is_relation)
    }

    /// Whether it is a component that the entity has.
    pub fn is_on(&self, world: &W, entity: Entity) -> bool {
        self.component.is_some_and(|component| component.is_on(world, entity))
    }

    /// Says whether the entity has a value.
    #[inline]
    pub fn encode(
        &self,
        world: &W,
        entity: Entity,
        encoding: &mut Encoding<'_>,
    ) -> Result<bool, Fault> {
        self.access.encode(&self.codec, world, entity, encoding)
    }

    /// The entity's value, not rounded.
    pub fn exact(
        &self,
        world: &W,
        entity: Entity,
        scratch: &mut Vec<u8>,
    ) -> Result<Option<Blob>, Fault> {
        let mut encoding = Encoding { may_round: false, known: None, scratch, new: None };
        self.encode(world, entity, &mut encoding).map(|_| encoding.new)
    }

    /// The inner error is the world's refusal of a relation.
    #[inline]
    pub fn insert(
        &self,
        blob: &Blob,
        world: &mut W,
        entity: Entity,
    ) -> Result<Result<(), ecs::Error>, Fault> {
        self.access.insert(&self.codec, blob, world, entity)
    }

    /// It must be a component.
    pub fn add_to(&self, blob: &Blob, builder: &mut EntityBuilder<W>) -> Result<(), Fault> {
        self.access.add_to(&self.codec, blob, builder)
    }

    pub fn remove(&self, world: &mut W, entity: Entity) {
        self.access.remove(world, entity);
    }

    /// The value with its handles replaced, not rounded.
    pub fn remap(&self, blob: &Blob, map: Map<'_>) -> Result<Blob, Fault> {
        self.access.remap(&self.codec, blob, map)
    }

    pub fn handles(&self, blob: &Blob) -> Result<Box<[Entity]>, Fault> {
        let mut handles = Vec::new();
        if blob.has_handles {
            self.remap(blob, &mut |entity| *handles.push_mut(entity))?;
        }
        Ok(handles.into())
    }

    /// There is one for each component.
    pub fn watch(&self) -> Option<Watch<W>> {
        self.access.watch()
    }

    /// There are some for a component that is interpolated.
    pub fn tracks(&self) -> Option<Box<dyn Glides<W>>> {
        self.access.tracks()
    }
}

struct OfComponent<T>(Option<Lerp<T>>);

impl<W: World, T: Data + In<W>> Access<W> for OfComponent<T> {
    fn encode(
        &self,
        codec: &Codec,
        world: &W,
        entity: Entity,
        encoding: &mut Encoding<'_>,
    ) -> Result<bool, Fault> {
        with_component(world, entity, |value: &T| encoding.of(codec, value)).unwrap_or(Ok(false))
    }

    fn insert(
        &self,
        codec: &Codec,
        blob: &Blob,
        world: &mut W,
        entity: Entity,
    ) -> Result<Result<(), ecs::Error>, Fault> {
        Ok(world.insert(entity, codec.decode::<T>(blob)?).map_err(ecs::Error::from))
    }

    fn remove(&self, world: &mut W, entity: Entity) {
        world.remove::<T>(entity);
    }

    fn remap(&self, codec: &Codec, blob: &Blob, map: Map<'_>) -> Result<Blob, Fault> {
        codec.remap::<T>(blob, map)
    }

    fn add_to(
        &self,
        codec: &Codec,
        blob: &Blob,
        builder: &mut EntityBuilder<W>,
    ) -> Result<(), Fault> {
        builder.insert(codec.decode::<T>(blob)?);
        Ok(())
    }

    fn watch(&self) -> Option<Watch<W>> {
        Some(Watch::of::<T>())
    }

    fn tracks(&self) -> Option<Box<dyn Glides<W>>> {
        Some(Box::new(Tracks::new(self.0?)))
    }
}

struct OfResource<T>(PhantomData<fn() -> T>);

impl<W: World, T: Data + ResourceIn<W>> Access<W> for OfResource<T> {
    fn encode(
        &self,
        codec: &Codec,
        world: &W,
        _: Entity,
        encoding: &mut Encoding<'_>,
    ) -> Result<bool, Fault> {
        encoding.of(codec, world.resource::<T>())
    }

    fn insert(
        &self,
        codec: &Codec,
        blob: &Blob,
        world: &mut W,
        _: Entity,
    ) -> Result<Result<(), ecs::Error>, Fault> {
        *world.resource_mut::<T>() = codec.decode(blob)?;
        Ok(Ok(()))
    }

    fn remap(&self, codec: &Codec, blob: &Blob, map: Map<'_>) -> Result<Blob, Fault> {
        codec.remap::<T>(blob, map)
    }
}

struct OfDisabled;

impl<W: World> Access<W> for OfDisabled {
    fn encode(
        &self,
        codec: &Codec,
        world: &W,
        entity: Entity,
        encoding: &mut Encoding<'_>,
    ) -> Result<bool, Fault> {
        if world.is_disabled(entity) { encoding.of(codec, &()) } else { Ok(false) }
    }

    fn insert(
        &self,
        _: &Codec,
        _: &Blob,
        world: &mut W,
        entity: Entity,
    ) -> Result<Result<(), ecs::Error>, Fault> {
        Ok(world.disable(entity))
    }

    fn remove(&self, world: &mut W, entity: Entity) {
        _ = world.enable(entity);
    }

    fn remap(&self, codec: &Codec, blob: &Blob, map: Map<'_>) -> Result<Blob, Fault> {
        codec.remap::<()>(blob, map)
    }
}
