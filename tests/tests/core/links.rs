//! Many-to-many links, and relations that allow cycles or are one-to-one.

use ecs::relation::{Linked, LinkedMut, Links};
use ecs::{Error, prelude::*};

#[derive(Debug, PartialEq, Clone)]
struct Owes(u32);

#[derive(Component, Clone)]
#[component(relation, cycles)]
struct Aims(Entity);

#[derive(Component, Clone)]
#[component(relation, one_to_one)]
struct Rides(Entity);

group! { struct Bank { links: [Owes] } }
world! { struct Game { components: [Aims, Rides], groups: [Bank] } }

#[test]
fn links_keep_their_order_both_ways_through_removals() {
    let mut game = Game::new();
    let all: Vec<_> = game.spawn_batch([(); 100]).collect();
    let hub = game.spawn(());
    for (amount, &other) in (0..).zip(all.iter().rev()) {
        assert_eq!(game.link(hub, other, Owes(amount)).unwrap(), None);
        game.link(other, hub, Owes(amount)).unwrap();
    }
    assert_eq!(game.link(hub, all[99], Owes(7)).unwrap(), Some(Owes(0)));
    for &other in all.iter().filter(|other| other.index() % 3 != 0) {
        match other.index() % 3 {
            1 => game.despawn(other).unwrap(),
            _ => assert_eq!(game.unlink::<Owes>(hub, other), game.unlink(other, hub)),
        }
    }
    let left = || all.iter().copied().step_by(3).rev();
    game.run(|debts: Linked<Owes>| {
        assert!(
            debts.targets(hub).map(|(target, _)| target).eq(left())
                && debts.sources(hub).eq(left())
        );
        assert_eq!((debts.get(hub, all[99]), debts.get(hub, all[98])), (Some(&Owes(7)), None));
    });
    game.despawn(hub).unwrap();
    assert_eq!(game.query::<&Links<Owes>>().count(), 0);
    let heir = game.spawn(());
    assert_eq!([hub, heir].map(|it| game.linked::<Owes>().sources(it).count()), [0, 0]);
    assert_eq!(game.link(heir, hub, Owes(1)).unwrap_err().error, Error::NoSuchEntity(hub));
}

#[test]
fn a_write_to_a_link_is_a_change_and_a_clone_links_last() {
    let mut game = Game::new();
    let [a, b, bank] = [(); 3].map(|()| game.spawn(()));
    game.run(|mut commands: Commands<Game>| {
        [a, b].into_iter().for_each(|it| commands.link(it, bank, Owes(1)))
    });
    let before = game.checkpoint();
    game.run(|mut debts: LinkedMut<Owes>| debts.targets_mut(a).for_each(|(_, owes)| owes.0 += 1));
    assert!(game.query_filtered::<Entity, Changed<Links<Owes>>>().since(before).iter().eq([a]));
    let twin = game.clone_entity(a).unwrap();
    assert!(game.linked::<Owes>().sources(bank).eq([a, b, twin]));
    assert_eq!(game.unlink(twin, bank), Some(Owes(2)));
}

#[test]
fn walks_end_in_a_cycle() {
    let mut game = Game::new();
    let [a, b, c, tail] = [(); 4].map(|()| game.spawn(()));
    for (source, target) in [(a, b), (b, c), (c, a), (tail, a)] {
        game.insert(source, Aims(target)).unwrap();
    }
    assert!(game.ancestors::<Aims>(a).eq([b, c]) && game.ancestors::<Aims>(tail).eq([a, b, c]));
    assert!(
        game.descendants::<Aims>(a).eq([c, b, tail])
            && game.descendants::<Aims>(c).eq([b, a, tail])
    );
    game.insert(a, Aims(a)).unwrap();
    assert_eq!((game.ancestors::<Aims>(a).count(), game.descendants::<Aims>(a).count()), (0, 3));
    game.despawn(a).unwrap();
    assert!(game.query_filtered::<Entity, With<Aims>>().iter().eq([b]));
}

#[test]
fn a_one_to_one_link_takes_the_place_of_the_last() {
    let mut game = Game::new();
    let horse = game.spawn(());
    let [first, second] = [(); 2].map(|()| game.spawn(Rides(horse)));
    game.insert(second, Rides(horse)).unwrap();
    let twin = game.clone_entity(second).unwrap();
    assert_eq!([first, second, twin].map(|it| game.has::<Rides>(it)), [false, true, false]);
    assert!(game.related::<Rides>(horse).eq([second]));
}
