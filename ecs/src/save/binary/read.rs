//! Reads a binary save, and believes no count that its length does not pay for.

use std::format;
use std::marker::PhantomData;
use std::string::String;
use std::vec::Vec;

use serde::de::{DeserializeOwned, DeserializeSeed};
use serde::{Deserialize, Serialize};

use super::{Postcard, explain, shape};
use crate::Entity;
use crate::data::__private::Source;
use crate::data::DataWorld;
use crate::save::MAGIC;
use crate::save::adapt::Watch;
use crate::save::contents::Contents;
use crate::save::error::LoadErrorKind;
use crate::save::roster::Roster;
use crate::save::rules::{Rules, check_version};
use crate::save::sections::{Column, Sections};
use crate::save::staged::Stage;
use crate::storage::{ExportedAllocator, ExportedBlock, ExportedPacking, Run};
use crate::util::bits::Ones;
use crate::value::Excerpt;

type Result<T, E = LoadErrorKind> = std::result::Result<T, E>;

pub(in crate::save) fn read<W: DataWorld>(bytes: &[u8], rules: &Rules) -> Result<Contents<W>> {
    let (format_version, body) = open_envelope(bytes)?;
    let mut input = Input(body);
    let block_count = input.count()?;
    rules.check_blocks(block_count)?;
    let blocks = (0..block_count).map(|_| input.block()).collect::<Result<_>>()?;
    let allocator = match input.take()? {
        true => Some(ExportedAllocator {
            kinds: input.list(Input::take)?,
            order: input.list(Input::take)?,
            packing: (format_version >= 2).then(|| input.packing()).transpose()?,
        }),
        false => None,
    };
    let external = input.list(Input::take::<(Entity, u128)>)?.into_iter().collect();

    let mut sections = Sections::<W>::new();
    for _ in 0..input.count()? {
        let (name, version, shape) = input.take()?;
        let runs = input.list(|input| input.take().map(|(block, slots)| Run { block, slots }))?;
        let source = Values { bytes: input.sized()?, count: Run::count(&runs), shape };
        match sections.component(name, version) {
            Ok(component) => {
                let name = component.name();
                let values = component.visit(Stage { version, source });
                let values = values.map_err(|message| LoadErrorKind::Value { name, message })?;
                sections.columns.insert(component.index(), Column { name, runs, values });
            }
            Err(why) => sections.skip(why, runs.is_empty(), rules)?,
        }
    }
    for _ in 0..input.count()? {
        let (name, version, shape) = input.take()?;
        let source = Values { bytes: input.sized()?, count: 1, shape };
        match sections.resource(name, version) {
            Ok(resource) => {
                let (name, value) = (resource.name(), resource.visit(Stage { version, source }));
                let value = value.map_err(|message| LoadErrorKind::Value { name, message })?;
                sections.resources.insert(resource.index(), value);
            }
            Err(why) => sections.skip(why, false, rules)?,
        }
    }
    if !input.0.is_empty() {
        return Err(LoadErrorKind::malformed("there are bytes after the last resource"));
    }
    Ok(Contents { roster: Roster::new(blocks), allocator, external, sections })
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

    fn packing(&mut self) -> Result<ExportedPacking> {
        let numbers = |input: &mut Self| input.list(Self::take);
        Ok(ExportedPacking {
            slots: numbers(self)?,
            progress: numbers(self)?,
            waiting: self.list(numbers)?,
        })
    }

    fn block(&mut self) -> Result<ExportedBlock> {
        let (index, alive, disabled, aged) = self.take()?;
        let mut block = ExportedBlock { alive, disabled, ..ExportedBlock::unused(index) };
        for slot in Ones(aged) {
            block.generations[slot] = self.take()?;
        }
        Ok(block)
    }
}

/// The values of one section.
struct Values<'a> {
    bytes: &'a [u8],
    count: usize,
    shape: &'a str,
}

const DECLARE: &str = "if its fields changed, raise its `#[data(version)]` and declare a migration";

impl Source for Values<'_> {
    type Error = String;

    fn read<T: Serialize + DeserializeOwned>(self) -> Result<Vec<T>, String> {
        let watch = Watch::<Postcard>::new(self.bytes.len());
        let mut reader = postcard::Deserializer::from_bytes(self.bytes);
        // The count is a claim until the values have been read.
        let paid_for = self.bytes.len().saturating_mul(16) / size_of::<T>().max(1);
        let mut values = Vec::with_capacity(self.count.min(paid_for));
        for _ in 0..self.count {
            match watch.wrap(PhantomData).deserialize(&mut reader) {
                Ok(value) => values.push(value),
                Err(error) => return Err(self.misfit(&explain(&watch, &error))),
            }
        }
        if let Some(shape) = values.first().map(shape::of)
            && shape != self.shape
        {
            return Err(self.misfit(&format!("it is now `{}`", Excerpt(&shape))));
        }
        match reader.finalize() {
            Ok([]) => Ok(values),
            _ => Err(self.misfit("bytes are left over")),
        }
    }

    fn error(message: String) -> String {
        message
    }
}

impl Values<'_> {
    #[cold]
    fn misfit(&self, why: &str) -> String {
        format!("saved as `{}`, but {why}; {DECLARE}", Excerpt(self.shape))
    }
}
