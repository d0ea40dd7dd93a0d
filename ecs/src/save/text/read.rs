//! Reads a text save, whatever the order of its fields.

use std::boxed::Box;
use std::string::String;
use std::vec::Vec;

use super::header::{Header, not_a, span, unlisted};
use super::{FORMAT_NAME, value};
use crate::Entity;
use crate::codec::{Dialect, Fault, Reading, Token, Upgrade, Values, parse_entity};
use crate::data::DataWorld;
use crate::save::contents::Contents;
use crate::save::error::{LoadError, LoadErrorKind};
use crate::save::format::unread_text;
use crate::save::numbers::{Numbers, narrow};
use crate::save::roster::Roster;
use crate::save::rules::{Rules, check_version};
use crate::save::sections::{Content, Label, Sections, Unread};
use crate::storage::Run;
use crate::text::{self, Cursor, Notation, SyntaxError};
use crate::value::{ValueError, one_line};

type Result<T, E = LoadErrorKind> = std::result::Result<T, E>;

const FIELDS: [&str; 15] = [
    "format",
    "version",
    "entities",
    "disabled",
    "kinds",
    "order",
    "generations",
    "next",
    "retired",
    "slots",
    "progress",
    "waiting",
    "external",
    "components",
    "resources",
];

pub(in crate::save) fn read<W: DataWorld>(
    bytes: &[u8],
    rules: &Rules,
) -> Result<Contents<W>, LoadError> {
    let text = text::decode(bytes).map_err(|error| {
        let is_like_a_save = bytes
            .iter()
            .find(|byte| byte.is_ascii_graphic())
            .is_some_and(|byte| b"{(/#".contains(byte));
        if is_like_a_save { malformed(error) } else { LoadErrorKind::NotASave.into() }
    })?;
    let notation = match Cursor::first_bracket(&text) {
        #[cfg(feature = "json")]
        Some(b'{') => Notation::Json,
        #[cfg(feature = "ron")]
        Some(b'(') => Notation::Ron,
        first => return Err(unread_text(first).into()),
    };
    let text = notation.check(&text).map_err(malformed)?;
    let mut file = File { cursor: Cursor::new(&text, notation), notation, tokens: Vec::new() };
    let (mut header, [components, resources]) =
        file.fields().map_err(|kind| LoadError::new(kind, Some(file.cursor.line())))?;
    let (roster, allocator) = header.slots(rules)?;
    let sections = Sections::read(components, resources, &roster, rules)?;
    Ok(Contents { roster, allocator, external: header.external, sections })
}

fn malformed(SyntaxError { line, message }: SyntaxError) -> LoadError {
    LoadError::new(LoadErrorKind::Malformed(one_line(&message)), Some(line))
}

struct File<'t> {
    cursor: Cursor<'t>,
    notation: Notation,
    tokens: Vec<Token<'t>>,
}

impl<'t> File<'t> {
    /// Reads a scalar, and gives it to `parse` as text.
    fn word<T>(&mut self, what: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        self.cursor
            .value(&mut self.tokens)
            .map_err(|error| LoadErrorKind::Malformed(error.message))?;
        match self.tokens[0].as_key() {
            Some(word) => parse(&word).ok_or_else(|| not_a(what, &word)),
            None => Err(LoadErrorKind::malformed(format_args!(
                "expected {what}, found {}",
                self.tokens[0].describe()
            ))),
        }
    }

    fn text(&mut self) -> Result<String> {
        self.word("a name", |word| Some(word.into()))
    }

    fn entity(&mut self) -> Result<Entity> {
        self.word("an entity such as `7v1`", parse_entity)
    }

    /// Calls `item` for each item of a list, or each entry of a map.
    fn each(&mut self, bracket: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.cursor.open() != Some(bracket) {
            return Err(LoadErrorKind::malformed(format_args!(
                "expected `{}`",
                char::from(bracket)
            )));
        }
        while self.cursor.has_item() {
            item(self)?;
        }
        Ok(())
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.each(b'[', |file| item(file).map(|item| items.push(item))).map(|()| items)
    }

    fn numbers(&mut self, radix: u32) -> Result<Numbers> {
        let mut spans = Vec::new();
        let mut add = |text: &str| {
            text.split_whitespace()
                .try_for_each(|word| span(word, radix).map(|span| spans.push(span)))
        };
        self.each(b'[', |file| file.word("a list of numbers", &mut add))?;
        Ok(Numbers(spans))
    }

    /// Reads `format` and `version` ahead of the rest, since they explain any other fault better.
    fn version(&mut self) -> Result<u32> {
        let (start, mut is_a_save, mut version) = (self.cursor, false, None);
        self.cursor.open();
        while !(is_a_save && version.is_some()) && self.cursor.has_item() {
            match &*self.text()? {
                "format" => is_a_save = self.text().is_ok_and(|name| name == FORMAT_NAME),
                "version" => version = Some(self.word("a version", |word| word.parse().ok())),
                _ => self.cursor.skip(),
            }
        }
        let version =
            version.unwrap_or_else(|| Err(LoadErrorKind::malformed("missing field `version`")));
        let version = if is_a_save { version? } else { return Err(LoadErrorKind::NotASave) };
        check_version(version)?;
        self.cursor = start;
        Ok(version)
    }

