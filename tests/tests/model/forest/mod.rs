//! Random edits of trees and links, among packing, rollback, saves and moves between worlds.

mod model;
mod world;

use std::collections::BTreeMap;
use std::iter;

use ecs::prelude::*;
use ecs::relation::Child;
use ecs::save::{Format, Load, Save};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use self::model::{Model, Node};
use self::world::{Duels, Forest, News, Owes, Shout, Total, Version, Watch, WatchAlone, Weight};
use crate::{CAPACITY, runner};

#[derive(Clone, Copy, Debug)]
enum Action {
    Spawn,
    Despawn,
    DespawnChildren,
    Weigh,
    Unweigh,
    Rehang,
    Place,
    Duel,
    Link,
    Unlink,
    Disable,
    Enable,
    Write,
    Watch,
    Shout,
    Clone,
    Copy,
    Move,
    Merge,
    Reload,
    Pack,
    Snapshot,
    Restore,
}

/// An action, two entities, a number, and whether to go through commands.
type Operation = (Action, usize, usize, u32, bool);

type Watchers = (Watch, WatchAlone);

#[derive(Default)]
struct Trial {
    world: Forest,
    watchers: Watchers,
    model: Model,
    saved: Option<(Snapshot<Forest, Watchers>, Model, u64)>,
}

/// Calls a method that worlds and commands both have.
macro_rules! either {
    ($world:ident, $is_queued:ident, $($call:tt)+) => {
        match $is_queued {
            true => $world.run(|mut commands: Commands<Forest>| _ = commands.$($call)+),
            false => _ = $world.$($call)+,
        }
    };
}

