//! Reads a text save in one pass, whatever the order of its fields.

use std::marker::PhantomData;
use std::string::String;
use std::vec::Vec;
use std::{fmt, vec};

use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, Visitor,
};
use serde::{Deserialize, Serialize};

use super::header::{Header, unlisted};
use super::seeds::{AsMap, Entries, FieldName, IsEmpty};
use super::{FORMAT_NAME, Notation, SyntaxError, VERSION_MARK};
use crate::Entity;
use crate::data::__private::Source;
use crate::data::DataWorld;
use crate::save::adapt::Watch;
use crate::save::contents::Contents;
use crate::save::error::{LoadError, LoadErrorKind};
use crate::save::rules::{Rules, check_version};
use crate::save::sections::{Column, Sections};
use crate::save::staged::Stage;
use crate::storage::Run;
use crate::value::one_line;

const FIELDS: &[&str] = &[
    "format",
    "version",
    "entities",
    "disabled",
    "kinds",
    "order",
    "next",
    "retired",
    "slots",
    "progress",
    "waiting",
    "external",
    "components",
    "resources",
];

pub(in crate::save) fn read<W: DataWorld, N: Notation>(
    text: &[u8],
    rules: &Rules,
) -> Result<Contents<W>, LoadError> {
    let mut reader = Reader::<W, N> {
        rules,
        watch: Watch::new(text.len()),
        header: Header::default(),
        sections: Sections::new(),
        owners: Vec::new(),
        section: None,
        fault: None,
    };
    if let Err(SyntaxError { message, line }) = N::read(text, &mut reader) {
        let message = one_line(&message);
        let kind = reader.fault.unwrap_or(match reader.section {
            Some(name) => LoadErrorKind::Value { name, message },
            None => LoadErrorKind::Malformed(message),
        });
        return Err(LoadError::new(kind, Some(line)));
    }

    let Reader { mut header, mut sections, owners, .. } = reader;
    let roster = header.roster(rules)?;
    for (component, entities) in owners {
        let column = sections.columns.get_mut(&component).expect("owners come with a column");
        for entity in entities {
            roster.rank(entity).ok_or_else(|| unlisted(column.name, entity))?;
            Run::push(&mut column.runs, entity.index());
        }
    }
    Ok(Contents { roster, allocator: header.allocator()?, external: header.external()?, sections })
}

struct Reader<'a, W, N> {
    rules: &'a Rules,
    watch: Watch<N>,
    header: Header,
    sections: Sections<W>,
    /// For each component that was read, the entity of each value.
    owners: Vec<(usize, Vec<Entity>)>,
    /// The type whose values are being read.
    section: Option<&'static str>,
    /// An error that serde's could not carry out.
    fault: Option<LoadErrorKind>,
}

impl<W, N: Notation> Reader<'_, W, N> {
    fn check<E: Error>(&mut self, outcome: Result<(), LoadErrorKind>) -> Result<(), E> {
        outcome.map_err(|kind| E::custom(self.fault.insert(kind)))
    }

    fn value<'de, T: Deserialize<'de>, A: MapAccess<'de>>(
        &self,
        map: &mut A,
    ) -> Result<T, A::Error> {
        map.next_value_seed(self.watch.wrap(PhantomData))
    }
}

impl<'de, W: DataWorld, N: Notation> DeserializeSeed<'de> for &mut Reader<'_, W, N> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, text: D) -> Result<(), D::Error> {
        text.deserialize_struct("Save", FIELDS, self)
    }
}

impl<'de, W: DataWorld, N: Notation> Visitor<'de> for &mut Reader<'_, W, N> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a save")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let (mut seen, mut unknown) = (Vec::new(), None);
        while let Some(name) = fields.next_key_seed(FieldName)? {
            let Some(&field) = FIELDS.iter().find(|&&field| field == name) else {
                // A wrong `format` or `version` further on would explain it better.
                unknown.get_or_insert(name);
                fields.next_value::<IgnoredAny>()?;
                continue;
            };
            if seen.contains(&field) {
                return Err(Error::duplicate_field(field));
            }
            seen.push(field);
            match field {
                "format" if fields.next_value::<String>()? == FORMAT_NAME => {}
                "format" => self.check(Err(LoadErrorKind::NotASave))?,
                "version" => self.check(check_version(fields.next_value()?))?,
                "entities" => self.header.entities = self.value(&mut fields)?,
                "disabled" => self.header.disabled = self.value(&mut fields)?,
                "kinds" => self.header.kinds = Some(self.value(&mut fields)?),
                "order" => self.header.order = self.value(&mut fields)?,
                "next" => self.header.next = self.value(&mut fields)?,
                "retired" => self.header.retired = self.value(&mut fields)?,
                "slots" => {
                    self.header.packing.get_or_insert_default().slots = self.value(&mut fields)?
                }
                "progress" => {
                    self.header.packing.get_or_insert_default().progress =
                        self.value(&mut fields)?
                }
                "waiting" => {
                    self.header.packing.get_or_insert_default().waiting = self.value(&mut fields)?
                }
                "external" => self.header.external = self.value(&mut fields)?,
                "components" => fields.next_value_seed(AsMap(Components(self)))?,
                _ => fields.next_value_seed(AsMap(Resources(self)))?,
            }
        }
        if !seen.contains(&"format") {
            self.check(Err(LoadErrorKind::NotASave))?;
        }
        if let Some(name) = unknown {
            return Err(Error::unknown_field(&name, FIELDS));
        }
        let missing = ["version", "entities"].into_iter().find(|field| !seen.contains(field));
        missing.map_or(Ok(()), |field| Err(Error::missing_field(field)))
    }
}

