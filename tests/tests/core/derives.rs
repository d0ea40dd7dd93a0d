//! Derived bundles, query data and system parameters, and lists of 16 and more.

use ecs::prelude::*;

#[derive(Component, Debug, PartialEq)]
struct Part<const N: usize>(usize);

macro_rules! parts {
    ($($n:literal)*) => {
        world! { struct Game { components: [$(Part<$n>),*], resources: [Vec<usize>], events: [u8] } }

        #[derive(Bundle)]
        struct Everything($(Part<$n>),*);

        fn everything() -> Everything {
            Everything($(Part::<$n>($n)),*)
        }

        #[derive(QueryData)]
        #[allow(dead_code, reason = "only fields around the 16th are read")]
        struct AllParts<'w>($(&'w mut Part<$n>),*);

        #[derive(SystemParam)]
        #[allow(dead_code, reason = "only the outer fields are read")]
        struct AllQueries<'w>($(Query<'w, &'w mut Part<$n>>),*);
    };
}

parts!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);

#[test]
fn derived_bundles_nest_and_have_optional_and_generic_fields() {
    #[derive(Bundle)]
    struct Pair<T>(Part<0>, T);
    #[derive(Bundle)]
    struct Nothing;
    #[derive(Bundle)]
    struct Monster {
        pair: Option<Pair<Part<1>>>,
        rest: (Part<2>, Nothing),
    }

    let mut game = Game::new();
    let monsters = [Some(Pair(Part(10), Part(11))), None]
        .map(|pair| Monster { pair, rest: (Part(12), Nothing) });
    let all: Vec<_> = game.spawn_batch(monsters).collect();
    let query = game.query::<(Option<&Part<0>>, Option<&Part<1>>, &Part<2>)>();
    assert_eq!(query.get(all[0]), Some((Some(&Part(10)), Some(&Part(11)), &Part(12))));
    assert_eq!(query.get(all[1]), Some((None, None, &Part(12))));
    assert_eq!(Game::signature_of::<Monster>(), Game::signature_of::<Part<2>>());
}

#[test]
fn derived_query_data_nests_and_may_be_generic() {
    #[derive(QueryData)]
    struct Sources<'w, T: Component> {
        main: &'w T,
        extra: Option<&'w Part<2>>,
    }
    #[derive(QueryData)]
    struct Sum<'w> {
        entity: Entity,
        total: &'w mut Part<0>,
        sources: Sources<'w, Part<1>>,
    }
    fn add(sum: Sum) {
        sum.total.0 = sum.sources.main.0 + sum.sources.extra.map_or(0, |extra| extra.0);
    }

    let mut game = Game::new();
    let short = game.spawn((Part::<0>(0), Part::<1>(1)));
    let long = game.spawn((Part::<0>(0), Part::<1>(1), Part::<2>(2)));
    game.spawn(Part::<0>(0));
    game.run(add);
    let mut query = game.query::<Sum>();
    assert_eq!(query.get_mut(long).map(|sum| sum.entity), Some(long));
    assert!(query.iter().map(|sum| (sum.entity, sum.total.0)).eq([(short, 1), (long, 3)]));
}

#[test]
fn derived_parameters_nest_keep_state_and_may_be_generic() {
    #[derive(SystemParam)]
    struct Census<'w, T: Component> {
        all: Query<'w, &'w T>,
        runs: Local<'w, usize>,
    }
    #[derive(SystemParam)]
    struct Clerk<'w> {
        census: Census<'w, Part<0>>,
        mail: EventReader<'w, u8>,
        log: ResMut<'w, Vec<usize>>,
        commands: Commands<'w, Game>,
    }
    fn record(mut clerk: Clerk) {
        *clerk.census.runs += 1;
        let row = [*clerk.census.runs, clerk.census.all.count(), clerk.mail.read().count()];
        clerk.log.extend(row);
        clerk.commands.spawn(Part::<0>(0));
    }
    schedule! { struct Frame for Game { record } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    game.send(0_u8);
    frame.run(&mut game);
    frame.run(&mut game);
    assert_eq!(*game.resource::<Vec<usize>>(), [1, 0, 1, 2, 1, 0]);
}

#[test]
fn derived_structs_may_have_more_than_16_fields() {
    let mut game = Game::new();
    let entity = game.spawn(everything());
    assert_eq!(game.signature(entity).unwrap().len(), 20);
    game.run(|all: AllParts| all.19.0 += all.15.0 + all.16.0);
    game.run(|mut all: AllQueries| all.0.single_mut().unwrap().0 = all.19.single().unwrap().0);
    assert_eq!(game.get::<Part<0>>(entity), Some(&Part(50)));
}

#[test]
fn tuples_and_parameter_lists_go_to_16_and_nest_beyond() {
    macro_rules! check {
        ($($name:ident $n:literal)*) => {
            #[expect(clippy::too_many_arguments, reason = "that is what is tested")]
            fn sum($($name: &Part<$n>,)* (last, mut log): (&Part<15>, ResMut<Vec<usize>>)) {
                log.push($($name.0 +)* last.0);
            }
            schedule! { struct Frame for Game { sum } }

            let mut game = Game::new();
            game.spawn(($(Part::<$n>($n),)* (Part::<15>(15), Part::<16>(16))));
            Frame::new().run(&mut game);
            assert_eq!(*game.resource::<Vec<usize>>(), [120]);

            let query = game.query::<($(&Part<$n>,)* (&Part<15>, &Part<16>))>();
            let ($($name,)* (_, last)) = query.single().unwrap();
            assert_eq!($($name.0 +)* last.0, 121);
        };
    }
    check!(a 0 b 1 c 2 d 3 e 4 f 5 g 6 h 7 i 8 j 9 k 10 l 11 m 12 n 13 o 14);
}
