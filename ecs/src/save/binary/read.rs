//! Reads a binary save, and believes no count that its length does not pay for.

use std::boxed::Box;
use std::mem;
use std::vec::Vec;

use serde::Deserialize;

use super::layout::{self, Unpacker};
use super::names::NameReader;
use super::tagged::TaggedReader;
use super::{Allowance, broken, format_1};
use crate::Entity;
use crate::codec::{self, Decoder, Dialect, Fault, Reading, Upgrade, Values};
use crate::data::DataWorld;
use crate::save::MAGIC;
use crate::save::allocator::{AllocatorLists, PackingLists, set_generations};
use crate::save::contents::Contents;
use crate::save::error::{LoadError, LoadErrorKind};
use crate::save::numbers::{Numbers, Span};
use crate::save::roster::Roster;
use crate::save::rules::{Rules, check_version};
use crate::save::sections::{Content, Label, Sections, Unread};
use crate::storage::{ExportedAllocator, ExportedBlock, Run};
use crate::util::bits::Ones;

type Result<T, E = LoadErrorKind> = std::result::Result<T, E>;
type Slots = (Vec<ExportedBlock>, Option<ExportedAllocator>);

pub(in crate::save) fn read<W: DataWorld>(
    bytes: &[u8],
    rules: &Rules,
) -> Result<Contents<W>, LoadError> {
    let (version, body) = open_envelope(bytes)?;
    let mut input = Input(body);
    let (blocks, allocator) =
        if version == 1 { input.old_slots(rules)? } else { input.slots(rules)? };
    let external = input.list(Input::take::<(Entity, u128)>)?.into_iter().collect();
    let (components, resources) = (input.sections(version, true)?, input.sections(version, false)?);
    if !input.0.is_empty() {
        return Err(LoadErrorKind::malformed("there are bytes after the last resource").into());
    }
    let roster = Roster::new(blocks);
    let sections = Sections::read(components, resources, &roster, rules)?;
    Ok(Contents { roster, allocator, external, sections })
}

/// The version and the body of a save. Every version of the format has this envelope, so damage to the version
/// is not mistaken for a later release's file.
fn open_envelope(bytes: &[u8]) -> Result<(u32, &[u8])> {
    let parts = || {
        let (version, rest) = bytes.get(MAGIC.len()..)?.split_first_chunk()?;
        let mut input = Input(rest);
        let body = input.sized().ok()?;
        let (checksum, surplus) = input.0.split_first_chunk()?;
        Some((u32::from_le_bytes(*version), body, u32::from_le_bytes(*checksum), surplus))
    };
    let (version, body, checksum, surplus) = parts().ok_or(LoadErrorKind::Truncated)?;
    if !surplus.is_empty() || crc32fast::hash(&bytes[..bytes.len() - size_of::<u32>()]) != checksum
    {
        return Err(LoadErrorKind::Corrupted);
    }
    check_version(version).map(|()| (version, body))
}

