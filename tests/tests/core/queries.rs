//! Which entities a query matches, and the ways to visit them.

use ecs::{Error, QueryFilter, SystemParamIn, prelude::*};

#[derive(Component, Debug, PartialEq)]
struct Number(u32);
#[derive(Component, Debug, PartialEq)]
struct Half(u32);
#[derive(Component, Debug, PartialEq)]
#[component(sparse)]
struct Third(u32);
#[derive(Component)]
struct Fifth;

world! { struct Game { components: [Number, Half, Third, Fifth] } }

const COUNT: u32 = 200;

/// An entity for each number, in slot order, with a component for each of its divisors 2, 3, 5.
fn numbers() -> (Game, Vec<Entity>) {
    let mut game = Game::new();
    let entities: Vec<_> = game.spawn_batch((0..COUNT).map(Number)).collect();
    for (n, &entity) in (0..).zip(&entities) {
        let divisors = (
            (n % 2 == 0).then_some(Half(n / 2)),
            (n % 3 == 0).then_some(Third(n / 3)),
            (n % 5 == 0).then_some(Fifth),
        );
        game.insert(entity, divisors).unwrap();
    }
    (game, entities)
}

/// Checks that every way to use the query agrees with `passes`.
#[track_caller]
fn assert_filter<F: QueryFilter + SystemParamIn<Game>>(passes: fn(u32) -> bool) {
    let (mut game, entities) = numbers();
    let expected: Vec<_> = (0..COUNT).filter(|&n| passes(n)).collect();
    let mut query = game.query_filtered::<&mut Number, F>();
    assert_eq!((query.count(), query.is_empty()), (expected.len(), expected.is_empty()));

    let mut visits = [const { Vec::new() }; 3];
    query.for_each(|number| visits[0].push(number.0));
    for number in &mut query {
        visits[1].push(number.0);
    }
    // An iterator that is begun with `next` and finished by the tuned loop.
    let mut iter = query.iter();
    visits[2].extend(iter.next().map(|number| number.0));
    iter.for_each(|number| visits[2].push(number.0));
    assert_eq!(visits, [expected.clone(), expected.clone(), expected]);

    for (n, entity) in (0..).zip(entities) {
        let expected = passes(n).then_some(n);
        assert_eq!(query.get(entity).map(|number| number.0), expected);
        assert_eq!(query.get_mut(entity).map(|number| number.0), expected);
        assert_eq!(query.contains(entity), passes(n));
    }
}

#[test]
fn with_and_without_select_by_presence() {
    assert_filter::<()>(|_| true);
    assert_filter::<With<Half>>(|n| n % 2 == 0);
    assert_filter::<Without<Third>>(|n| n % 3 != 0);
    assert_filter::<(With<Third>, Without<Fifth>)>(|n| n % 3 == 0 && n % 5 != 0);
}

#[test]
fn or_passes_if_any_branch_does() {
    assert_filter::<Or<(With<Half>, Without<Third>)>>(|n| n % 2 == 0 || n % 3 != 0);
    assert_filter::<Or<((With<Half>, With<Third>), Or<(With<Fifth>,)>)>>(|n| {
        n % 6 == 0 || n % 5 == 0
    });
}

