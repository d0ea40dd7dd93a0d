//! What is marked `#[rollback(skip)]` needs no traits, and stays as it is.

use ecs::prelude::*;
use ecs_tests::{Ledger, Token};

#[derive(Component, Rollback)]
struct Position(u32);

#[derive(Component)]
#[component(track)]
struct Sprite(Token);

#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
struct Layer(u8);

#[derive(Default)]
struct Volume(u8);

struct Sound;

#[derive(Default)]
struct Undo(Snapshot<Game>);

group! { struct Audio { components: [Layer], resources: [Volume] } }

world! {
    #[rollback]
    struct Game {
        components: [#[rollback(skip)] Sprite, #[cfg(false)] Missing, Position],
        resources: [#[rollback(skip)] Undo],
        events: [#[rollback(skip)] Sound],
        groups: [#[rollback(skip)] Audio],
    }
}

#[test]
fn skipped_state_is_neither_restored_nor_summed() {
    let (ledger, mut game, mut snapshot) = (Ledger::new(), Game::new(), Snapshot::new());
    let hero = game.spawn(Position(0));
    game.snapshot(&(), &mut snapshot).unwrap();
    let checksum = game.checksum(&());

    game.insert(hero, (Sprite(ledger.token(7)), Layer(1))).unwrap();
    game.resource_mut::<Volume>().0 = 11;
    game.send(Sound);
    assert_eq!(game.checksum(&()), checksum);

    game.restore(&mut (), &snapshot).unwrap();
    assert_eq!(game.get::<Sprite>(hero).unwrap().0.value, 7);
    assert!(game.lookup(&Layer(1)).eq([hero]));
    assert_eq!((game.resource::<Volume>().0, game.events::<Sound>().len()), (11, 1));
}

#[test]
fn a_skipped_component_goes_with_its_entity_and_does_not_return() {
    let (ledger, mut game, mut snapshot) = (Ledger::new(), Game::new(), Snapshot::new());
    let bundle = || (Position(0), Sprite(ledger.token(0)), Layer(1));
    let [survivor, victim] = [(); 2].map(|()| game.spawn(bundle()));
    game.snapshot(&(), &mut snapshot).unwrap();
    game.despawn(victim).unwrap();
    let newcomers: Vec<_> = game.spawn_batch((0..200).map(|_| bundle())).collect();
    assert_eq!(newcomers[0].index(), victim.index());

    game.restore(&mut (), &snapshot).unwrap();
    assert!(game.has::<Position>(victim));
    assert!(game.query_filtered::<Entity, With<Sprite>>().iter().eq([survivor]));
    assert!(game.lookup(&Layer(1)).eq([survivor]));
    assert_eq!(ledger.live(), 1);
    game.run(|mut lost: RemovedComponents<Sprite>| {
        assert!(lost.read().skip(1).eq(newcomers.iter().copied()))
    });
}

#[test]
fn a_system_can_undo_from_a_skipped_resource() {
    fn try_a_move(mut game: Exclusive<Game>) {
        let mut undo = std::mem::take(game.resource_mut::<Undo>());
        game.snapshot(&(), &mut undo.0).unwrap();
        game.run(|position: &mut Position| position.0 += 100);
        game.restore(&mut (), &undo.0).unwrap();
        *game.resource_mut() = undo;
    }
    fn walk(position: &mut Position) {
        position.0 += 1;
    }
    schedule! { struct Turn for Game { walk, try_a_move, walk } }

    let mut game = Game::new();
    let hero = game.spawn(Position(0));
    std::thread::scope(|scope| _ = scope.spawn(|| Turn::new().run(&mut game)));
    assert_eq!(game.get::<Position>(hero).unwrap().0, 2);
}
