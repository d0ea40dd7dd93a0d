//! Writes a text save, one value to a line.

use std::fmt::Display;
use std::format;
use std::io::Write;
use std::ops::Range;
use std::string::{String, ToString};
use std::vec::Vec;

use super::{FORMAT_NAME, value};
use crate::Entity;
use crate::codec::{Dialect, Token};
use crate::data::DataWorld;
use crate::save::FORMAT_VERSION;
use crate::save::allocator::AllocatorLists;
use crate::save::error::SaveError;
use crate::save::numbers::{Numbers, Span};
use crate::save::sections::Label;
use crate::save::selection::{Section, Selection};
use crate::save::sink::Spelling;
use crate::text::{Cursor, Notation};

const MAP: [&str; 2] = ["{", "}"];
const ITEMS_PER_LINE: usize = 8;
const NUMBERS_PER_STRING: usize = 32;

pub(in crate::save) fn write<W: DataWorld>(
    selection: &Selection<'_, W>,
    notation: Notation,
) -> Result<Vec<u8>, SaveError> {
    let Selection { roster, allocator, external, components, resources, .. } = selection;
    let mut out = Output { bytes: Vec::new(), depth: 0, is_first: true, notation };
    let brackets = if notation.is_ron() { ["(", ")"] } else { MAP };
    out.open(brackets[0]);
    out.field("format").put(Quoted(FORMAT_NAME));
    out.field("version").put(FORMAT_VERSION);
    out.field("entities").list(roster.entities().map(Quoted), ITEMS_PER_LINE);
    out.field("disabled").list(roster.disabled().map(Quoted), ITEMS_PER_LINE);
    if let Some(AllocatorLists { kinds, order, packing }) =
        allocator.as_ref().map(AllocatorLists::of)
    {
        out.field("kinds").numbers(&kinds, |kind| format!("{kind:x}"));
        out.field("order").decimal(&order);
        out.field("generations").decimal(&Numbers::generations(roster.blocks(), true));
        if let Some(packing) = packing {
            out.field("slots").decimal(&packing.slots);
            out.field("progress").decimal(&packing.progress);
            out.field("waiting").open("[");
            packing.waiting.iter().for_each(|slots| out.next_item().decimal(slots));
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

    for (field, sections) in [("components", components), ("resources", resources)] {
        out.field(field).open(MAP[0]);
        for section in sections {
            let label = Label::of(section.ty()).to_string();
            notation
                .write(&mut out.next_item().bytes, &label)
                .expect("a string can be written to memory");
            out.put(": ");
            let owners =
                &mut roster.members(section.runs().unwrap_or_default()).map(|(_, owner)| owner);
            // The order of a relation counts, and tools reorder the keys of a map.
            let is_list = matches!(section, Section::Component(index, ..) if W::INFO.components[*index].relation().is_some());
            let [opening, closing] = if is_list { ["[", "]"] } else { MAP };
            section.runs().inspect(|_| out.open(opening));
            selection
                .spell(section, &mut Values { out: &mut out, owners, is_list, value: 0..0 })?;
            section.runs().inspect(|_| out.close(closing));
        }
        out.close(MAP[1]);
    }
    out.close(brackets[1]);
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
struct Output {
    bytes: Vec<u8>,
    depth: usize,
    /// Whether the innermost open bracket has no item yet.
    is_first: bool,
    notation: Notation,
}

impl Output {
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
        let quote = if self.notation.is_ron() { "" } else { "\"" };
        self.next_item().put(format_args!("{quote}{name}{quote}: "))
    }

    fn key(&mut self, key: impl Display) -> &mut Self {
        self.next_item().put(format_args!("\"{key}\": "))
    }

    fn list(&mut self, items: impl Iterator<Item = impl Display>, per_line: usize) {
        self.open("[");
        for (position, item) in items.enumerate() {
            if position % per_line == 0 { self.next_item() } else { self.put(", ") }.put(item);
        }
        self.close("]");
    }

    fn decimal(&mut self, numbers: &Numbers) {
        self.numbers(numbers, |number| number.to_string());
    }

    fn numbers(&mut self, numbers: &Numbers, digits: fn(u64) -> String) {
        let mut words = Vec::new();
        for &span @ Span { first, count, step } in &numbers.0 {
            match step {
                _ if !span.is_long() => words.extend(span.iter().map(digits)),
                0 => words.push(format!("{}*{count}", digits(first))),
                _ => words.push(format!("{}..{}", digits(first), digits(span.nth(count - 1)))),
            }
        }
        self.list(words.chunks(NUMBERS_PER_STRING).map(|words| Quoted(words.join(" "))), 1);
    }
}

/// The values of a component, each after its owner, or that of a resource.
struct Values<'a> {
    out: &'a mut Output,
    owners: &'a mut dyn Iterator<Item = Entity>,
    /// Whether each is in a map of its own.
    is_list: bool,
    /// Where the last one lies.
    value: Range<usize>,
}

impl Spelling for Values<'_> {
    fn dialect(&self) -> Dialect {
        value::dialect(self.out.notation, FORMAT_VERSION)
    }

    fn write(&mut self, tokens: &[Token<'static>]) -> Result<(), String> {
        match self.owners.next() {
            Some(owner) if self.is_list => {
                _ = self.out.next_item().put(format_args!("{{\"{owner}\": "))
            }
            Some(owner) => _ = self.out.key(owner),
            None => {}
        }
        let start = self.out.bytes.len();
        value::write(&mut self.out.bytes, self.out.notation, tokens)?;
        self.value = start..self.out.bytes.len();
        self.out.bytes.extend(self.is_list.then_some(b'}'));
        Ok(())
    }

    fn read_back(&self) -> Option<Result<Vec<Token<'_>>, String>> {
        let text = str::from_utf8(&self.out.bytes[self.value.clone()])
            .expect("both notations write UTF-8");
        let (notation, mut tokens) = (self.out.notation, Vec::new());
        let read = value::read(&mut Cursor::new(text, notation), notation, &mut tokens);
        Some(read.map(|()| tokens).map_err(|error| error.message))
    }
}