    fn fields(&mut self) -> Result<(Header, [Unread<'t>; 2])> {
        let version = self.version()?;
        let (mut header, mut sections, mut seen) =
            (Header::default(), [Vec::new(), Vec::new()], Vec::new());
        self.cursor.open();
        while self.cursor.has_item() {
            let name = self.text()?;
            if seen.contains(&name) {
                return Err(LoadErrorKind::malformed(format_args!("`{name}` is given twice")));
            }
            let lists = &mut header.allocator;
            match &*name {
                "format" | "version" => self.cursor.skip(),
                "entities" => header.entities = self.list(Self::entity)?,
                "disabled" => header.disabled = self.list(Self::entity)?,
                "kinds" => (lists.kinds, header.is_whole) = (self.numbers(16)?, true),
                "order" => lists.order = self.numbers(10)?,
                "generations" => header.generations = Some(self.numbers(10)?),
                "next" => header.next = self.list(Self::entity)?,
                "retired" => {
                    header.retired = self.list(|file| {
                        narrow("retired", file.word("a slot", |word| word.parse().ok())?)
                    })?;
                }
                "slots" => lists.packing.get_or_insert_default().slots = self.numbers(10)?,
                "progress" => lists.packing.get_or_insert_default().progress = self.numbers(10)?,
                "waiting" => {
                    lists.packing.get_or_insert_default().waiting =
                        self.list(|file| file.numbers(10))?
                }
                "external" => self.each(b'{', |file| {
                    let uuid = |text: &str| u128::from_str_radix(&text.replace('-', ""), 16).ok();
                    header.external.insert(file.entity()?, file.word("a UUID", uuid)?);
                    Ok(())
                })?,
                "components" => sections[0] = self.sections(version, true)?,
                "resources" => sections[1] = self.sections(version, false)?,
                _ => {
                    return Err(LoadErrorKind::malformed(ValueError::unknown(
                        "field", &name, FIELDS,
                    )));
                }
            }
            seen.push(name);
        }
        match seen.iter().any(|name| name == "entities") {
            true => Ok((header, sections)),
            false => Err(LoadErrorKind::malformed("missing field `entities`")),
        }
    }

    /// Notes where each section is, and passes it.
    fn sections(&mut self, version: u32, are_components: bool) -> Result<Unread<'t>> {
        let mut sections: Unread<'t> = Vec::new();
        self.each(b'{', |file| {
            let label = Label::parse(&file.text()?, version);
            if !matches!(file.cursor.peek(), Some(b'{' | b'[')) && are_components {
                return Err(LoadErrorKind::malformed("expected values by entity"));
            }
            let (cursor, notation) = (file.cursor, file.notation);
            let section = Section {
                file: File { cursor, notation, tokens: Vec::new() },
                dialect: value::dialect(notation, version),
                owners: are_components.then(Vec::new),
            };
            sections.push((label, Box::new(section)));
            file.cursor.skip();
            Ok(())
        })?;
        Ok(sections)
    }
}

struct Section<'t> {
    file: File<'t>,
    dialect: Dialect,
    /// For a component, the entity of each value that has been read.
    owners: Option<Vec<Entity>>,
}

impl Content for Section<'_> {
    fn is_empty(&self) -> bool {
        let mut cursor = self.file.cursor;
        self.owners.is_some() && cursor.open().is_some() && !cursor.has_item()
    }

    fn read(&mut self, values: &mut dyn Values, upgrades: &[Upgrade]) -> Result<(), Fault> {
        let mut reading = Reading::new(self.dialect, upgrades);
        let mut read_value = |file: &mut File<'_>| {
            let start = file.cursor;
            value::read(&mut file.cursor, file.notation, &mut file.tokens)
                .map_err(|error| Fault::new(error.message))?;
            let read = reading.read(&file.tokens, values).inspect_err(|_| file.cursor = start);
            read.map(drop).map_err(Fault::from)
        };
        let Some(owners) = &mut self.owners else { return read_value(&mut self.file) };
        let mut read_map = |file: &mut File<'_>| {
            if file.cursor.open() != Some(b'{') {
                return Err(Fault::new("expected values by entity"));
            }
            while file.cursor.has_item() {
                owners.push(file.entity().map_err(Fault::new)?);
                read_value(file)?;
            }
            Ok(())
        };
        if self.file.cursor.peek() != Some(b'[') {
            return read_map(&mut self.file);
        }
        self.file.cursor.open();
        while self.file.cursor.has_item() {
            read_map(&mut self.file)?;
        }
        Ok(())
    }

    fn runs(&mut self, name: &str, roster: &Roster) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for entity in self.owners.take().unwrap_or_default() {
            roster.rank(entity).ok_or_else(|| unlisted(name, entity))?;
            Run::push(&mut runs, entity.index());
        }
        Ok(runs)
    }

    fn line(&self) -> Option<usize> {
        Some(self.file.cursor.line())
    }
}
