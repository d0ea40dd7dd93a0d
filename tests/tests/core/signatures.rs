//! The width of a signature, and its operations.

use ecs::prelude::*;

#[derive(Component)]
struct Bit<const INDEX: usize>;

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

            let mut game = Game::new();
            let both = game.spawn((Bit::<0>, Bit::<$last>));
            let first = game.spawn(Bit::<0>);
            assert_eq!(game.signature(both), Some(ENDS));
            assert_eq!(game.query_filtered::<Entity, With<Bit<$last>>>().single(), Ok(both));
            assert_eq!(game.query_filtered::<Entity, Without<Bit<$last>>>().single(), Ok(first));
            game.despawn(both).unwrap();
            assert_eq!(game.query::<&Bit<$last>>().count(), 0);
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

world! { struct Small { components: [Bit<0>, Bit<1>, Name] } }

const LEFT: SmallSignature = Small::signature_of::<(Bit<0>, Bit<1>)>();
const RIGHT: SmallSignature = Small::signature_of::<(Name, Bit<1>)>();

#[test]
fn set_operations_are_const() {
    assert_eq!(const { LEFT.union(RIGHT).bits() }, 0b111);
    assert_eq!(const { LEFT.intersection(RIGHT).bits() }, 0b010);
    assert_eq!(const { LEFT.difference(RIGHT).bits() }, 0b001);
    const {
        assert!(LEFT.intersects(RIGHT) && !LEFT.difference(RIGHT).intersects(RIGHT));
        assert!(!LEFT.contains(RIGHT) && LEFT.contains(LEFT.intersection(RIGHT)));
        assert!(RIGHT.has::<Name>() && !LEFT.has::<Name>());
        assert!(LEFT.difference(LEFT).is_empty() && LEFT.len() == 2);
    }
}

#[test]
fn debug_prints_names_in_index_order() {
    assert_eq!(format!("{RIGHT:?}"), "{Bit<1>, Name}");
    assert_eq!(format!("{:?}", SmallSignature::EMPTY), "{}");
}
