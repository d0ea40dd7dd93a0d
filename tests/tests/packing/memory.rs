//! Memory follows the population, and a fixed world needs no more.

use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use ecs_tests::heap_use;

use crate::game::*;

#[test]
fn a_fixed_world_packs_without_allocating() {
    let mut packed = scattered(fixed(2000));
    packed.pack();
    let mut loaded = fixed(2000);
    Load::bytes(&Save::of(&packed).to_vec(Format::Postcard).unwrap()).replace(&mut loaded).unwrap();
    for mut game in [scattered(fixed(2000)), loaded] {
        for frame in 0..20 {
            play(&mut game, frame);
            let used = heap_use(|| {
                game.insert_where::<With<Boost>>(Frozen);
                if frame % 9 == 8 {
                    game.pack()
                } else {
                    game.pack_step()
                }
                game.remove_where::<Frozen, With<Health>>();
                game.remove_where::<ChildOf, With<Frozen>>();
                game.shrink_to_fit();
            });
            assert_eq!(used, Default::default(), "frame {frame}");
        }
    }
}

#[test]
fn a_million_dead_leave_a_few_bytes_each() {
    const COUNT: usize = 1_000_000;
    let mut game = Game::new();
    let bundle = (Position(0), Boost(0), Body { mass: 0, speed: 0 });
    let mut last = None;
    let used = heap_use(|| {
        last = game.spawn_batch(std::iter::repeat_n(bundle.clone(), COUNT)).last();
        game.despawn_where::<()>();
        game.shrink_to_fit();
    });
    assert!(used.net_bytes < 6 * COUNT as isize, "{used:?}");
    assert!(game.spawn_batch(vec![bundle; 100]).all(|entity| Some(entity) != last));
    assert_eq!((game.contains(last.unwrap()), game.len()), (false, 100));
}

#[test]
fn rare_kinds_share_blocks() {
    #[derive(Component)]
    struct Trait<const BIT: u32>(#[expect(dead_code, reason = "it takes room")] [f32; 8]);

    macro_rules! traits {
        ($($bit:literal)*) => {
            world! { struct Zoo { components: [$(Trait<$bit>),*] } }

            fn parts(mask: u32) -> EntityBuilder<Zoo> {
                EntityBuilder::new()$(.with((mask >> $bit & 1 != 0).then_some(Trait::<$bit>([0.0; 8]))))*
            }
        };
    }
    traits!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

    let (mut whole, mut piecemeal) = (Zoo::new(), Zoo::new());
    for mask in (0..5000).map(|n| roll(0, n)) {
        whole.spawn(parts(mask));
        let entity = piecemeal.spawn(());
        assert!(piecemeal.insert(entity, parts(mask)).is_ok());
    }
    let bytes = |zoo: &Zoo| zoo.column_stats().map(|column| column.bytes).sum::<usize>();
    assert!(bytes(&whole) < 5 * bytes(&piecemeal));
    whole.pack();
    assert!(bytes(&whole) <= bytes(&piecemeal));
}