impl Trial {
    fn apply(&mut self, (action, a, b, number, is_queued): Operation) {
        let Self { world, watchers, model, saved } = self;
        let pick = |n: usize| model.nodes.keys().nth(n % model.nodes.len().max(1)).copied();
        let node = |weight| (Weight(weight), Total(0), Version(0));
        let Some((a, b)) = pick(a).zip(pick(b)) else {
            model.nodes.insert(world.spawn(node(1)), Node { weight: Some(1), ..Node::default() });
            return;
        };
        let format = [Format::Json, Format::Ron, Format::Postcard][number as usize % 3];
        let (tree, before) = (model.tree(a), model.clone());
        match action {
            Action::Spawn => {
                let parent = (number % 4 != 0).then_some(a);
                let root = world.spawn((Child(node(number)), parent.map(ChildOf), node(number)));
                for (entity, parent) in iter::once((root, parent))
                    .chain(world.related::<ChildOf>(root).zip([Some(root)]))
                {
                    model.nodes.insert(entity, Node { weight: Some(number), ..Node::default() });
                    model.adopt(entity, parent, usize::MAX);
                }
            }
            Action::Despawn => {
                either!(world, is_queued, despawn(a));
                model.despawn(a);
            }
            Action::DespawnChildren => {
                either!(world, is_queued, despawn_children(a));
                before.nodes[&a].children.iter().for_each(|&child| model.despawn(child));
            }
            Action::Weigh => {
                either!(world, is_queued, insert(a, Weight(number)));
                model.node(a).weight = Some(number);
            }
            Action::Unweigh => {
                either!(world, is_queued, remove::<Weight>(a));
                model.node(a).weight = None;
            }
            // The hooks follow one entity's weight, so nothing below it may have any.
            Action::Rehang
                if !tree.contains(&b) && model.total(a) == model.nodes[&a].weight.unwrap_or(0) =>
            {
                match number % 2 {
                    0 => either!(world, is_queued, insert(a, (Weight(number), ChildOf(b)))),
                    _ => either!(world, is_queued, insert(a, (ChildOf(b), Weight(number)))),
                }
                model.node(a).weight = Some(number);
                if model.nodes[&a].parent != Some(b) {
                    model.adopt(a, Some(b), usize::MAX);
                }
            }
            Action::Place if let Some(parent) = model.nodes[&a].parent => {
                either!(world, is_queued, insert_at(a, ChildOf(parent), number as usize % 4));
                model.adopt(a, Some(parent), number as usize % 4);
            }
            Action::Duel => {
                either!(world, is_queued, insert(a, Duels(b)));
                model
                    .nodes
                    .values_mut()
                    .for_each(|node| _ = node.rival.take_if(|rival| *rival == b));
                model.node(a).rival = Some(b);
            }
            Action::Link => {
                either!(world, is_queued, link(a, b, Owes(number)));
                match model.debts.iter_mut().find(|debt| (debt.0, debt.1) == (a, b)) {
                    Some(debt) => debt.2 = number,
                    None => model.debts.push((a, b, number)),
                }
            }
            Action::Unlink if !model.debts.is_empty() => {
                let (source, target, _) = model.debts.remove(number as usize % model.debts.len());
                either!(world, is_queued, unlink::<Owes>(source, target));
            }
            Action::Disable => {
                either!(world, is_queued, disable_tree(a));
                tree.iter().for_each(|&entity| model.node(entity).is_disabled = true);
            }
            Action::Enable => {
                either!(world, is_queued, enable_tree(a));
                tree.iter().for_each(|&entity| model.node(entity).is_disabled = false);
            }
            Action::Write => {
                world.get_mut::<Version>(a).unwrap().0 += 1;
                model.node(a).is_seen = [false; 2];
            }
            Action::Watch => {
                if is_queued {
                    watchers.1.run(world)
                } else {
                    watchers.0.run(world)
                }
                let enabled = model.nodes.iter_mut().filter(|(_, node)| !node.is_disabled);
                let see = |node: &mut Node| {
                    !std::mem::replace(&mut node.is_seen[usize::from(is_queued)], true)
                };
                let expected = Vec::from_iter(
                    enabled.filter_map(|(&entity, node)| see(node).then_some(entity)),
                );
                world.resource_mut::<News>().0.sort();
                assert_eq!(world.resource::<News>().0, expected);
            }
            Action::Shout => {
                let path =
                    Vec::from_iter(iter::successors(Some(a), |entity| model.nodes[entity].parent));
                assert_eq!(world.trigger_at(a, Shout(Vec::new())).unwrap().0, path);
            }
            Action::Clone if tree.len() < 20 => {
                let root = world.clone_tree(a).unwrap();
                let clones = iter::once(root).chain(world.descendants::<ChildOf>(root));
                model.graft(&before, a, &tree.into_iter().zip(clones).collect(), true);
            }
            Action::Copy | Action::Move if tree.len() < 20 => {
                let (mut other, mut theirs) = (Forest::new(), Model::default());
                let out = match action {
                    Action::Copy => other.copy_from(world, [a]).unwrap(),
                    _ => other.move_from(world, [a]).inspect(|_| model.despawn(a)).unwrap(),
                };
                theirs.graft(&before, a, &out, false);
                theirs.compare(&other);
                model.graft(
                    &theirs,
                    out[&a],
                    &world.move_from(&mut other, [out[&a]]).unwrap(),
                    false,
                );
                Model::default().compare(&other);
            }
            Action::Merge if tree.len() < 20 => {
                let bytes = Save::of(world).only(tree.clone()).to_vec(format).unwrap();
                let loaded = Load::bytes(&bytes).merge(world).unwrap();
                let new: BTreeMap<_, _> =
                    tree.into_iter().map(|old| (old, loaded.get(old).unwrap())).collect();
                model.graft(&before, a, &new, false);
            }
            Action::Reload => {
                Load::bytes(&Save::of(world).to_vec(format).unwrap()).replace(world).unwrap();
                model.nodes.values_mut().for_each(|node| node.is_seen = [false; 2]);
            }
            Action::Pack => world.pack(),
            Action::Snapshot => {
                let mut snapshot = saved.take().map(|saved| saved.0).unwrap_or_default();
                world.snapshot(watchers, &mut snapshot).unwrap();
                *saved = Some((snapshot, before, world.checksum(watchers)));
            }
            Action::Restore if let Some((snapshot, then, checksum)) = saved => {
                world.restore(watchers, snapshot).unwrap();
                assert_eq!(world.checksum(watchers), *checksum);
                model.clone_from(then);
            }
            _ => {}
        }
    }
}

#[test]
fn totals_that_reactions_keep_equal_those_counted_afresh() {
    use Action::*;

    let common = select(
        &[Spawn, Weigh, Unweigh, Rehang, Place, Duel, Link, Link, Disable, Enable, Write, Watch][..],
    );
    let rare = select(
        &[
            Despawn,
            DespawnChildren,
            Unlink,
            Shout,
            Clone,
            Copy,
            Move,
            Merge,
            Reload,
            Pack,
            Snapshot,
            Restore,
        ][..],
    );
    let operation = (
        prop_oneof![2 => common, 1 => rare],
        0..999_usize,
        0..999_usize,
        0..999_u32,
        any::<bool>(),
    );
    let (mut runner, length) = runner(4);
    let outcome = runner.run(&(any::<bool>(), vec(operation, length)), |(is_fixed, script)| {
        let world = if is_fixed && !cfg!(miri) {
            Forest::with_fixed_capacity(CAPACITY)
        } else {
            Forest::new()
        };
        let mut trial = Trial { world, ..Trial::default() };
        for operation in script {
            trial.apply(operation);
            trial.model.compare(&trial.world);
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