/// What is left of the body.
struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take<T: Deserialize<'a>>(&mut self) -> Result<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|error| {
            LoadErrorKind::malformed(format_args!("the save's structure is broken: {error}"))
        })?;
        self.0 = rest;
        Ok(value)
    }

    /// The number of items that follow. Each takes a byte or more.
    fn count(&mut self) -> Result<usize> {
        let count = self.take()?;
        self.believe(count)
    }

    fn believe(&self, claimed: u64) -> Result<usize> {
        let left = self.0.len();
        usize::try_from(claimed).ok().filter(|&claimed| claimed <= left).ok_or_else(|| {
            LoadErrorKind::malformed(format_args!(
                "the save claims {claimed} items where {left} bytes are left"
            ))
        })
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    /// The bytes that follow a length of eight bytes.
    fn sized(&mut self) -> Result<&'a [u8]> {
        let length = u64::from_le_bytes(self.take()?);
        let (bytes, rest) = self.0.split_at(self.believe(length)?);
        self.0 = rest;
        Ok(bytes)
    }

    /// See the writer's method of this name.
    fn numbers(&mut self) -> Result<Numbers> {
        let mut spans = Vec::new();
        loop {
            let head: u64 = self.take()?;
            match (head >> 2, (head & 3) as i8) {
                (0, _) => return Ok(Numbers(spans)),
                (count, 0) => (0..self.believe(count)?)
                    .try_for_each(|_| self.take().map(|first| spans.push(Span::single(first))))?,
                (count, way) => spans.push(Span { first: self.take()?, count, step: way - 2 }),
            }
        }
    }

    fn slots(&mut self, rules: &Rules) -> Result<Slots> {
        let count = self.count()?;
        rules.check_blocks(count)?;
        let block = |_| {
            let (index, vacant, disabled): (_, u64, _) = self.take()?;
            Ok(ExportedBlock { alive: !vacant, disabled, ..ExportedBlock::unused(index) })
        };
        let mut used: Vec<_> = (0..count).map(block).collect::<Result<_>>()?;
        if !used.is_sorted_by(|a, b| a.index < b.index) {
            return Err(LoadErrorKind::malformed("the blocks are repeated or out of order"));
        }
        let generations = self.numbers()?;
        if !self.take::<bool>()? {
            return set_generations(&mut used, &generations, |block| block.alive)
                .map(|()| (used, None));
        }
        let mut lists =
            AllocatorLists { kinds: self.numbers()?, order: self.numbers()?, packing: None };
        if self.take()? {
            let (slots, progress) = (self.numbers()?, self.numbers()?);
            lists.packing =
                Some(PackingLists { slots, progress, waiting: self.list(Self::numbers)? });
        }
        let (blocks, allocator) = lists.expand(&used, Some(&generations), rules)?;
        Ok((blocks, Some(allocator)))
    }

    fn old_slots(&mut self, rules: &Rules) -> Result<Slots> {
        let count = self.count()?;
        rules.check_blocks(count)?;
        let block = |_| {
            let (index, alive, disabled, aged) = self.take()?;
            let mut block = ExportedBlock { alive, disabled, ..ExportedBlock::unused(index) };
            Ones(aged).try_for_each(|slot| {
                self.take().map(|generation| block.generations[slot] = generation)
            })?;
            Ok(block)
        };
        let blocks = (0..count).map(block).collect::<Result<_>>()?;
        if !self.take::<bool>()? {
            return Ok((blocks, None));
        }
        let (kinds, order) = (self.list(Self::take)?, self.list(Self::take)?);
        Ok((blocks, Some(ExportedAllocator { kinds, order, packing: None })))
    }

    fn sections(&mut self, format_version: u32, are_components: bool) -> Result<Unread<'a>> {
        self.list(|input| {
            let (label, shape) = match format_version {
                1 => input.take().map(|(name, version, shape)| {
                    (Label { name, version, nested: None }, Some(shape))
                })?,
                _ => (Label::parse(input.take()?, format_version), None),
            };
            let run = |input: &mut Self| input.take().map(|(block, slots)| Run { block, slots });
            let runs = if are_components { Some(input.list(run)?) } else { None };
            let mut section = Section { bytes: &[], shape, runs };
            if shape.is_some() || !section.is_empty() {
                section.bytes = input.sized()?;
            }
            Ok((label, Box::new(section) as Box<dyn Content>))
        })
    }
}

struct Section<'a> {
    bytes: &'a [u8],
    /// Only format 1 has it.
    shape: Option<&'a str>,
    /// Only a component has them.
    runs: Option<Vec<Run>>,
}

impl Content for Section<'_> {
    fn is_empty(&self) -> bool {
        self.runs.as_ref().is_some_and(Vec::is_empty)
    }

    fn read(&mut self, values: &mut dyn Values, upgrades: &[Upgrade]) -> Result<(), Fault> {
        let count = self.runs.as_deref().map_or(1, Run::count);
        if let Some(shape) = self.shape {
            return format_1::read(self.bytes, count, shape, values);
        }
        if self.is_empty() {
            return Ok(());
        }
        let (rest, length) = self.bytes.split_last_chunk().ok_or_else(broken)?;
        let end =
            rest.len().checked_sub(u32::from_le_bytes(*length) as usize).ok_or_else(broken)?;
        let (input, mut tokens) = (codec::bytes::Input(&rest[..end]), Vec::new());
        let left = if end == rest.len() {
            let mut reader = TaggedReader { input, names: NameReader::default() };
            let mut reading = Reading::new(Dialect::Readable, upgrades);
            for _ in 0..count {
                tokens.clear();
                reader.value(&mut tokens, 0)?;
                reading.read(&tokens, values)?;
            }
            reader.input
        } else {
            let layout = &layout::read(&rest[end..]).ok_or_else(broken)?;
            let mut decoder = Decoder::of_bytes(layout, input.0, count);
            if upgrades.is_empty() && values.decode(&mut decoder).is_ok() && decoder.is_used_up() {
                return Ok(());
            }
            values.truncate(0);
            let mut unpacker =
                Unpacker { layout, input, allowance: Allowance::new(self.bytes.len() + count) };
            let mut reading = Reading::new(Dialect::Compact, upgrades);
            for _ in 0..count {
                tokens.clear();
                unpacker.value(layout.root(), &mut tokens)?;
                reading.read(&tokens, values)?;
            }
            unpacker.input
        };
        if left.0.is_empty() { Ok(()) } else { Err(Fault::new("bytes are left over")) }
    }

    fn runs(&mut self, _: &str, _: &Roster) -> Result<Vec<Run>> {
        Ok(mem::take(&mut self.runs).unwrap_or_default())
    }
}
