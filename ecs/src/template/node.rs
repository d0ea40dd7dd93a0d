//! One entity of a template, with all that it inherits.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::vec::Vec;

use super::expand::Field;
use super::instance::Instance;
use super::part::Part;
use crate::EntityBuilder;
use crate::data::{ComponentData, DataWorld};
use crate::value::{Value, ValueError};

pub(super) struct Node<W: DataWorld> {
    parts: Vec<Arc<Part<W>>>,
    children: Vec<Arc<Self>>,
    /// Those of its descendants too.
    pub assets: BTreeSet<Arc<str>>,
    pub descendants: usize,
    /// The length of the longest chain of bases and children that starts here.
    pub chain: usize,
}

impl<W: DataWorld> Node<W> {
    pub fn part(&self, component: ComponentData<W>) -> Option<&Part<W>> {
        self.position(component).map(|position| &*self.parts[position])
    }

    fn position(&self, component: ComponentData<W>) -> Option<usize> {
        self.parts.iter().position(|part| part.component == component)
    }

    pub fn insert(&mut self, part: Part<W>) {
        match self.position(part.component) {
            Some(position) => self.parts[position] = Arc::new(part),
            None => self.parts.push(Arc::new(part)),
        }
    }

    pub fn remove(&mut self, name: &str) -> Result<(), ValueError> {
        let component = ComponentData::named(name)?;
        let absent =
            || ValueError::new(format_args!("there is no `{}` to remove", component.name()));
        self.parts.remove(self.position(component).ok_or_else(absent)?);
        Ok(())
    }

    /// How much a template that is built on this one may have to copy.
    pub fn breadth(&self) -> usize {
        self.children.len() + self.assets.len()
    }

    pub fn adopt(&mut self, child: Arc<Self>) {
        self.assets.extend(child.assets.iter().cloned());
        self.descendants = self.descendants.saturating_add(child.descendants + 1);
        self.chain = self.chain.max(child.chain + 1);
        self.children.push(child);
    }

    pub fn instance(
        &self,
        mut expand: Option<&mut (dyn FnMut(&Field) -> Value + '_)>,
    ) -> Result<Instance<W>, ValueError> {
        let mut builder = EntityBuilder::new();
        self.parts.iter().try_for_each(|part| part.add_to(&mut builder, expand.as_deref_mut()))?;
        let children = self.children.iter().map(|child| child.instance(expand.as_deref_mut()));
        Ok(Instance { builder, children: children.collect::<Result<_, _>>()? })
    }
}

impl<W: DataWorld> Default for Node<W> {
    fn default() -> Self {
        Self {
            parts: Vec::new(),
            children: Vec::new(),
            assets: BTreeSet::new(),
            descendants: 0,
            chain: 0,
        }
    }
}

impl<W: DataWorld> Clone for Node<W> {
    fn clone(&self) -> Self {
        Self {
            parts: self.parts.clone(),
            children: self.children.clone(),
            assets: self.assets.clone(),
            ..*self
        }
    }
}
