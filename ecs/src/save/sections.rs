//! The values of a save, and how its names find their types.

use std::borrow::ToOwned;
use std::boxed::Box;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;
use std::string::{String, ToString};
use std::vec::Vec;

use super::error::{LoadError, LoadErrorKind};
use super::roster::Roster;
use super::rules::Rules;
use super::types::{SavedComponent, SavedResource, SavedType, Staged};
use crate::Entity;
use crate::codec::{Fault, Upgrade, Values};
use crate::data::__private::{Names, Stored, Versions};
use crate::data::{ComponentData, DataWorld, ResourceData, find_saved};
use crate::inspect::{AnyComponent, AnyResource};
use crate::storage::Run;
use crate::value::{Excerpt, ValueError, names, one_line};

/// What heads a section: `Group::Bag@2(Coin@2,Item@3)`. A version of 1 is left out.
pub(super) struct Label {
    pub(super) name: String,
    pub(super) version: u32,
    /// Format 1 does not record them.
    pub(super) nested: Option<Versions>,
}

impl Label {
    pub(super) fn of(ty: &SavedType) -> Self {
        Self {
            name: ty.names.qualified(),
            version: ty.version,
            nested: Some(Versions::current(ty.nested)),
        }
    }

    pub(super) fn parse(text: &str, format_version: u32) -> Self {
        let versioned = |text: &str| {
            let parts = text
                .rsplit_once('@')
                .and_then(|(name, version)| Some((name, version.parse().ok()?)));
            parts.map_or((text.to_owned(), 1), |(name, version)| (name.to_owned(), version))
        };
        let parts = text.strip_suffix(')').and_then(|text| text.rsplit_once('('));
        let (own, nested) = parts.filter(|(_, nested)| nested.contains('@')).unwrap_or((text, ""));
        let ((name, version), nested) =
            (versioned(own), nested.split_terminator(',').map(versioned));
        Self {
            name,
            version,
            nested: (format_version > 1).then(|| Versions(Rc::new(nested.collect()))),
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.version > 1 {
            write!(f, "@{}", self.version)?;
        }
        let nested = self.nested.iter().flat_map(|nested| &*nested.0);
        let nested: Vec<_> =
            nested.map(|(name, version)| std::format!("{name}@{version}")).collect();
        if nested.is_empty() { Ok(()) } else { write!(f, "({})", nested.join(",")) }
    }
}

/// The values of one section, in any encoding.
pub(super) trait Content {
    fn is_empty(&self) -> bool;

    fn read(&mut self, values: &mut dyn Values, upgrades: &[Upgrade]) -> Result<(), Fault>;

    /// Whose values have been read.
    fn runs(&mut self, name: &str, roster: &Roster) -> Result<Vec<Run>, LoadErrorKind>;

    /// Where reading has got to.
    fn line(&self) -> Option<usize> {
        None
    }
}

/// The sections of one kind, as a file has them.
pub(super) type Unread<'a> = Vec<(Label, Box<dyn Content + 'a>)>;

/// The components and resources of a save, by index.
pub(super) struct Sections<W> {
    pub(super) columns: BTreeMap<usize, Column<W>>,
    pub(super) resources: BTreeMap<usize, Resource<W>>,
    pub(super) skipped: BTreeSet<String>,
}

pub(super) struct Column<W> {
    pub(super) component: SavedComponent<W>,
    /// The slot of each value.
    pub(super) runs: Vec<Run>,
    pub(super) values: Box<dyn Staged>,
    /// The same values again, if hooks will write to the first.
    pub(super) spare: Option<Box<dyn Staged>>,
}

pub(super) struct Resource<W> {
    pub(super) resource: SavedResource<W>,
    pub(super) value: Box<dyn Staged>,
    /// The same value again, in which hooks are to fill in the fields that serde skips.
    pub(super) spare: Option<Box<dyn Staged>>,
}

impl<W: DataWorld> Column<W> {
    /// Where each value points, if the component is a relation.
    pub(super) fn targets(&mut self, index: usize) -> Option<Vec<Entity>> {
        let relation = W::INFO.components[index].relation()?;
        Some(
            (0..self.values.len())
                .map(|position| (relation.target)(self.values.get(position)))
                .collect(),
        )
    }
}

