//! The language of the search field.

use ecs::Entity;
use ecs::data::{ComponentData, DataWorld};
use ecs::inspect::{self, AnyComponent};

use crate::text;

/// What an entity must meet, all of it.
pub(super) struct Filter<W> {
    with: Vec<AnyComponent<W>>,
    without: Vec<AnyComponent<W>>,
    /// In lower case. Each is a part of the name, or the handle.
    pub(super) words: Vec<String>,
}

impl<W: DataWorld> Filter<W> {
    pub(super) fn parse(query: &str) -> Result<Self, String> {
        let mut filter = Self { with: Vec::new(), without: Vec::new(), words: Vec::new() };
        for term in query.split_whitespace() {
            match term.split_at_checked(1) {
                Some(("+" | "-", "")) => {}
                Some(("+", name)) => filter.with.push(component(name)?),
                Some(("-", name)) => filter.without.push(component(name)?),
                _ => filter.words.push(term.to_lowercase()),
            }
        }
        Ok(filter)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.with.is_empty() && self.without.is_empty() && self.words.is_empty()
    }

    /// The live slots of a block that have the right components.
    pub(super) fn slots(&self, world: &W, block: usize) -> u64 {
        let with = self.with.iter().map(|component| component.slots(world, block));
        let without = self.without.iter().map(|component| !component.slots(world, block));
        with.chain(without).fold(inspect::live_slots(world, block), |all, slots| all & slots)
    }
}

/// Adds a term that asks for `component`.
pub(super) fn require<W: DataWorld>(query: &mut String, component: AnyComponent<W>) {
    *query = format!("{query} +{}", unspaced(component.name())).trim_start().to_owned();
}

/// The index and perhaps the generation that a word such as `7` or `7v1` stands for.
#[derive(Clone, Copy)]
pub(super) struct Handle(u32, Option<u32>);

impl Handle {
    pub(super) fn parse(word: &str) -> Option<Self> {
        Some(match word.split_once('v') {
            Some((index, generation)) => Self(index.parse().ok()?, Some(generation.parse().ok()?)),
            None => Self(word.parse().ok()?, None),
        })
    }

    pub(super) fn matches(self, entity: Entity) -> bool {
        self.0 == entity.index() && self.1.is_none_or(|wanted| wanted == entity.generation())
    }
}

/// Finds a component by its listed name, with or without the path, or by its name as data.
fn component<W: DataWorld>(name: &str) -> Result<AnyComponent<W>, String> {
    let all = AnyComponent::<W>::all;
    if let Some(exact) = all().find(|component| unspaced(component.name()) == name) {
        return Ok(exact);
    }
    let as_data = ComponentData::<W>::named(name).ok().map(ComponentData::index);
    let mut candidates = all().filter(|component| {
        let listed = unspaced(component.name());
        Some(component.index()) == as_data
            || listed.eq_ignore_ascii_case(name)
            || text::unqualified(&listed).eq_ignore_ascii_case(name)
    });
    match (candidates.next(), candidates.next()) {
        (Some(only), None) => Ok(only),
        (Some(a), Some(b)) => Err(format!("`{name}` could be `{}` or `{}`", a.name(), b.name())),
        (None, _) => Err(format!("no component is called `{name}`")),
    }
}

/// Spaces separate terms, so `Pair<A, B>` is written without them.
fn unspaced(name: &str) -> String {
    name.replace(' ', "")
}
