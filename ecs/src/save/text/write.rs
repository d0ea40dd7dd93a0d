//! Writes a text save, one value to a line.

use std::fmt::Display;
use std::format;
use std::io::Write;
use std::marker::PhantomData;
use std::string::String;
use std::vec::Vec;

use super::{FORMAT_NAME, Notation, VERSION_MARK};
use crate::data::{ComponentVisitor, Data, DataWorld, ResourceVisitor};
use crate::entity::BLOCK;
use crate::save::adapt::Watch;
use crate::save::error::SaveError;
use crate::save::roster::Roster;
use crate::save::selection::{Selection, for_each_value};
use crate::storage::Run;
use crate::util::bits::Ones;
use crate::{In, ResourceIn, World};

const MAP: [&str; 2] = ["{", "}"];
const ITEMS_PER_LINE: usize = 8;

pub(in crate::save) fn write<W: DataWorld, N: Notation>(
    selection: &Selection<'_, W>,
) -> Result<Vec<u8>, SaveError> {
    let Selection { world, roster, allocator, external, components, resources } = selection;
    let mut out =
        Output::<N> { bytes: Vec::new(), depth: 0, is_first: true, notation: PhantomData };
    out.open(N::BRACKETS[0]);
    out.field("format").put(Quoted(FORMAT_NAME));
    out.field("version").put(selection.format_version());
    out.field("entities").list(roster.entities().map(Quoted));
    out.field("disabled").list(roster.disabled().map(Quoted));
    if let Some(allocator) = allocator {
        let blocks = || roster.blocks().iter();
        let freed =
            blocks().flat_map(|block| block.handles(!block.alive & !block.at_generation(1)));
        let retired = blocks().flat_map(|block| {
            Ones(block.retired()).map(|slot| block.index as usize * BLOCK + slot)
        });
        out.field("kinds").list(allocator.kinds.iter().map(|kind| format!("\"{kind:x}\"")));
        out.field("order").list(allocator.order.iter());
        out.field("next").list(freed.map(Quoted));
        out.field("retired").list(retired);
        if let Some(packing) = &allocator.packing {
            out.field("slots").list(packing.slots.iter());
            out.field("progress").list(packing.progress.iter());
            out.field("waiting").open("[");
            packing.waiting.iter().for_each(|slots| out.next_item().list(slots.iter()));
            out.close("]");
        }
    } else {
        out.field("external").open(MAP[0]);
        for (entity, uuid) in external {
            let hex = format!("{uuid:032x}");
            let groups = [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]];
            out.key(entity).put(Quoted(groups.join("-")));
        }
        out.close(MAP[1]);
    }

    out.field("components").open(MAP[0]);
    for (component, runs) in components {
        component.visit(Section { out: &mut out, world: *world, roster, runs })?;
    }
    out.close(MAP[1]);
    out.field("resources").open(MAP[0]);
    for resource in resources {
        resource.visit(Section { out: &mut out, world: *world, roster, runs: &[] })?;
    }
    out.close(MAP[1]);
    out.close(N::BRACKETS[1]);
    out.put('\n');
    Ok(out.bytes)
}

/// A string that needs no escapes.
struct Quoted<T>(T);

impl<T: Display> Display for Quoted<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\"{}\"", self.0)
    }
}

/// Lays out the levels around the values. A pretty printer would spread each value over many
/// lines, where one line to a value suits `grep` and `diff`.
struct Output<N> {
    bytes: Vec<u8>,
    depth: usize,
    /// Whether the innermost open bracket has no item yet.
    is_first: bool,
    notation: PhantomData<N>,
}

impl<N: Notation> Output<N> {
    fn put(&mut self, text: impl Display) -> &mut Self {
        write!(self.bytes, "{text}").expect("text can be written to memory");
        self
    }

    fn open(&mut self, bracket: &str) {
        self.put(bracket);
        (self.depth, self.is_first) = (self.depth + 1, true);
    }

    fn close(&mut self, bracket: &str) {
        self.depth -= 1;
        if !self.is_first {
            self.new_line();
        }
        self.put(bracket).is_first = false;
    }

    fn new_line(&mut self) {
        self.bytes.push(b'\n');
        self.bytes.resize(self.bytes.len() + 2 * self.depth, b' ');
    }

    fn next_item(&mut self) -> &mut Self {
        if !self.is_first {
            self.bytes.push(b',');
        }
        self.is_first = false;
        self.new_line();
        self
    }

    fn field(&mut self, name: &str) -> &mut Self {
        self.next_item().put(format_args!("{0}{name}{0}: ", N::FIELD_QUOTE))
    }

    fn key(&mut self, key: impl Display) -> &mut Self {
        self.next_item().put(format_args!("\"{key}\": "))
    }

    fn list(&mut self, items: impl Iterator<Item = impl Display>) {
        self.open("[");
        for (position, item) in items.enumerate() {
            if position % ITEMS_PER_LINE == 0 { self.next_item() } else { self.put(", ") }
                .put(item);
        }
        self.close("]");
    }

    fn section<T: Data>(&mut self) -> &mut Self {
        let key = match T::VERSION {
            1 => String::from(T::NAME),
            version => format!("{}{VERSION_MARK}{version}", T::NAME),
        };
        N::write(&mut self.next_item().bytes, &key).expect("a string can be written to memory");
        self.put(": ")
    }

    fn value<T: Data>(&mut self, value: &T) -> Result<(), String> {
        let watch = Watch::<N>::new(0);
        N::write(&mut self.bytes, &watch.wrap(value)).map_err(|error| watch.explain(error))
    }
}

struct Section<'a, W, N> {
    out: &'a mut Output<N>,
    world: &'a W,
    roster: &'a Roster,
    runs: &'a [Run],
}

impl<W: World, N: Notation> ComponentVisitor<W> for Section<'_, W, N> {
    type Output = Result<(), SaveError>;

    fn visit<T: Data + In<W>>(self) -> Self::Output {
        let mut owners = self.roster.members(self.runs);
        self.out.section::<T>().open(MAP[0]);
        for_each_value(self.world, self.runs, |value: &T| {
            let (_, owner) = owners.next().expect("each value has a slot");
            self.out.key(owner).value(value)
        })?;
        self.out.close(MAP[1]);
        Ok(())
    }
}

impl<W: World, N: Notation> ResourceVisitor<W> for Section<'_, W, N> {
    type Output = Result<(), SaveError>;

    fn visit<T: Data + ResourceIn<W>>(self) -> Self::Output {
        let written = self.out.section::<T>().value(self.world.resource::<T>());
        written.map_err(|message| SaveError::Value { name: T::NAME, entity: None, message })
    }
}
