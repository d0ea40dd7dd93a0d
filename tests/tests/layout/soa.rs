//! Components that are stored field by field.

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Ledger, Token};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(128))]
struct Wide(u16);

/// Has padding between and after its fields, one without size, and one aligned beyond a line.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
#[repr(C)]
struct Padded {
    byte: u8,
    long: u64,
    nothing: (),
    odd: [u8; 3],
    wide: Wide,
    flag: bool,
}

#[derive(Component, Clone)]
#[component(soa)]
struct Owner {
    first: Token,
    text: String,
    second: Option<Token>,
}

/// Needs all its fields together to be dropped.
#[derive(Component)]
#[component(soa)]
struct Receipt {
    amount: u32,
    paid: std::sync::mpsc::Sender<u32>,
}

impl Drop for Receipt {
    fn drop(&mut self) {
        self.paid.send(self.amount).unwrap();
    }
}

#[derive(Component, Debug, PartialEq)]
#[component(soa)]
struct Samples<T: Copy, const N: usize> {
    count: u8,
    values: [T; N],
}

#[derive(Component)]
#[component(soa, track)]
struct Point {
    x: u32,
    y: u32,
}

world! {
    struct Game { components: [Padded, Owner, Receipt, Samples<u8, 3>, Samples<f64, 2>, Point] }
}

fn padded(n: u8) -> Padded {
    let (long, wide) = (u64::MAX - u64::from(n), Wide(u16::from(n) * 3));
    Padded { byte: n, long, nothing: (), odd: [n, !n, 7], wide, flag: n.is_multiple_of(3) }
}

fn owner(ledger: &Ledger, n: u32) -> Owner {
    Owner { first: ledger.token(n), text: n.to_string(), second: Some(ledger.token(n)) }
}

#[test]
fn each_field_has_an_aligned_array_of_its_own() {
    let mut game = Game::new();
    game.spawn_batch((0..64).map(padded));
    let all: Vec<PaddedRef> = game.query::<PaddedRef>().into_iter().collect();
    fn assert_adjacent<T>(field: &T, next: &T) {
        let (field, next) = (std::ptr::from_ref(field), std::ptr::from_ref(next));
        assert!(field.is_aligned() && field.wrapping_add(1) == next);
    }
    for (one, next) in all.iter().zip(&all[1..]) {
        assert_adjacent(one.byte, next.byte);
        assert_adjacent(one.long, next.long);
        assert_adjacent(one.nothing, next.nothing);
        assert_adjacent(one.odd, next.odd);
        assert_adjacent(one.wide, next.wide);
        assert_adjacent(one.flag, next.flag);
    }
}

#[test]
fn a_value_comes_back_whole_however_it_went_in() {
    let mut game = Game::new();
    let mut entities: Vec<_> = game.spawn_batch((0..200).map(padded)).collect();
    entities.push(game.spawn(padded(200)));
    entities.push(game.spawn(EntityBuilder::new().with(padded(201))));
    entities.push(game.spawn(padded(0)));
    game.insert(entities[202], padded(202)).unwrap();
    game.run(|mut commands: Commands<Game>| entities.push(commands.spawn(padded(203))));
    entities.push(game.spawn(()));
    game.run(|mut view: ViewMut<Padded>| {
        assert_eq!(view.insert(entities[204], padded(9)).unwrap(), None);
        assert_eq!(view.insert(entities[204], padded(204)).unwrap(), Some(padded(9)));
    });
    for (n, entity) in (0..).zip(entities) {
        assert_eq!(game.remove::<Padded>(entity), Some(padded(n)));
    }
}

#[test]
fn writing_one_field_leaves_the_others() {
    let mut game = Game::new();
    let entities: Vec<_> = game.spawn_batch((0..150).map(padded)).collect();
    game.run(|value: PaddedMut| value.odd[2] = *value.byte);
    game.query::<PaddedMut>().for_each(|value| *value.long = 0);
    for value in &mut game.query::<PaddedMut>() {
        *value.flag = true;
    }
    for (n, entity) in (0..).zip(entities) {
        let expected = Padded { odd: [n, !n, n], long: 0, flag: true, ..padded(n) };
        assert_eq!(game.remove::<Padded>(entity), Some(expected));
    }
}

