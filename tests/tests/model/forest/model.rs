//! What a forest should be, with every total counted afresh.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use ecs::prelude::*;

use super::world::{Body, Census, Duels, Forest, Owes, Total, Version, Weight};

#[derive(Clone, Default)]
pub struct Node {
    pub weight: Option<u32>,
    pub parent: Option<Entity>,
    pub children: Vec<Entity>,
    pub rival: Option<Entity>,
    pub is_disabled: bool,
    /// Whether each of two watchers has seen its version.
    pub is_seen: [bool; 2],
}

#[derive(Clone, Default)]
pub struct Model {
    pub nodes: BTreeMap<Entity, Node>,
    /// In the order of linking.
    pub debts: Vec<(Entity, Entity, u32)>,
}

impl Model {
    pub fn node(&mut self, entity: Entity) -> &mut Node {
        self.nodes.get_mut(&entity).unwrap()
    }

    /// Depth first.
    pub fn tree(&self, root: Entity) -> Vec<Entity> {
        iter::once(root)
            .chain(self.nodes[&root].children.iter().flat_map(|&child| self.tree(child)))
            .collect()
    }

    pub fn total(&self, root: Entity) -> u32 {
        self.tree(root).iter().filter_map(|entity| self.nodes[entity].weight).sum()
    }

    pub fn adopt(&mut self, child: Entity, parent: Option<Entity>, position: usize) {
        if let Some(old) = std::mem::replace(&mut self.node(child).parent, parent) {
            self.node(old).children.retain(|&other| other != child);
        }
        if let Some(children) = parent.map(|parent| &mut self.node(parent).children) {
            children.insert(position.min(children.len()), child);
        }
    }

    pub fn despawn(&mut self, root: Entity) {
        let gone = BTreeSet::from_iter(self.tree(root));
        self.adopt(root, None, 0);
        self.nodes.retain(|entity, _| !gone.contains(entity));
        self.nodes
            .values_mut()
            .for_each(|node| _ = node.rival.take_if(|rival| gone.contains(rival)));
        self.debts.retain(|(source, target, _)| !gone.contains(source) && !gone.contains(target));
    }

    /// Adds the tree of `root` in `source`, under the `new` handles.
    pub fn graft(
        &mut self,
        source: &Self,
        root: Entity,
        new: &BTreeMap<Entity, Entity>,
        keeps_others: bool,
    ) {
        let inside = |entity| new.get(&entity).copied();
        for (old, &entity) in new {
            let Node { weight, parent, ref children, rival, is_disabled, .. } = source.nodes[old];
            let (parent, children) =
                (parent.and_then(inside), children.iter().map(|child| new[child]).collect());
            let node = Node {
                weight,
                parent,
                children,
                rival: rival.and_then(inside),
                is_disabled,
                ..Node::default()
            };
            assert!(self.nodes.insert(entity, node).is_none());
        }
        self.adopt(new[&root], source.nodes[&root].parent.filter(|_| keeps_others), usize::MAX);
        self.debts.extend(source.debts.iter().filter_map(|&(from, to, amount)| {
            Some((inside(from)?, inside(to).or(keeps_others.then_some(to))?, amount))
        }));
    }

    pub fn compare(&self, world: &Forest) {
        assert_eq!(world.len(), self.nodes.len());
        let debts = world.linked::<Owes>();
        for (&entity, node) in &self.nodes {
            assert_eq!(world.get::<Total>(entity).unwrap().0, self.total(entity), "{entity}");
            assert_eq!(world.get::<Weight>(entity).map(|weight| weight.0), node.weight);
            assert!(
                world.has::<Version>(entity) && world.has::<Body>(entity) == node.weight.is_some()
            );
            assert_eq!(world.get::<Duels>(entity).map(|duels| duels.0), node.rival);
            assert_eq!(world.is_disabled(entity), node.is_disabled);
            assert_eq!(world.ancestors::<ChildOf>(entity).next(), node.parent);
            assert_eq!(
                Vec::from_iter(world.descendants::<ChildOf>(entity)),
                self.tree(entity)[1..]
            );
            let owed =
                self.debts.iter().filter(|debt| debt.0 == entity).map(|debt| (debt.1, debt.2));
            assert!(debts.targets(entity).map(|(target, owes)| (target, owes.0)).eq(owed));
            assert!(
                debts.sources(entity).eq(self
                    .debts
                    .iter()
                    .filter(|debt| debt.1 == entity)
                    .map(|debt| debt.0))
            );
        }
        let duels = self.nodes.values().filter(|node| node.rival.is_some()).count();
        assert_eq!(*world.resource::<Census>(), Census(duels as isize, self.debts.len() as isize));
    }
}
