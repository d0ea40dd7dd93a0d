//! Writes a binary save.

use std::string::ToString;
use std::vec::Vec;
use std::{iter, mem};

use serde::Serialize;

use super::layout;
use super::names::NameWriter;
use super::tagged::TaggedWriter;
use crate::codec::bytes::put_varint;
use crate::data::DataWorld;
use crate::save::allocator::AllocatorLists;
use crate::save::error::SaveError;
use crate::save::numbers::Numbers;
use crate::save::sections::Label;
use crate::save::selection::{Section, Selection};
use crate::save::sink::Target;
use crate::save::{FORMAT_VERSION, MAGIC};
use crate::storage::Run;

pub(in crate::save) fn write<W: DataWorld>(
    selection: &Selection<'_, W>,
) -> Result<Vec<u8>, SaveError> {
    let Selection { roster, allocator, external, components, resources, .. } = selection;
    let mut out = Output(Vec::with_capacity(likely_length(selection)));
    out.0.extend(MAGIC);
    out.0.extend(FORMAT_VERSION.to_le_bytes());
    out.with_length(|out| {
        let used = roster.blocks().iter().filter(|block| block.alive != 0);
        out.put(used.clone().count());
        used.for_each(|block| out.varints([block.index.into(), !block.alive, block.disabled]));
        out.numbers(&Numbers::generations(roster.blocks(), allocator.is_some()));
        out.put(allocator.is_some());
        if let Some(AllocatorLists { kinds, order, packing }) =
            allocator.as_ref().map(AllocatorLists::of)
        {
            [kinds, order].iter().for_each(|list| out.numbers(list));
            out.put(packing.is_some());
            if let Some(packing) = packing {
                [packing.slots, packing.progress].iter().for_each(|list| out.numbers(list));
                out.put(packing.waiting.len());
                packing.waiting.iter().for_each(|list| out.numbers(list));
            }
        }
        out.put(external.len());
        external.iter().for_each(|(entity, uuid)| out.put((entity.to_bits(), uuid)));

        for sections in [components, resources] {
            out.put(sections.len());
            for section in sections {
                out.put(Label::of(section.ty()).to_string());
                if let Some(runs) = section.runs() {
                    out.put(runs.len());
                    runs.iter().for_each(|run| out.varints([run.block.into(), run.slots]));
                }
                if !matches!(section.runs(), Some([])) {
                    out.with_length(|out| out.values(selection, section))?;
                }
            }
        }
        Ok(())
    })?;
    let Output(mut bytes) = out;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// Most values take no more bytes than they do in memory, so the buffer seldom has to move.
fn likely_length<W: DataWorld>(selection: &Selection<'_, W>) -> usize {
    const FRAMING: usize = 64;
    const LARGEST_GUESS: usize = 256;
    let columns = selection.components.iter().map(|section| {
        let Section::Component(index, _, runs) = section else { return 0 };
        let size = W::INFO.components[*index].layout.value.size();
        Run::count(runs) * size.min(LARGEST_GUESS) + runs.len() * size_of::<Run>() + FRAMING
    });
    columns.sum::<usize>() + (selection.roster.blocks().len() + 1) * FRAMING
}

struct Output(Vec<u8>);

impl Output {
    /// Appends numbers and strings.
    fn put(&mut self, value: impl Serialize) {
        self.0 = postcard::to_extend(&value, mem::take(&mut self.0))
            .expect("plain data can be written to memory");
    }

    fn varints(&mut self, numbers: impl IntoIterator<Item = u64>) {
        numbers.into_iter().for_each(|number| put_varint(&mut self.0, number));
    }

    /// Each group starts with four times its length, plus 0 if its numbers follow, or else 1, 2 or 3
    /// if they fall, stay or rise from the one that follows. A zero ends the list.
    fn numbers(&mut self, numbers: &Numbers) {
        for group in numbers.0.chunk_by(|a, b| !a.is_long() && !b.is_long()) {
            match group {
                [span] if span.is_long() => {
                    self.varints([span.count << 2 | (span.step + 2) as u64, span.first])
                }
                _ => {
                    let count: u64 = group.iter().map(|span| span.count).sum();
                    self.varints(
                        iter::once(count << 2).chain(group.iter().flat_map(|span| span.iter())),
                    );
                }
            }
        }
        self.0.push(0);
    }

    /// Appends bare bytes and their layout if the values allow it, or else tagged tokens. The length
    /// of the layout comes last.
    fn values<W: DataWorld>(
        &mut self,
        selection: &Selection<'_, W>,
        section: &Section<W>,
    ) -> Result<(), SaveError> {
        let start = self.0.len();
        let (mut sink, outcome) = selection.write(section, Target::Bytes, mem::take(&mut self.0));
        self.0 = mem::take(&mut sink.encoder.bytes);
        let mut end = self.0.len();
        if outcome.is_err() || layout::write(&sink.encoder.layout, &mut self.0).is_none() {
            self.0.truncate(start);
            selection.spell(
                section,
                &mut TaggedWriter { out: &mut self.0, names: NameWriter::default() },
            )?;
            end = self.0.len();
        }
        self.0.extend(((self.0.len() - end) as u32).to_le_bytes());
        Ok(())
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
