//! Packing around slots that are reserved or retired, and from within commands.

use std::num::NonZeroU32;

use ecs::__private::testing::set_generation;
use ecs::prelude::*;

use crate::game::*;

#[test]
fn a_command_packs_ahead_of_spawns_that_have_their_ids() {
    for pack in PACKERS {
        let (mut game, mut born) = (scattered(Game::new()), Vec::new());
        let before = contents(&game);
        game.run(|mut commands: Commands<Game>| {
            commands.queue(pack);
            born.extend((0..300).map(|n| commands.spawn(Position(n))));
            commands.queue(pack);
        });
        for (n, entity) in (0..).zip(born) {
            assert_eq!(game.remove::<Position>(entity), Some(Position(n)));
            game.despawn(entity).unwrap();
        }
        assert_eq!(contents(&game), before);
    }
}

#[test]
fn a_block_with_nothing_but_reserved_slots_takes_part() {
    #[derive(Component)]
    struct Egg;
    world! { struct Nest { components: [Egg] } }

    fn lay(mut commands: Commands<Nest>) {
        commands.spawn(Egg);
    }
    fn wait() {}
    schedule! { struct Frame for Nest { lay, wait, wait } }

    let (mut nest, mut frame) = (Nest::new(), Frame::new());
    let eggs: Vec<_> = nest.spawn_batch((0..128).map(|_| Egg)).collect();
    steps(&mut nest, 8);
    frame.step(&mut nest).unwrap();
    nest.despawn(eggs[5]).unwrap();
    steps(&mut nest, 8);
    assert_eq!(nest.len(), 127);
    while frame.step(&mut nest).unwrap().is_some() {}
    steps(&mut nest, 8);
    assert_eq!((nest.len(), nest.query::<&Egg>().slices().count()), (128, 2));
}

#[test]
fn retired_slots_are_never_filled() {
    for pack in PACKERS {
        let mut game = fixed(300);
        let mut retired = Vec::new();
        for (n, entity) in crowd(&mut game, 300).into_iter().enumerate() {
            let old = set_generation(&mut game, entity, NonZeroU32::MAX);
            if n < 64 || n % 4 == 0 {
                game.despawn(old).unwrap();
                retired.push(old);
            } else if n % 4 == 1 {
                let young = set_generation(&mut game, old, NonZeroU32::MIN);
                game.despawn(young).unwrap();
            }
        }
        let (before, old_order) = (contents(&game), order(&game));
        pack(&mut game);
        assert_eq!((contents(&game), old_order.len()), (before, game.len()));
        while let Ok(entity) = game.try_spawn(Frozen) {
            assert!(retired.iter().all(|old| old.index() != entity.index()));
        }
        assert_eq!(game.len(), 300 - retired.len());
    }
}

#[test]
fn a_hook_packs_in_the_middle_of_an_edit_by_query() {
    #[derive(Component)]
    struct Number(u32);
    #[derive(Component)]
    struct Odd;
    #[derive(Component, Clone)]
    #[component(hooks)]
    struct Tidy;
    impl Hooks for Tidy {
        type Param<'w> = Commands<'w, House>;

        fn on_insert(&self, _: Entity, commands: &mut Commands<House>) {
            commands.queue(House::pack);
            commands.spawn(());
            commands.queue(House::shrink_to_fit);
        }

        fn on_remove(&self, _: Entity, commands: &mut Commands<House>) {
            commands.queue(House::pack_step);
        }
    }
    world! { struct House { components: [Number, Odd, Tidy] } }

    let mut house = House::new();
    for n in 0..200 {
        let entity = house.spawn(Number(n));
        house.insert(entity, (n % 2 == 1).then_some(Odd)).unwrap();
    }
    assert_eq!(house.insert_where::<With<Odd>>(Tidy), 100);
    house.run(|n: &Number, tidy: Option<&Tidy>| assert_eq!(tidy.is_some(), n.0 % 2 == 1));
    assert_eq!(house.despawn_where::<With<Tidy>>(), 100);
    assert_eq!(house.query::<&Number>().iter().filter(|n| n.0 % 2 == 0).count(), 100);
    assert_eq!(house.len(), 200);
}