#[test]
fn the_terms_combine_like_any_others() {
    #[derive(QueryData)]
    struct Both<'w> {
        point: PointMut<'w>,
        padded: Option<PaddedRef<'w>>,
    }

    let mut game = Game::new();
    let with = game.spawn((Point { x: 0, y: 1 }, padded(5)));
    let without = game.spawn(Point { x: 9, y: 2 });
    game.run(|both: Both| *both.point.x = both.padded.map_or(0, |padded| (*padded.byte).into()));

    let mut points = game.query::<PointMut>();
    let [a, b] = points.get_disjoint_mut([with, without]).unwrap();
    std::mem::swap(a.y, b.y);
    assert!(points.iter().map(|point: PointRef| (*point.x, *point.y)).eq([(5, 2), (0, 1)]));
    assert!(game.query_filtered::<Entity, Without<Padded>>().iter().eq([without]));
}

#[test]
fn each_instance_of_a_generic_has_its_own_layout() {
    let mut game = Game::new();
    let pair = |n: u8| {
        (Samples { count: n, values: [n; 3] }, Samples { count: n, values: [f64::from(n), 0.5] })
    };
    let entities: Vec<_> = game.spawn_batch((0..70).map(pair)).collect();
    game.run(|bytes: SamplesRef<u8, 3>, floats: SamplesMut<f64, 2>| {
        floats.values[1] = f64::from(bytes.values[2] + bytes.count);
    });
    assert_eq!(game.remove(entities[69]), Some(Samples { count: 69, values: [69.0, 138.0] }));
    assert_eq!(game.remove(entities[69]), Some(pair(69).0));
}

#[test]
fn fields_are_dropped_once_however_they_go() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    let entities: Vec<_> = game.spawn_batch((0..100).map(|n| owner(&ledger, n))).collect();
    assert_eq!(ledger.live(), 200);

    game.despawn(entities[0]).unwrap();
    assert_eq!(ledger.live(), 198);
    game.insert(entities[1], owner(&ledger, 1000)).unwrap();
    game.insert(entities[2], EntityBuilder::new().with(owner(&ledger, 2000))).unwrap();
    assert_eq!(ledger.live(), 198);
    *game.query_one::<OwnerMut>(entities[3]).unwrap().second = None;
    assert_eq!(ledger.live(), 197);
    let removed = game.remove::<Owner>(entities[1]).unwrap();
    assert_eq!((removed.first.value, removed.text.as_str(), ledger.live()), (1000, "1000", 197));
    drop(removed);

    game.run(|mut view: ViewMut<Owner>| view.clear());
    assert_eq!(ledger.live(), 0);
    game.spawn_batch((0..70).map(|n| owner(&ledger, n)));
    game.clear();
    assert_eq!(ledger.live(), 0);
    game.spawn_batch((0..70).map(|n| owner(&ledger, n)));
    drop(game);
    assert_eq!(ledger.live(), 0);
}

#[test]
fn the_drop_of_the_struct_sees_its_fields_as_last_written() {
    let (mut game, (paid, payments)) = (Game::new(), std::sync::mpsc::channel());
    let [first, _] = [1, 2].map(|amount| game.spawn(Receipt { amount, paid: paid.clone() }));
    game.run(|receipt: ReceiptMut| *receipt.amount *= 10);
    game.despawn(first).unwrap();
    assert!(payments.try_iter().eq([10]));
    drop(game);
    assert!(payments.try_iter().eq([20]));
}

#[test]
fn only_a_copy_type_is_cloned_or_printed() {
    let mut game = Game::new();
    let plain = game.spawn(padded(4));
    let twin = game.clone_entity(plain).unwrap();
    assert!(format!("{:?}", game.debug(twin)).contains(&format!("{:?}", padded(4))));
    assert_eq!(game.remove::<Padded>(twin), Some(padded(4)));

    let owning = game.spawn(owner(&Ledger::new(), 0));
    assert_eq!(game.clone_entity(owning), Err(Error::NotClone { component: "Owner" }));
}

#[test]
fn a_visit_to_write_counts_as_a_change() {
    let mut game = Game::new();
    let entities: Vec<_> = game.spawn_batch((0..130).map(|x| Point { x, y: 0 })).collect();
    let start = game.checkpoint();
    let changed = |game: &Game| -> Vec<Entity> {
        game.query_filtered_ref::<Entity, Changed<Point>>().since(start).iter().collect()
    };

    assert_eq!(game.query::<PointMut>().iter().map(|point| point.y).sum::<u32>(), 0);
    assert_eq!(changed(&game), []);
    *game.query_one::<PointMut>(entities[70]).unwrap().y = 1;
    assert_eq!(changed(&game), [entities[70]]);
    game.run(|point: PointMut| *point.y = u32::MAX);
    assert_eq!(changed(&game), entities);
    assert!(game.query_filtered::<(), Added<Point>>().since(start).is_empty());
}
