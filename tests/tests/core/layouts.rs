//! Components of unusual size and alignment, in dense and in sparse storage.

use std::cell::Cell;
use std::fmt::Debug;

use ecs::{In, prelude::*};
use ecs_tests::heap_use;

/// A value that is made from a number.
trait Sample: Debug + PartialEq + 'static {
    fn new(n: u8) -> Self;
}

#[derive(Debug, PartialEq)]
#[repr(align(512))]
struct Aligned(Box<u8>);

#[derive(Debug, PartialEq)]
#[repr(align(512))]
struct AlignedNothing;

/// Zero-sized, and counts its instances.
#[derive(Debug, PartialEq)]
struct Counted;

thread_local!(static COUNTED: Cell<i32> = const { Cell::new(0) });

impl Sample for Aligned {
    fn new(n: u8) -> Self {
        Self(Box::new(n))
    }
}

impl Sample for AlignedNothing {
    fn new(_: u8) -> Self {
        Self
    }
}

impl Sample for Counted {
    fn new(_: u8) -> Self {
        COUNTED.set(COUNTED.get() + 1);
        Self
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        COUNTED.set(COUNTED.get() - 1);
    }
}

impl<const SIZE: usize> Sample for [u8; SIZE] {
    fn new(n: u8) -> Self {
        [n; SIZE]
    }
}

type Large = [u8; 20_001];

macro_rules! storage {
    ($module:ident, $wrapper:ident $(, $option:ident)*) => {
        #[derive(Component, Debug, PartialEq)]
        $(#[component($option)])*
        struct $wrapper<T>(T);

        impl<T: Sample> Sample for $wrapper<T> {
            fn new(n: u8) -> Self {
                Self(T::new(n))
            }
        }

        mod $module {
            use super::*;

            world! {
                struct Game {
                    components: [
                        $wrapper<Aligned>, $wrapper<AlignedNothing>, $wrapper<Counted>,
                        $wrapper<[u8; 1]>, $wrapper<Large>,
                    ],
                }
            }

            #[test]
            fn over_aligned() {
                round_trip::<_, $wrapper<Aligned>>(Game::new);
                round_trip::<_, $wrapper<AlignedNothing>>(Game::new);
            }

            #[test]
            fn zero_sized_with_a_destructor() {
                let before = COUNTED.get();
                round_trip::<_, $wrapper<Counted>>(Game::new);
                assert_eq!(COUNTED.get(), before);
            }

            #[test]
            fn one_byte() {
                round_trip::<_, $wrapper<[u8; 1]>>(Game::new);
            }

            #[test]
            #[cfg_attr(miri, ignore = "too slow")]
            fn large() {
                round_trip::<_, $wrapper<Large>>(Game::new);
            }
        }
    };
}

storage!(dense, Dense);
storage!(sparse, Sparse, sparse);
storage!(tracked, Tracked, track);

/// Sends values in by every route, and checks their contents, addresses and memory.
fn round_trip<W: World, T: Sample + In<W> + Bundle<W>>(new: fn() -> W) {
    let usage = heap_use(|| {
        let mut world = new();
        let mut all: Vec<_> = world.spawn_batch((0..100).map(T::new)).collect();
        all.push(world.spawn(T::new(100)));
        all.push(world.spawn(EntityBuilder::new().with(T::new(101))));
        world.run(|mut commands: Commands<W>| all.push(commands.spawn(T::new(102))));

        assert_eq!(world.remove::<T>(all[3]), Some(T::new(3)));
        world.insert(all[4], T::new(4)).unwrap();
        world.insert(all[3], T::new(3)).unwrap();
        *world.get_mut::<T>(all[5]).unwrap() = T::new(5);
        world.despawn(all[6]).unwrap();

        let query = world.query::<(Entity, &T)>();
        assert_eq!(query.count(), 102);
        query.iter().for_each(|(entity, value)| {
            let n = all.iter().position(|&spawned| spawned == entity).unwrap();
            assert!(std::hint::black_box(&raw const *value).is_aligned());
            assert_eq!(*value, T::new(n as u8));
        });
    });
    assert_eq!(usage.net_bytes, 0, "the world frees all that it allocated");
}

/// The heap that it takes to give a component to every `step`th of 64,000 entities.
fn bytes_to_insert<W: World, B: Bundle<W>>(mut world: W, step: usize, make: fn() -> B) -> isize {
    let all: Vec<_> = world.spawn_batch((0..64_000).map(|_| ())).collect();
    let insert = |&entity| world.insert(entity, make()).unwrap();
    heap_use(|| all.iter().step_by(step).for_each(insert)).net_bytes
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_tag_takes_no_memory_for_values() {
    world! { struct Game { components: [Dense<()>] } }
    // One bit for each slot, and the slack of a growing table.
    let bytes = bytes_to_insert(Game::new(), 1, || Dense(()));
    assert!(bytes * 8 < 64_000 * 6 / 5, "{bytes}");
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn sparse_storage_saves_memory_for_a_rare_large_component() {
    world! { struct Game { components: [Dense<[u8; 1024]>, Sparse<[u8; 1024]>] } }
    let dense = bytes_to_insert(Game::new(), 640, || Dense([0_u8; 1024]));
    let sparse = bytes_to_insert(Game::new(), 640, || Sparse([0_u8; 1024]));
    assert!(sparse * 10 < dense, "{sparse} and {dense} bytes");
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn columns_that_go_out_of_use_are_freed() {
    #[derive(Component)]
    struct Wave<const N: usize>(#[expect(dead_code, reason = "only its size matters")] [u64; 8]);

    world! { struct Game { components: [Wave<0>, Wave<1>, Wave<2>, Wave<3>, Wave<4>, Wave<5>] } }

    fn wave<const N: usize>(game: &mut Game)
    where
        Wave<N>: In<Game>,
    {
        game.spawn_batch((0..1000).map(|_| Wave::<N>([0; 8])));
        game.clear();
    }

    let mut game = Game::new();
    for wave in [wave::<0>, wave::<1>, wave::<2>, wave::<3>, wave::<4>, wave::<5>] {
        wave(&mut game);
    }
    let holds_memory: Vec<_> = game.column_stats().map(|column| column.bytes > 0).collect();
    assert_eq!(holds_memory, [false, false, false, false, false, true]);
    assert_eq!(heap_use(|| wave::<5>(&mut game)).allocations, 0);
}
