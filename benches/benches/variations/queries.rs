//! Dense passes over components of several sizes, and with 1 to 8 terms.

use std::hint::black_box;

use ecs::prelude::*;
use ecs_bench_harness::{Table, figure, interleaved_medians, time_warm};
use seq_macro::seq;

use crate::ROUNDS;

const ENTITIES: usize = 10_000;

/// `FLOATS` numbers. `ID` only makes the types differ.
#[derive(Component, Clone, Copy, PartialEq)]
struct Lanes<const FLOATS: usize, const ID: usize>([f32; FLOATS]);

impl<const FLOATS: usize, const ID: usize> Lanes<FLOATS, ID> {
    fn numbered(number: usize) -> Self {
        Self([(number + ID) as f32; FLOATS])
    }
}

seq!(ID in 0..8 {
    world! {
        struct Game {
            components: [
                #(Lanes<3, ID>,)*
                Lanes<1, 0>, Lanes<1, 1>, Lanes<2, 0>, Lanes<2, 1>, Lanes<4, 0>, Lanes<4, 1>,
                Lanes<8, 0>, Lanes<8, 1>, Lanes<16, 0>, Lanes<16, 1>, Lanes<64, 0>, Lanes<64, 1>,
            ],
        }
    }
});

/// Times a pass that adds one, and every other term, to the first term.
macro_rules! row {
    ($floats:literal $(, $read:ident $id:literal)*) => {{
        type Written = Lanes<$floats, 0>;
        type Terms<'a> = (&'a mut Written, $(&'a Lanes<$floats, $id>,)*);

        // Separate parameters are known not to overlap, which hecs needs to vectorise this.
        #[inline]
        #[allow(clippy::too_many_arguments, reason = "one for each term")]
        fn add_lanes(written: &mut Written, $($read: &Lanes<$floats, $id>,)*) {
            for lane in 0..$floats {
                written.0[lane] += 1.0 $(+ $read.0[lane])*;
            }
        }

        #[inline]
        fn add((written, $($read,)*): Terms<'_>) {
            add_lanes(written, $($read,)*);
        }

        let bundles = || {
            (0..ENTITIES).map(|n| (Written::numbered(n), $(Lanes::<$floats, $id>::numbered(n),)*))
        };
        let (mut ours, mut theirs) = (Game::new(), hecs::World::new());
        let our_ids: Vec<_> = ours.spawn_batch(bundles()).collect();
        let their_ids: Vec<_> = theirs.spawn_batch(bundles()).collect();

        let mut passes: [&mut dyn FnMut(); 2] = [
            &mut || black_box(&mut ours).query::<Terms<'_>>().for_each(add),
            &mut || black_box(&mut theirs).query_mut::<Terms<'_>>().into_iter().for_each(add),
        ];
        let times = interleaved_medians(ROUNDS, &mut passes, |pass| time_warm(100, pass));

        for (our_id, their_id) in our_ids.into_iter().zip(their_ids) {
            let their_value = theirs.query_one_mut::<&Written>(their_id).ok();
            assert!(ours.get::<Written>(our_id) == their_value, "the libraries disagree");
        }
        [
            [0 $(, $id)*].len().to_string(),
            size_of::<Written>().to_string(),
            figure(times[0] / ENTITIES as f64),
            figure(times[1] / ENTITIES as f64),
            figure(times[1] / times[0]),
        ]
    }};
}

pub fn table() -> Table {
    let mut table = Table::new(["Terms", "Bytes in each", "ecs", "hecs", "Lead"]);
    table.row(row!(1, b 1));
    table.row(row!(2, b 1));
    table.row(row!(4, b 1));
    table.row(row!(8, b 1));
    table.row(row!(16, b 1));
    table.row(row!(64, b 1));

    table.row(row!(3));
    table.row(row!(3, b 1));
    table.row(row!(3, b 1, c 2));
    table.row(row!(3, b 1, c 2, d 3));
    table.row(row!(3, b 1, c 2, d 3, e 4));
    table.row(row!(3, b 1, c 2, d 3, e 4, f 5));
    table.row(row!(3, b 1, c 2, d 3, e 4, f 5, g 6));
    table.row(row!(3, b 1, c 2, d 3, e 4, f 5, g 6, h 7));
    table
}