impl<W: DataWorld> Sections<W> {
    pub(super) fn read(
        components: Unread<'_>,
        resources: Unread<'_>,
        roster: &Roster,
        rules: &Rules,
    ) -> Result<Self, LoadError> {
        let mut sections =
            Self { columns: BTreeMap::new(), resources: BTreeMap::new(), skipped: BTreeSet::new() };
        let named = |name: &str| ComponentData::<W>::named(name).map(ComponentData::index);
        for (index, label, mut content) in
            assign(components, W::COMPONENT_NAMES, &named, rules, &mut sections.skipped)?
        {
            let component = SavedComponent::of(
                ComponentData::of(AnyComponent::at(index)).expect("it has a name"),
            );
            if let Some(values) = read(&component.ty, &label, &mut *content)? {
                let runs = content.runs(component.ty.name, roster)?;
                sections.columns.insert(index, Column { component, runs, values, spare: None });
            }
        }
        let named = |name: &str| ResourceData::<W>::named(name).map(ResourceData::index);
        for (index, label, mut content) in
            assign(resources, W::SHARED_NAMES, &named, rules, &mut sections.skipped)?
        {
            let resource =
                SavedResource::of(ResourceData::of(AnyResource::at(index)).expect("it has a name"));
            if let Some(value) = read(&resource.ty, &label, &mut *content)? {
                sections.resources.insert(index, Resource { resource, value, spare: None });
            }
        }
        Ok(sections)
    }
}

type Assigned<'a> = Vec<(usize, Label, Box<dyn Content + 'a>)>;

/// Finds the row of `table` for each section. One that has none must be empty, or allowed to be skipped.
fn assign<'a>(
    mut sections: Unread<'a>,
    table: &[Option<Names>],
    named: &dyn Fn(&str) -> Result<usize, ValueError>,
    rules: &Rules,
    skipped: &mut BTreeSet<String>,
) -> Result<Assigned<'a>, LoadError> {
    for (label, _) in &mut sections {
        if let Some((_, new)) = rules.renamed.iter().find(|(old, _)| names::same(old, &label.name))
        {
            label.name.clone_from(new);
        }
    }
    let exact: Vec<_> = sections.iter().map(|(label, _)| find_saved(table, &label.name)).collect();
    let mut is_taken = std::vec![false; table.len()];
    exact.iter().flatten().for_each(|&index| is_taken[index] = true);
    let (mut assigned, mut is_read) = (Vec::new(), std::vec![false; table.len()]);
    for ((label, content), exact) in sections.into_iter().zip(exact) {
        let is_skipped = |name| rules.skipped.iter().any(|skipped| names::same(skipped, name));
        let (qualified, bare) = (&*label.name, label.name.rsplit("::").next().unwrap_or_default());
        // The type may have moved to another group, or its group to another module.
        let in_group =
            qualified.rmatch_indices("::").nth(1).map_or(qualified, |(at, _)| &qualified[at + 2..]);
        let moved = || {
            [in_group, bare]
                .into_iter()
                .find_map(|name| named(name).ok())
                .filter(|&index| !is_taken[index])
        };
        let is_dropped = bare != qualified && is_skipped(qualified);
        let error = match exact.or_else(|| if is_dropped { None } else { moved() }) {
            Some(index) if !std::mem::replace(&mut is_read[index], true) => {
                assigned.push((index, label, content));
                continue;
            }
            Some(index) => {
                let name = table[index].map(|names| names.qualified()).unwrap_or_default();
                LoadErrorKind::malformed(format_args!("`{name}` is in the save twice"))
            }
            None if content.is_empty() => continue,
            None => {
                let namesakes = table
                    .iter()
                    .enumerate()
                    .filter(|(_, row)| row.is_some_and(|row| row.answers_to(bare)));
                let free = namesakes.clone().filter(|&(index, _)| !is_taken[index]).count();
                let name = if namesakes.count() > 0 { qualified } else { bare };
                if is_dropped || is_skipped(name) || rules.skips_unknown && free == 0 {
                    skipped.insert(name.into());
                    continue;
                }
                let nearest =
                    named(bare).err().and_then(|error| error.nearest().map(str::to_owned));
                match free {
                    0 => LoadErrorKind::Unknown { name: name.into(), nearest },
                    _ => LoadErrorKind::malformed(format_args!(
                        "more than one group has a `{}`: say which it is with `Load::rename`",
                        Excerpt(bare)
                    )),
                }
            }
        };
        return Err(LoadError::new(error, content.line()));
    }
    Ok(assigned)
}

/// `None` for an empty section of a version that cannot be read.
fn read(
    ty: &SavedType,
    label: &Label,
    content: &mut dyn Content,
) -> Result<Option<Box<dyn Staged>>, LoadError> {
    let SavedType { name, version: current, .. } = *ty;
    let is_empty = content.is_empty();
    if !(ty.has_version)(label.version) {
        let error = LoadErrorKind::Version { name, saved: label.version, current };
        return if is_empty { Ok(None) } else { Err(LoadError::new(error, content.line())) };
    }
    let fill = &mut |values: &mut dyn Values, nested| {
        let versions = label.nested.as_ref().filter(|_| !is_empty);
        content
            .read(values, &versions.map_or(Ok(Vec::new()), |versions| versions.upgrades(nested))?)
    };
    (ty.read)(label.version, Stored(fill)).map(Some).map_err(|fault| {
        LoadError::new(
            LoadErrorKind::Value { name, message: one_line(&fault.to_string()) },
            content.line(),
        )
    })
}
