//! Safe traits that break their promises. Results may be wrong, but memory stays sound.

use std::cell::Cell;

use ecs::data::EntityFields;
use ecs::prelude::*;
use ecs::rollback::Digest;
use ecs::save::{Format, Load, Save};
use ecs::template::{Loader, Spawner};
use ecs_tests::rig::{self, lying};
use ecs_tests::{Payload, shapes};
use serde::{Deserialize, Serialize};

use crate::arenas::{Arena, aligned, small};
use crate::kinds::Dense;
use crate::matrix::for_each_case;

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn comparisons_copies_hashes_and_handles_that_are_arbitrary() {
    for_each_case::<aligned::Game>(|case| {
        for seed in 0..4 {
            lying(seed, || {
                let (mut world, cast) = case.start();
                case.run(&mut world, cast);
                case.finish(world);
            });
        }
    });
}

#[test]
fn a_key_that_changes_under_its_index() {
    #[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
    #[component(index)]
    struct Key(Cell<u32>, small::P);
    world! { struct Game { components: [Key] } }

    let (mut game, key) = (Game::new(), |n| Key(Cell::new(n), Payload::new(0)));
    let all: Vec<_> = game.spawn_batch((0..100).map(key)).collect();
    game.run(|key: &Key| key.0.set(key.0.get() * 37 % 101));
    all.iter().step_by(2).for_each(|&entity| game.insert(entity, key(7)).unwrap());
    game.clear();
    let stale: Vec<_> = (0..100).flat_map(|n| game.lookup(&key(n))).collect();
    assert!(!stale.is_empty() && stale.iter().all(|&entity| game.get::<Key>(entity).is_none()));
    drop(game);
    rig::assert_all_dropped();
}

/// Claims to have `hint` items, and goes on after it has said that there are no more.
struct Boastful<F> {
    hint: usize,
    calls: usize,
    make: F,
}

impl<T, F: FnMut() -> T> Iterator for Boastful<F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.calls += 1;
        (self.calls != 70 && self.calls < 140).then(&mut self.make)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.hint, Some(self.hint))
    }
}

impl<T, F: FnMut() -> T> ExactSizeIterator for Boastful<F> {}

#[test]
fn an_iterator_with_a_false_length_and_a_false_end() {
    for hint in [0, 1, usize::MAX] {
        let mut game = small::Game::new();
        let before = rig::live();
        let make = || Dense(small::P::fresh());
        let spawned = game.spawn_batch(Boastful { hint, calls: 0, make }).count();
        assert!(spawned >= 69);
        assert_eq!((game.len(), rig::live() - before), (spawned, spawned));
        game.assert_sound();
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_false_length_does_not_exhaust_memory() {
    #[derive(Component)]
    struct Large(
        #[expect(dead_code, reason = "its size counts")] ecs_tests::Hostile<shapes::Large>,
    );
    world! { struct Game { components: [Large] } }

    let mut game = Game::new();
    game.spawn_batch(Boastful { hint: usize::MAX, calls: 137, make: || Large(Payload::fresh()) });
    assert_eq!(game.len(), 2);
    assert!(game.column_stats().all(|column| column.bytes < 1 << 30));
}

/// A relation whose copies point wherever its second field says.
#[derive(Component, Serialize, Deserialize)]
#[component(relation, cascade)]
struct Shifty(#[component(target)] Entity, Entity);

impl Rollback for Shifty {
    fn duplicate(&self) -> Self {
        Self(self.1, self.1)
    }

    fn digest(&self, _: &mut Digest<'_>) {}
}

impl EntityFields for Shifty {
    fn map_entities(&mut self, _: &mut dyn FnMut(Entity) -> Entity) {
        self.0 = self.1;
    }
}

impl Data for Shifty {
    const NAME: &'static str = "Shifty";
}

world! { #[rollback] struct Web { components: [Shifty, ChildOf] } }

/// Worlds with a chain of three, whose middle claims a dead or forged target, itself, or a cycle.
fn chains() -> impl Iterator<Item = (Web, [Entity; 3])> {
    (0..4).map(|lie| {
        let mut web = Web::new();
        let [root, middle, leaf, dead] = [(); 4].map(|()| web.spawn(()));
        web.despawn(dead).unwrap();
        web.insert(middle, Shifty(root, [dead, Entity::PLACEHOLDER, middle, leaf][lie])).unwrap();
        web.insert(leaf, Shifty(middle, middle)).unwrap();
        (web, [root, middle, leaf])
    })
}

fn assert_links_reach_only_the_living(web: &mut Web) {
    let everyone: Vec<_> = web.query::<Entity>().iter().collect();
    for &entity in &everyone {
        assert!(web.related::<Shifty>(entity).all(|source| web.has::<Shifty>(source)));
    }
    everyone.iter().for_each(|&entity| _ = web.despawn(entity));
    assert!(web.is_empty());
}

#[test]
fn a_restored_link_with_another_target() {
    for (mut web, [root, middle, _]) in chains() {
        let mut snapshot = Snapshot::new();
        web.snapshot(&(), &mut snapshot).unwrap();
        web.clear();
        web.restore(&mut (), &snapshot).unwrap();
        assert_ne!(web.get::<Shifty>(middle).unwrap().0, root);
        if let Ok(bytes) = Save::of(&web).to_vec(Format::Postcard) {
            let mut other = Web::new();
            _ = Load::bytes(&bytes).replace(&mut other);
            assert_links_reach_only_the_living(&mut other);
        }
        assert_links_reach_only_the_living(&mut web);
    }
}

#[test]
fn a_merged_link_that_does_not_move_with_its_target() {
    for (mut web, [_, middle, _]) in chains() {
        let bytes = Save::of(&web).to_vec(Format::Json).unwrap();
        let loaded = Load::bytes(&bytes).merge(&mut web).unwrap();
        assert!(!web.has::<Shifty>(loaded.get(middle).unwrap()));
        assert_links_reach_only_the_living(&mut web);
    }
}

#[test]
fn a_spawner_that_returns_another_entity() {
    struct Forger(Web);

    impl Spawner<Web> for Forger {
        fn spawn_builder(&mut self, builder: EntityBuilder<Web>) -> Entity {
            self.0.spawn(builder);
            Entity::PLACEHOLDER
        }
    }

    let text = r#"{"ref": "Parent", "children": [{}]}"#;
    let mut forger = Forger(Web::new());
    Loader::new().parse([("a.json", text)]).unwrap().spawn("Parent", &mut forger).unwrap();
    assert_eq!(forger.0.len(), 1, "the child follows its dead parent");
}

#[test]
fn a_bundle_that_takes_more_than_it_declares() {
    use ecs::__private::{Giver, Repack, Shaped};

    world! { struct Game { components: [ChildOf] } }

    impl Repack<Game> for EntityBuilder<Game> {
        fn find(_: &Giver<'_, Game>) -> Option<GameSignature> {
            Some(Game::signature_of::<ChildOf>())
        }

        fn take(entity: &mut Giver<'_, Game>) -> Option<Self> {
            <ChildOf as Repack<Game, <ChildOf as Shaped>::Shape>>::take(entity).map(|_| Self::new())
        }
    }

    let mut game = Game::new();
    let [parent, bystander] = [(); 2].map(|()| game.spawn(()));
    let child = game.spawn(ChildOf(parent));
    game.take::<EntityBuilder<Game>>(child);
    game.despawn(child).unwrap();
    // A link that outlived the child would make this free its slot a second time.
    game.despawn(parent).unwrap();
    assert!(game.len() == 1 && game.contains(bystander));
}
