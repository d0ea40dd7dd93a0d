//! The values of a save, and how its names find their types.

use std::borrow::ToOwned;
use std::boxed::Box;
use std::collections::{BTreeMap, BTreeSet};
use std::string::String;
use std::vec::Vec;

use super::error::LoadErrorKind;
use super::rules::Rules;
use super::staged::{StagedResource, StagedValues};
use crate::data::{
    ComponentData, ComponentVisitor, Data, DataWorld, ResourceData, ResourceVisitor,
};
use crate::storage::Run;
use crate::value::{ValueError, names};
use crate::{In, ResourceIn};

/// The components and resources of a save, by index.
pub(super) struct Sections<W> {
    pub(super) columns: BTreeMap<usize, Column<W>>,
    pub(super) resources: BTreeMap<usize, Box<dyn StagedResource<W>>>,
    pub(super) skipped: BTreeSet<String>,
}

pub(super) struct Column<W> {
    pub(super) name: &'static str,
    /// The slot of each value.
    pub(super) runs: Vec<Run>,
    pub(super) values: Box<dyn StagedValues<W>>,
}

impl<W: DataWorld> Sections<W> {
    pub(super) fn new() -> Self {
        Self { columns: BTreeMap::new(), resources: BTreeMap::new(), skipped: BTreeSet::new() }
    }

    /// The component that can read the next section.
    pub(super) fn component(
        &self,
        name: &str,
        version: u32,
    ) -> Result<ComponentData<W>, LoadErrorKind> {
        let component = ComponentData::named(name).map_err(|error| unknown(name, &error))?;
        check_first(component.name(), self.columns.contains_key(&component.index()))?;
        component.visit(CheckVersion(version)).map(|()| component)
    }

    /// The resource that can read the next section.
    pub(super) fn resource(
        &self,
        name: &str,
        version: u32,
    ) -> Result<ResourceData<W>, LoadErrorKind> {
        let resource = ResourceData::named(name).map_err(|error| unknown(name, &error))?;
        check_first(resource.name(), self.resources.contains_key(&resource.index()))?;
        resource.visit(CheckVersion(version)).map(|()| resource)
    }

    /// Lets a section that nothing can read pass, if it has no values or the rules allow it.
    pub(super) fn skip(
        &mut self,
        why: LoadErrorKind,
        is_empty: bool,
        rules: &Rules,
    ) -> Result<(), LoadErrorKind> {
        let is_skipped = |name| rules.skipped.iter().any(|skipped| names::same(skipped, name));
        match &why {
            LoadErrorKind::Unknown { .. } | LoadErrorKind::Version { .. } if is_empty => {}
            LoadErrorKind::Unknown { name, .. } if rules.skips_unknown || is_skipped(name) => {
                self.skipped.insert(name.clone());
            }
            _ => return Err(why),
        }
        Ok(())
    }
}

fn unknown(name: &str, error: &ValueError) -> LoadErrorKind {
    LoadErrorKind::Unknown { name: name.to_owned(), nearest: error.nearest().map(str::to_owned) }
}

fn check_first(name: &str, was_seen: bool) -> Result<(), LoadErrorKind> {
    if was_seen {
        return Err(LoadErrorKind::malformed(format_args!("`{name}` is in the save twice")));
    }
    Ok(())
}

struct CheckVersion(u32);

impl CheckVersion {
    fn of<T: Data>(self) -> Result<(), LoadErrorKind> {
        let error = LoadErrorKind::Version { name: T::NAME, saved: self.0, current: T::VERSION };
        if T::has_version(self.0) { Ok(()) } else { Err(error) }
    }
}

impl<W> ComponentVisitor<W> for CheckVersion {
    type Output = Result<(), LoadErrorKind>;

    fn visit<T: Data + In<W>>(self) -> Self::Output {
        self.of::<T>()
    }
}

impl<W> ResourceVisitor<W> for CheckVersion {
    type Output = Result<(), LoadErrorKind>;

    fn visit<T: Data + ResourceIn<W>>(self) -> Self::Output {
        self.of::<T>()
    }
}
