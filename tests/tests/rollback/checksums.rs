//! A checksum is the same everywhere, and a mismatch leads to its cause.

use ecs::prelude::*;
use ecs::rollback::Part;

#[derive(Component, Rollback)]
#[component(track)]
struct Speed(f32);

#[derive(Rollback, Default)]
struct Score(isize);

#[derive(Rollback)]
struct Goal(String);

group! { #[rollback] struct Rules { resources: [Score] } }

world! {
    #[rollback]
    struct Game { components: [Speed, ChildOf, Name], events: [Goal], groups: [Rules] }
}

fn game() -> (Game, [Entity; 3]) {
    let mut game = Game::new();
    let root = game.spawn((Speed(f32::NAN), Name::new("größer")));
    let [first, second] = [0.0, 1.5].map(|speed| game.spawn((Speed(speed), ChildOf(root))));
    game.resource_mut::<Score>().0 = -3;
    game.send(Goal("a header from far away".into()));
    (game, [root, first, second])
}

fn culprits(change: impl FnOnce(&mut Game, [Entity; 3])) -> Vec<Part> {
    let ((ours, _), (mut theirs, entities)) = (game(), game());
    change(&mut theirs, entities);
    let parts = ours.checksums(&()).zip(theirs.checksums(&()));
    let culprits: Vec<_> = parts.filter(|(a, b)| a != b).map(|((part, _), _)| part).collect();
    assert_eq!(culprits.is_empty(), ours.checksum(&()) == theirs.checksum(&()));
    culprits
}

/// Peers on different platforms must agree, so every platform must give this number.
#[test]
fn the_checksum_of_a_known_world_is_fixed() {
    assert_eq!(game().0.checksum(&()), 7_293_377_709_030_097_410);
}

#[test]
fn a_mismatch_is_traced_to_its_part() {
    let (speed, links) = ([Part::Component("Speed")], [Part::Component("ChildOf")]);
    assert_eq!(culprits(|game, [_, e, _]| game.get_mut::<Speed>(e).unwrap().0 = -0.0), speed);
    assert_eq!(
        culprits(|game, _| game.resource_mut::<Score>().0 = 3),
        [Part::Resource("Rules::Score")]
    );
    assert_eq!(culprits(|game, _| game.send(Goal(String::new()))), [Part::Event("Goal")]);
    assert_eq!(culprits(|game, [e, ..]| game.disable(e).unwrap()), [Part::Entities]);

    let swap_values = |game: &mut Game, [_, a, b]: [Entity; 3]| {
        let mut speeds = game.query::<&mut Speed>();
        let [a, b] = speeds.get_disjoint_mut([a, b]).unwrap();
        std::mem::swap(a, b);
    };
    assert_eq!(culprits(swap_values), speed);

    fn put_back<T: ecs::In<Game>>(game: &mut Game, [_, entity, _]: [Entity; 3]) {
        let value = game.remove::<T>(entity).unwrap();
        assert!(game.insert(entity, value).is_ok());
    }
    assert_eq!(culprits(put_back::<Speed>), speed, "a removal is pending");
    assert_eq!(culprits(put_back::<ChildOf>), links, "the children are in another order");

    let use_an_id = |game: &mut Game, _| {
        let entity = game.spawn(());
        game.despawn(entity).unwrap();
    };
    assert_eq!(culprits(use_an_id), [Part::Entities]);
}

#[test]
fn the_bits_of_a_nan_do_not_count() {
    let other_nan = f32::from_bits(0xffc0_1234);
    assert_eq!(culprits(|game, [e, ..]| game.get_mut::<Speed>(e).unwrap().0 = other_nan), []);
}
