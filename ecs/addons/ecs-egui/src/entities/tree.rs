//! The rows of the entity list. Only those under an open entity or in view are ever built.

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;

use ecs::inspect::AnyComponent;
use ecs::{Entity, World};

use super::slots::Slots;

/// The children that opening an entity shows, and that each request for more adds.
const CHILDREN_AT_A_TIME: usize = 500;

/// The open entities, each with the number of children to show.
#[derive(Default)]
pub(super) struct Expanded(BTreeMap<Entity, usize>);

impl Expanded {
    pub(super) fn toggle(&mut self, entity: Entity) {
        if self.0.remove(&entity).is_none() {
            self.show_more(entity);
        }
    }

    pub(super) fn show_more(&mut self, entity: Entity) {
        *self.0.entry(entity).or_default() += CHILDREN_AT_A_TIME;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) entity: Entity,
    pub(super) depth: usize,
    pub(super) branching: Branching,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branching {
    Leaf,
    Closed,
    Open,
    /// The row stands for the entity's children that are not shown.
    More,
}

/// An open root.
struct Branch {
    /// The number of roots before it.
    rank: usize,
    /// Its own row, and those under it.
    rows: Vec<Row>,
}

pub(super) struct Tree<'w, W> {
    world: &'w W,
    relation: Option<AnyComponent<W>>,
    roots: Slots,
    /// By rank.
    branches: Vec<Branch>,
}

impl<'w, W: World> Tree<'w, W> {
    /// Without a relation, every entity is a leaf.
    pub(super) fn new(
        world: &'w W,
        mut entities: Slots,
        relation: Option<AnyComponent<W>>,
        expanded: &Expanded,
    ) -> Self {
        let Some(parent) = relation else {
            return Self { world, relation, roots: entities, branches: Vec::new() };
        };
        for (block, slots) in entities.0.iter_mut().enumerate() {
            *slots &= !parent.slots(world, block);
        }
        let mut tree = Self { world, relation, roots: entities, branches: Vec::new() };
        for &root in expanded.0.keys().filter(|&&root| world.contains(root)) {
            if let Some(rank) = tree.roots.rank(root) {
                let mut rows = Vec::new();
                tree.unfold(root, 0, expanded, &mut rows);
                tree.branches.push(Branch { rank, rows });
            }
        }
        tree
    }

    pub(super) fn len(&self) -> usize {
        self.roots.len() + self.branches.iter().map(|branch| branch.rows.len() - 1).sum::<usize>()
    }

    pub(super) fn rows(&self, range: Range<usize>) -> impl Iterator<Item = Row> {
        let (first_root, skipped) = self.locate(range.start);
        let roots = self.roots.starting_at(self.world, first_root).zip(first_root..);
        let rows = roots.flat_map(|(root, rank)| {
            let branch = self.branches.binary_search_by_key(&rank, |branch| branch.rank);
            let (own, under) = match branch.map(|position| &self.branches[position].rows) {
                Ok(rows) => (rows[0], &rows[1..]),
                Err(_) => (self.folded(root, 0), &[][..]),
            };
            iter::once(own).chain(under.iter().copied())
        });
        rows.skip(skipped).take(range.len())
    }

    /// The rank of the root that a row belongs to, and how far under it the row is.
    fn locate(&self, mut row: usize) -> (usize, usize) {
        for branch in &self.branches {
            match row.checked_sub(branch.rank) {
                None => break,
                Some(offset) if offset < branch.rows.len() => return (branch.rank, offset),
                Some(_) => row -= branch.rows.len() - 1,
            }
        }
        (row, 0)
    }

    fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.relation.into_iter().flat_map(move |relation| relation.related(self.world, entity))
    }

    fn folded(&self, entity: Entity, depth: usize) -> Row {
        let is_leaf = self.children(entity).next().is_none();
        Row { entity, depth, branching: if is_leaf { Branching::Leaf } else { Branching::Closed } }
    }

    /// It recurses only as deep as the user has clicked.
    fn unfold(&self, entity: Entity, depth: usize, expanded: &Expanded, rows: &mut Vec<Row>) {
        let row = self.folded(entity, depth);
        let Some(&shown) = expanded.0.get(&entity).filter(|_| row.branching != Branching::Leaf)
        else {
            return rows.push(row);
        };
        rows.push(Row { branching: Branching::Open, ..row });
        let mut children = self.children(entity);
        for child in children.by_ref().take(shown) {
            self.unfold(child, depth + 1, expanded, rows);
        }
        if children.next().is_some() {
            rows.push(Row { entity, depth: depth + 1, branching: Branching::More });
        }
    }
}
