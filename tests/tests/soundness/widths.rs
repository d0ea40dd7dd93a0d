//! Worlds at both edges of each width of signature.

use ecs::Capacity;
use ecs::prelude::*;
use ecs_tests::shapes::Small;
use ecs_tests::{Hostile, rig};

#[derive(Component, Clone, Default)]
struct Bit<const INDEX: usize>(#[expect(dead_code, reason = "its drop counts")] Hostile<Small>);

/// Declares a world of `Bit<0>..=Bit<$last>`, and tests its signature. The rows hold eight each.
macro_rules! width {
    ($name:ident, $bits:ty, $last:literal, [$($row:literal)*] $($extra:literal)?) => {
        #[test]
        fn $name() {
            world! {
                struct Game {
                    components: [
                        $(
                            Bit<{ $row * 8 }>, Bit<{ $row * 8 + 1 }>,
                            Bit<{ $row * 8 + 2 }>, Bit<{ $row * 8 + 3 }>,
                            Bit<{ $row * 8 + 4 }>, Bit<{ $row * 8 + 5 }>,
                            Bit<{ $row * 8 + 6 }>, Bit<{ $row * 8 + 7 }>,
                        )*
                        $(Bit<$extra>)?
                    ],
                }
            }
            const FIRST: GameSignature = Game::signature_of::<Bit<0>>();
            const LAST: GameSignature = Game::signature_of::<Bit<$last>>();
            const ENDS: GameSignature = FIRST.union(LAST);

            assert_eq!((Game::COMPONENT_COUNT, Game::index_of::<Bit<$last>>()), ($last + 1, $last));
            assert_eq!(size_of::<GameSignature>(), size_of::<$bits>());
            let bits: $bits = LAST.bits();
            assert_eq!(bits, <$bits>::only($last));
            assert_eq!((ENDS.len(), ENDS - FIRST, ENDS & LAST), (2, LAST, LAST));

            // A fixed world has no slack in its table of signatures.
            let mut game = Game::with_fixed_capacity(Capacity::new(128));
            let both = game.spawn((Bit::<0>::default(), Bit::<$last>::default()));
            let first = game.spawn(Bit::<0>::default());
            assert_eq!(game.signature(both), Some(ENDS));
            assert_eq!(game.query_filtered::<Entity, With<Bit<$last>>>().single(), Ok(both));
            assert_eq!(game.query_filtered::<Entity, Without<Bit<$last>>>().single(), Ok(first));

            let twin = game.clone_entity(both).unwrap();
            assert_eq!((game.signature(twin), rig::live()), (Some(ENDS), 5));
            // A despawn finds the columns by the block's signature, so a lost bit leaks a value.
            game.despawn(both).unwrap();
            assert_eq!((game.query::<&Bit<$last>>().count(), rig::live()), (1, 3));
            game.run(|mut view: ViewMut<Bit<$last>>| view.insert(first, Bit::default()).is_ok());
            assert_eq!(game.signature(first), Some(ENDS));
            game.clear();
            rig::assert_all_dropped();
        }
    };
}

trait Only {
    /// The value with only this bit set.
    fn only(bit: usize) -> Self;
}

macro_rules! only {
    ($($integer:ty),*) => {$(
        impl Only for $integer {
            fn only(bit: usize) -> Self {
                1 << bit
            }
        }
    )*};
}

only!(u8, u16, u32, u64);

impl<const WORDS: usize> Only for [u64; WORDS] {
    fn only(bit: usize) -> Self {
        std::array::from_fn(|word| u64::from(word == bit / 64) << (bit % 64))
    }
}

width!(of_8_components_is_u8, u8, 7, [0]);
width!(of_9_components_is_u16, u16, 8, [0] 8);
width!(of_16_components_is_u16, u16, 15, [0 1]);
width!(of_17_components_is_u32, u32, 16, [0 1] 16);
width!(of_32_components_is_u32, u32, 31, [0 1 2 3]);
width!(of_33_components_is_u64, u64, 32, [0 1 2 3] 32);
width!(of_64_components_is_u64, u64, 63, [0 1 2 3 4 5 6 7]);
width!(of_65_components_is_two_words, [u64; 2], 64, [0 1 2 3 4 5 6 7] 64);
width!(of_128_components_is_two_words, [u64; 2], 127, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]);
width!(of_129_components_is_three_words, [u64; 3], 128, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] 128);

#[test]
fn of_no_components_is_u8() {
    world! { struct Empty {} }
    assert_eq!((Empty::COMPONENT_COUNT, EmptySignature::EMPTY.bits()), (0, 0_u8));
}