#[test]
fn all_data_terms_are_required_except_options() {
    let (mut game, entities) = numbers();
    let query = game.query::<(Entity, &Half, Option<&Third>, Option<(&Third, &Fifth)>)>();
    let found = query.iter().map(|(entity, half, third, both)| {
        (entity, half.0, third.map(|third| third.0), both.is_some())
    });
    let expected = (0..COUNT)
        .step_by(2)
        .map(|n| (entities[n as usize], n / 2, (n % 3 == 0).then_some(n / 3), n % 15 == 0));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
fn options_alone_match_every_live_entity() {
    let (mut game, entities) = numbers();
    game.despawn(entities[1]).unwrap();
    game.spawn(());
    let mut without = 0;
    game.query::<Option<&mut Half>>().for_each(|half| match half {
        Some(half) => half.0 = 1,
        None => without += 1,
    });
    assert_eq!(without, 100);
    assert_eq!(game.query::<&Half>().iter().map(|half| half.0).sum::<u32>(), 100);
}

#[test]
fn single_wants_exactly_one_match() {
    let mut game = Game::new();
    assert_eq!(game.query::<&Number>().single(), Err(Error::NoMatch));
    game.spawn(Number(1));
    game.query::<&mut Number>().single_mut().unwrap().0 = 2;
    assert_eq!(game.query::<&Number>().single(), Ok(&Number(2)));

    let in_the_same_block = game.spawn(Number(3));
    assert_eq!(game.query::<&Number>().single(), Err(Error::SeveralMatches));
    game.despawn(in_the_same_block).unwrap();
    game.spawn((Number(4), Fifth));
    assert_eq!(game.query::<&Number>().single(), Err(Error::SeveralMatches));
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn matches_are_found_beyond_long_empty_stretches() {
    let mut game = Game::new();
    let all: Vec<_> = game.spawn_batch((0..20_000).map(Number)).collect();
    let chosen = [0, 63, 64, 4095, 4096, 12_288, 19_999].map(|n| all[n]);
    chosen.iter().for_each(|&entity| game.insert(entity, Fifth).unwrap());
    assert!(game.query_filtered::<Entity, With<Fifth>>().iter().eq(chosen));
}

#[test]
fn several_distinct_entities_are_written_at_once() {
    let (mut game, entities) = numbers();
    let [odd, two, four] = [1, 2, 4].map(|n| entities[n]);
    let mut halves = game.query::<&mut Half>();
    let [a, b] = halves.get_disjoint_mut([two, four]).unwrap();
    std::mem::swap(a, b);
    assert_eq!(halves.get_disjoint_mut([two, four, two]), Err(Error::Aliased(two)));
    assert_eq!(halves.get_disjoint_mut([two, odd]), Err(Error::Mismatch(odd)));
    assert_eq!((game.get(two), game.get(four)), (Some(&Half(2)), Some(&Half(1))));
}

#[test]
fn one_entity_is_written_while_the_others_are_read() {
    let mut game = Game::new();
    let all: Vec<_> = game.spawn_batch((0..70).map(|_| Number(1))).collect();
    let mut query = game.query::<(Entity, &mut Number)>();
    query.for_each_split(|(entity, number), rest| {
        assert!(rest.get(entity).is_none());
        if let Some(previous) = entity.index().checked_sub(1) {
            number.0 += rest.get(all[previous as usize]).unwrap().1.0;
        }
    });
    assert!(query.iter().map(|(_, number)| number.0).eq(1..=70));

    let ((_, last), rest) = query.split_mut(all[69]).unwrap();
    last.0 = rest.iter().map(|(_, number)| number.0).sum();
    assert_eq!(game.get(all[69]), Some(&Number((1..70).sum())));
}

#[test]
fn read_only_loops_nest_even_on_a_writing_query() {
    let mut game = Game::new();
    game.spawn_batch((0..10).map(Number));
    let query = game.query::<&mut Number>();
    let mut ordered_pairs = 0;
    for a in &query {
        for b in &query {
            ordered_pairs += u32::from(a.0 < b.0);
        }
    }
    assert_eq!(ordered_pairs, 45);
}

#[test]
fn a_shared_world_has_several_queries_at_once() {
    let (game, _) = numbers();
    let (halves, fifths) =
        (game.query_ref::<&Half>(), game.query_filtered_ref::<Entity, With<Fifth>>());
    assert_eq!(fifths.iter().filter_map(|entity| halves.get(entity)).count(), 20);
}

#[test]
fn disjoint_queries_write_one_block_side_by_side() {
    fn swap(mut even: Query<&mut Number, With<Half>>, mut odd: Query<&mut Number, Without<Half>>) {
        for (even, odd) in even.iter_mut().zip(&mut odd) {
            std::mem::swap(even, odd);
        }
    }
    let (mut game, _) = numbers();
    game.run(swap);
    assert!(game.query::<&Number>().iter().map(|number| number.0).eq((0..COUNT).map(|n| n ^ 1)));
}
