//! Writes a binary save.

use std::marker::PhantomData;
use std::string::String;
use std::vec::Vec;

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use serde::de::DeserializeSeed;

use super::{Postcard, explain, shape};
use crate::data::{ComponentVisitor, Data, DataWorld, ResourceVisitor};
use crate::save::MAGIC;
use crate::save::adapt::Watch;
use crate::save::error::SaveError;
use crate::save::selection::{Selection, for_each_value};
use crate::storage::Run;
use crate::util::bits::Ones;
use crate::{In, ResourceIn, World};

pub(in crate::save) fn write<W: DataWorld>(
    selection: &Selection<'_, W>,
) -> Result<Vec<u8>, SaveError> {
    let Selection { world, roster, allocator, external, components, resources } = selection;
    let mut out = Output(Vec::with_capacity(likely_length(selection)));
    out.0.extend(MAGIC);
    out.0.extend(selection.format_version().to_le_bytes());
    out.with_length(|out| {
        out.put(roster.blocks().len());
        for block in roster.blocks() {
            let aged = !block.at_generation(1);
            out.put((block.index, block.alive, block.disabled, aged));
            Ones(aged).for_each(|slot| out.put(block.generations[slot]));
        }
        out.put(allocator.as_ref().map(|allocator| (&allocator.kinds, &allocator.order)));
        if let Some(packing) = allocator.as_ref().and_then(|allocator| allocator.packing.as_ref()) {
            out.put((&packing.slots, &packing.progress, &packing.waiting));
        }
        out.put(external.len());
        external.iter().for_each(|(entity, uuid)| out.put((entity.to_bits(), uuid)));

        out.put(components.len());
        for (component, runs) in components {
            component.visit(Section { out, world: *world, runs })?;
        }
        out.put(resources.len());
        resources
            .iter()
            .try_for_each(|resource| resource.visit(Section { out, world: *world, runs: &[] }))
    })?;
    let Output(mut bytes) = out;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// Most values take no more bytes than they do in memory, so the buffer seldom has to move.
fn likely_length<W: DataWorld>(selection: &Selection<'_, W>) -> usize {
    const FRAMING: usize = 64;
    const LARGEST_GUESS: usize = 256;
    let columns = selection.components.iter().map(|(component, runs)| {
        let size = W::INFO.components[component.index()].layout.value.size();
        Run::count(runs) * size.min(LARGEST_GUESS) + runs.len() * size_of::<Run>() + FRAMING
    });
    columns.sum::<usize>() + (selection.roster.blocks().len() + 1) * FRAMING
}

struct Output(Vec<u8>);

impl Output {
    /// Appends numbers and strings.
    fn put(&mut self, value: impl Serialize) {
        self.try_put(value).expect("plain data can be written to memory");
    }

    #[inline(always)]
    fn try_put(&mut self, value: impl Serialize) -> postcard::Result<()> {
        value.serialize(&mut postcard::Serializer { output: self })
    }

    /// Appends what `write` does, after its length in eight bytes.
    fn with_length<E>(&mut self, write: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        self.0.extend(0_u64.to_le_bytes());
        let start = self.0.len();
        write(self)?;
        let length = (self.0.len() - start) as u64;
        self.0[start - size_of::<u64>()..start].copy_from_slice(&length.to_le_bytes());
        Ok(())
    }
}

impl Flavor for &mut Output {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// The shape of a section's first value. Reading it back shows at once if the type
/// is one that postcard can write but not read.
fn sample<T: Data>(value: &T) -> Result<String, String> {
    let (mut out, watch) = (Output(Vec::new()), Watch::<Postcard>::new(usize::MAX));
    out.try_put(watch.wrap(value)).map_err(|error| explain(&watch, &error))?;
    let read =
        watch.wrap(PhantomData::<T>).deserialize(&mut postcard::Deserializer::from_bytes(&out.0));
    read.map_err(|error| explain(&watch, &error))?;
    Ok(shape::of(value))
}

struct Section<'a, W> {
    out: &'a mut Output,
    world: &'a W,
    runs: &'a [Run],
}

impl<W: World> ComponentVisitor<W> for Section<'_, W> {
    type Output = Result<(), SaveError>;

    fn visit<T: Data + In<W>>(self) -> Self::Output {
        let Self { out, world, runs } = self;
        let mut shape = String::new();
        let first = runs.first().map(|&run| Run { slots: 1 << run.slots.trailing_zeros(), ..run });
        for_each_value(world, first.as_slice(), |value: &T| {
            sample(value).map(|sampled| shape = sampled)
        })?;

        out.put((<T as Data>::NAME, T::VERSION, shape, runs.len()));
        runs.iter().for_each(|run| out.put((run.block, run.slots)));
        let watch = Watch::<Postcard>::new(0);
        out.with_length(|out| {
            for_each_value(world, runs, |value: &T| {
                out.try_put(watch.wrap(value)).map_err(|error| explain(&watch, &error))
            })
        })
    }
}

impl<W: World> ResourceVisitor<W> for Section<'_, W> {
    type Output = Result<(), SaveError>;

    fn visit<T: Data + ResourceIn<W>>(self) -> Self::Output {
        let (value, watch) = (self.world.resource::<T>(), Watch::<Postcard>::new(0));
        let written = sample(value).and_then(|shape| {
            self.out.put((T::NAME, T::VERSION, shape));
            self.out
                .with_length(|out| out.try_put(watch.wrap(value)))
                .map_err(|error| explain(&watch, &error))
        });
        written.map_err(|message| SaveError::Value { name: T::NAME, entity: None, message })
    }
}