fn name_and_version(key: &str) -> (&str, u32) {
    let versioned = key.rsplit_once(VERSION_MARK);
    versioned.and_then(|(name, version)| Some((name, version.parse().ok()?))).unwrap_or((key, 1))
}

struct Components<'r, 'a, W, N>(&'r mut Reader<'a, W, N>);

impl<W: DataWorld, N: Notation> Entries for Components<'_, '_, W, N> {
    type Value = ();

    fn read<'de, A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(reader) = self;
        while let Some(key) = map.next_key::<String>()? {
            let (name, version) = name_and_version(&key);
            match reader.sections.component(name, version) {
                Ok(component) => {
                    let (name, mut owners) = (component.name(), Vec::new());
                    reader.section = Some(name);
                    let source = Next::new(&mut map, &reader.watch, Some(&mut owners));
                    let values = component.visit(Stage { version, source })?;
                    reader.section = None;
                    let column = Column { name, runs: Vec::new(), values };
                    reader.sections.columns.insert(component.index(), column);
                    reader.owners.push((component.index(), owners));
                }
                Err(why) => {
                    let is_empty = map.next_value_seed(AsMap(IsEmpty))?;
                    let skipped = reader.sections.skip(why, is_empty, reader.rules);
                    reader.check(skipped)?;
                }
            }
        }
        Ok(())
    }
}

struct Resources<'r, 'a, W, N>(&'r mut Reader<'a, W, N>);

impl<W: DataWorld, N: Notation> Entries for Resources<'_, '_, W, N> {
    type Value = ();

    fn read<'de, A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(reader) = self;
        while let Some(key) = map.next_key::<String>()? {
            let (name, version) = name_and_version(&key);
            match reader.sections.resource(name, version) {
                Ok(resource) => {
                    reader.section = Some(resource.name());
                    let source = Next::new(&mut map, &reader.watch, None);
                    let value = resource.visit(Stage { version, source })?;
                    reader.section = None;
                    reader.sections.resources.insert(resource.index(), value);
                }
                Err(why) => {
                    let skipped = reader.sections.skip(why, false, reader.rules);
                    reader.check(skipped)?;
                    map.next_value::<IgnoredAny>()?;
                }
            }
        }
        Ok(())
    }
}

/// The next value of a map of sections: a resource, or with `owners` the values of a component.
struct Next<'a, 'de, A, N> {
    map: &'a mut A,
    watch: &'a Watch<N>,
    owners: Option<&'a mut Vec<Entity>>,
    text: PhantomData<&'de str>,
}

impl<'a, A, N> Next<'a, '_, A, N> {
    fn new(map: &'a mut A, watch: &'a Watch<N>, owners: Option<&'a mut Vec<Entity>>) -> Self {
        Self { map, watch, owners, text: PhantomData }
    }
}

impl<'de, A: MapAccess<'de>, N: Notation> Source for Next<'_, 'de, A, N> {
    type Error = A::Error;

    fn read<T: Serialize + DeserializeOwned>(self) -> Result<Vec<T>, A::Error> {
        let Self { map, watch, owners, .. } = self;
        match owners {
            Some(owners) => {
                map.next_value_seed(AsMap(Values { watch, owners, value: PhantomData }))
            }
            None => Ok(vec![map.next_value_seed(watch.wrap(PhantomData))?]),
        }
    }

    fn error(message: String) -> A::Error {
        Error::custom(message)
    }
}

struct Values<'a, T, N> {
    watch: &'a Watch<N>,
    owners: &'a mut Vec<Entity>,
    value: PhantomData<T>,
}

impl<T: DeserializeOwned, N: Notation> Entries for Values<'_, T, N> {
    type Value = Vec<T>;

    fn read<'de, A: MapAccess<'de>>(self, mut map: A) -> Result<Vec<T>, A::Error> {
        let mut values = Vec::new();
        while let Some(owner) = map.next_key_seed(self.watch.wrap(PhantomData))? {
            self.owners.push(owner);
            values.push(map.next_value_seed(self.watch.wrap(self.value))?);
        }
        Ok(values)
    }
}
