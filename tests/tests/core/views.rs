//! `ViewMut`: restructuring one column at once.

use ecs::{Error, prelude::*};
use ecs_tests::{Ledger, Token};

#[derive(Component)]
struct Number(u32);
#[derive(Component, Debug, PartialEq)]
struct Label(u32);
#[derive(Component)]
#[component(sparse)]
struct Item(Token);

world! { struct Game { components: [Number, Label, Item] } }

#[test]
fn edits_show_at_once_while_another_column_is_iterated() {
    let mut game = Game::new();
    let all: Vec<_> = game.spawn_batch((0..200).map(Number)).collect();
    game.run(|mut numbers: Query<(Entity, &mut Number)>, mut labels: ViewMut<Label>| {
        // One label is handed from each entity to the next, and every tenth keeps a copy.
        labels.insert(all[0], Label(0)).unwrap();
        for (entity, number) in &mut numbers {
            let Label(hops) = labels.remove(entity).unwrap();
            assert_eq!(hops, number.0);
            if let Some(&next) = all.get(hops as usize + 1) {
                labels.insert(next, Label(hops + 1)).unwrap();
            }
            if hops % 10 == 0 {
                labels.insert(entity, Label(hops)).unwrap();
            }
        }
        assert_eq!(labels.count(), 20);
    });
    assert!(game.query::<&Label>().iter().map(|label| label.0).eq((0..200).step_by(10)));
    assert_eq!(game.signature(all[190]), Some(Game::signature_of::<(Number, Label)>()));
}

#[test]
fn a_view_reads_writes_and_replaces_even_for_disabled_entities() {
    let mut game = Game::new();
    let [a, b] = [Label(1), Label(2)].map(|label| game.spawn(label));
    game.disable(b).unwrap();
    game.run(|mut labels: ViewMut<Label>| {
        assert_eq!(labels.insert(a, Label(3)).unwrap(), Some(Label(1)));
        labels.get_mut(b).unwrap().0 += 2;
        labels.iter_mut().for_each(|(_, label)| label.0 *= 10);
        assert!(labels.contains(b) && labels.get(b) == Some(&Label(40)));
        assert!(labels.iter().eq([(a, &Label(30)), (b, &Label(40))]));
    });
}

#[test]
fn a_view_refuses_entities_that_are_not_alive() {
    let mut game = Game::new();
    let stale = game.spawn(Label(1));
    game.despawn(stale).unwrap();
    let occupant = game.spawn(Label(2));
    game.run(|mut labels: ViewMut<Label>, mut commands: Commands<Game>| {
        for entity in [stale, commands.spawn(()), Entity::PLACEHOLDER] {
            let rejected = labels.insert(entity, Label(3)).unwrap_err();
            assert_eq!((rejected.error, rejected.value), (Error::NoSuchEntity(entity), Label(3)));
            assert_eq!(labels.remove(entity), None);
            assert_eq!(labels.get_mut(entity), None);
        }
    });
    assert_eq!(game.query::<(Entity, &Label)>().single(), Ok((occupant, &Label(2))));
}

#[test]
fn what_a_view_inserts_is_dropped_by_clear_or_despawn() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    let all: Vec<_> = game.spawn_batch((0..100).map(Number)).collect();
    game.run(|entity: Entity, number: &Number, mut items: ViewMut<Item>| {
        items.insert(entity, Item(ledger.token(number.0))).unwrap();
    });
    assert_eq!(game.get::<Item>(all[70]).unwrap().0.value, 70);
    game.despawn(all[70]).unwrap();
    assert_eq!(ledger.live(), 99);
    game.run(|mut items: ViewMut<Item>| items.clear());
    assert_eq!((ledger.live(), game.query::<&Item>().count(), game.len()), (0, 0, 99));
}
