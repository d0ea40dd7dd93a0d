//! The links that one entity has in a many-to-many relation.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::{fmt, mem};

use super::entity_fields::EntityFields;
use crate::entity::Entity;
use crate::util::sequence::Sequence;

/// So many links are searched one by one.
const FEW: usize = 16;

/// The component that holds an entity's links of the type `T`, in the order they were made.
///
/// A world has it for each type under `links`. It comes with the first link and goes with the last,
/// and is tracked, so it works with `With`, `Changed` and observers.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::relation::Links;
///
/// struct Owes(u32);
///
/// world! { struct Game { links: [Owes] } }
///
/// let mut game = Game::new();
/// let [knight, smith, baker] = [(); 3].map(|()| game.spawn(()));
/// game.link(knight, smith, Owes(30))?;
/// game.link(knight, baker, Owes(2))?;
/// game.run(|debts: &Links<Owes>| assert_eq!(debts.iter().map(|(_, owes)| owes.0).sum::<u32>(), 32));
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Clone)]
pub struct Links<T> {
    links: Sequence<Link<T>>,
    /// Each target's key in `links`, once there are more than a few.
    #[expect(clippy::box_collection, reason = "most entities have none")]
    keys: Option<Box<BTreeMap<Entity, u64>>>,
}

#[derive(Clone)]
pub(crate) struct Link<T> {
    pub(crate) target: Entity,
    /// Where it stands among the links to its target. Later ones have higher numbers.
    pub(crate) order: u64,
    pub(crate) data: T,
}

impl<T> Links<T> {
    pub(crate) fn new() -> Self {
        Self { links: Sequence::default(), keys: None }
    }

    /// The number of links.
    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The data of the link to `target`, if there is one.
    pub fn get(&self, target: Entity) -> Option<&T> {
        self.find(target).map(|link| &link.data)
    }

    /// Each link's target and data.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Entity, &T)> + Clone {
        self.entries().map(|link| (link.target, &link.data))
    }

    #[inline]
    pub(crate) fn entries(&self) -> impl DoubleEndedIterator<Item = &Link<T>> + Clone {
        self.links.iter().map(|(_, link)| link)
    }

    /// Their targets must stay as they are.
    pub(crate) fn entries_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Link<T>> {
        self.links.values_mut()
    }

    #[inline]
    fn key(&self, target: Entity) -> Option<u64> {
        match &self.keys {
            Some(keys) => keys.get(&target).copied(),
            None => self.links.iter().find(|(_, link)| link.target == target).map(|(key, _)| key),
        }
    }

    fn find(&self, target: Entity) -> Option<&Link<T>> {
        self.links.get(self.key(target)?)
    }

    #[inline]
    pub(crate) fn find_mut(&mut self, target: Entity) -> Option<&mut Link<T>> {
        self.links.get_mut(self.key(target)?)
    }

    /// There must be no link to its target yet.
    #[inline]
    pub(crate) fn push(&mut self, link: Link<T>) {
        let (target, key) = (link.target, self.links.push(link));
        if let Some(keys) = &mut self.keys {
            keys.insert(target, key);
        } else if self.len() > FEW {
            let keys = self.links.iter().map(|(key, link)| (link.target, key));
            self.keys = Some(Box::new(keys.collect()));
        }
    }

    #[inline]
    pub(crate) fn remove(&mut self, target: Entity) -> Option<Link<T>> {
        let key = match &mut self.keys {
            Some(keys) => keys.remove(&target),
            None => self.key(target),
        };
        self.links.remove(key?)
    }

    /// Drops the links whose targets become `PLACEHOLDER`.
    pub(super) fn map_targets(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        for link in mem::replace(self, Self::new()).links.into_values() {
            let target = map(link.target);
            if target != Entity::PLACEHOLDER && self.key(target).is_none() {
                self.push(Link { target, ..link });
            }
        }
    }
}

/// [`Links`] whose type is not known.
pub(crate) trait AnyLinks {
    fn len(&self) -> usize;

    /// Shows each link's target and order.
    fn each(&self, visit: &mut dyn FnMut(Entity, u64));

    fn order(&self, target: Entity) -> Option<u64>;

    fn set_order(&mut self, target: Entity, order: u64);

    fn discard(&mut self, target: Entity);
}

impl<T> AnyLinks for Links<T> {
    fn len(&self) -> usize {
        self.len()
    }

    fn each(&self, visit: &mut dyn FnMut(Entity, u64)) {
        self.entries().for_each(|link| visit(link.target, link.order));
    }

    fn order(&self, target: Entity) -> Option<u64> {
        self.find(target).map(|link| link.order)
    }

    fn set_order(&mut self, target: Entity, order: u64) {
        if let Some(link) = self.find_mut(target) {
            link.order = order;
        }
    }

    fn discard(&mut self, target: Entity) {
        self.remove(target);
    }
}

impl<T: EntityFields> EntityFields for Links<T> {
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        for (target, data) in self.iter() {
            visit(target);
            data.visit_entities(visit);
        }
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.map_targets(map);
        self.entries_mut().for_each(|link| link.data.map_entities(map));
    }
}

impl<T: fmt::Debug> fmt::Debug for Links<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Links ")?;
        f.debug_map().entries(self.iter()).finish()
    }
}
