//! User code that panics at each possible point: nothing is dropped twice or leaked, and the world
//! stays usable.

use std::collections::BTreeSet;

use ecs::prelude::*;
use ecs_tests::rig::{self, blow_at, burn};
use ecs_tests::{Payload, panic_message};

use crate::arenas::small::{Game, Hooked, P};
use crate::arenas::{Arena, aligned, bare, zero_sized};
use crate::entries::Cast;
use crate::kinds::{Dense, Kind, Needy, Whole};
use crate::matrix::for_each_case;

/// Panics at each point of each entry point in turn. Returns the kinds of code that did.
fn sites_survived<W: Arena>() -> Vec<&'static str> {
    let mut sites = BTreeSet::new();
    for_each_case::<W>(|case| {
        for point in 0.. {
            let (mut world, cast) = case.start();
            let site = blow_at(point, || case.run(&mut world, cast));
            // An index cannot be mended without the key's `Ord` and `Drop`.
            if !matches!(site, Some("Ord" | "Drop")) {
                world.assert_index();
            }
            case.finish(world);
            let Some(site) = site else {
                return assert_ne!(point, 0, "no user code ran");
            };
            sites.insert(site);
        }
    });
    sites.into_iter().collect()
}

const ALL_SITES: [&str; 12] = [
    "Clone",
    "Debug",
    "Default",
    "Deserialize",
    "Drop",
    "EntityFields",
    "Ord",
    "Rollback",
    "Serialize",
    "hook",
    "iterator",
    "system",
];

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn in_a_world_without_wiring() {
    let sites = ["Clone", "Debug", "Default", "Drop", "iterator", "system"];
    assert_eq!(sites_survived::<bare::Game>(), sites);
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn in_a_world_of_every_kind() {
    let sites: Vec<_> = ALL_SITES.into_iter().filter(|&site| site != "Rollback").collect();
    assert_eq!(sites_survived::<Game>(), sites);
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn in_a_rollback_world_of_over_aligned_values() {
    assert_eq!(sites_survived::<aligned::Game>(), ALL_SITES);
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn in_a_rollback_world_of_zero_sized_values() {
    assert_eq!(sites_survived::<zero_sized::Game>(), ALL_SITES);
}

#[test]
fn a_world_that_cannot_be_made_drops_the_resources_so_far() {
    world! { struct Broken { resources: [first: P, Dense<P> = Dense(first.clone()), Vec<P>, [P; 1]] } }
    for (point, site) in ["Clone", "Default"].into_iter().enumerate() {
        assert_eq!(blow_at(point, || drop(Broken::new(P::fresh()))), Some(site));
        rig::assert_all_dropped();
    }
}

#[test]
fn a_hook_that_panics_keeps_the_old_value_and_the_whole_entity() {
    let mut game = Game::new();
    let Cast { child, .. } = Cast::spawn(&mut game);
    let state = |game: &Game| (game.signature(child), game.get(child).map(Hooked::number));
    let before = state(&game);
    let edits: [fn(&mut Game, Entity); 3] = [
        |game, child| _ = game.insert(child, Hooked::new(child)),
        |game, child| _ = game.remove::<Hooked>(child),
        |game, child| _ = game.despawn(child),
    ];
    for edit in edits {
        assert_eq!(blow_at(0, || edit(&mut game, child)), Some("hook"));
        assert_eq!(state(&game), before);
    }
}

#[test]
fn a_hook_that_was_due_before_a_panic_never_runs() {
    let (mut game, it) = (Game::new(), Entity::PLACEHOLDER);
    let bundle = (Needy::<P>::new(it), Hooked::new(it));
    assert_eq!(blow_at(0, || _ = game.spawn(bundle)), Some("Default"));
    game.spawn(Hooked::new(it));
    assert_eq!(game.events::<P>().len(), 1, "each call of `on_insert` sends one");
}

#[test]
fn a_clone_that_panics_spawns_nothing() {
    let mut game = Game::new();
    let original = game.spawn(Dense(P::fresh()));
    assert_eq!(blow_at(0, || _ = game.clone_entity(original)), Some("Clone"));
    assert_eq!((game.len(), rig::live()), (1, 2));
}

#[test]
fn an_iterator_that_panics_keeps_the_entities_so_far() {
    for count in [0, 1, 63, 64, 65, 100] {
        let mut game = Game::new();
        let bundles = (0..).map(|n| if n < count { Game::plain() } else { panic!("next") });
        assert_eq!(panic_message(|| game.spawn_batch(bundles).len()), "next");
        assert_eq!((game.len(), game.query::<&Dense<P>>().count()), (count, count));
    }
}

#[test]
fn a_system_that_panics_loses_its_commands_and_their_ids() {
    let (mut game, mut promised) = (Game::new(), Entity::PLACEHOLDER);
    let before = rig::live();
    let system = |mut commands: Commands<Game>| {
        promised = commands.spawn(Game::plain());
        burn("system");
    };
    assert_eq!(blow_at(0, || game.run(system)), Some("system"));
    assert_eq!((game.len(), rig::live()), (0, before));
    assert_eq!(game.spawn(Game::plain()).index(), promised.index());
    assert!(!game.contains(promised));
}

#[test]
fn a_schedule_starts_afresh_after_a_panic() {
    fn spawn(mut commands: Commands<Game>) {
        commands.spawn(());
    }
    fn fail() {
        burn("system");
    }
    schedule! { struct Frame for Game { spawn, flush, spawn, fail, spawn } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    assert_eq!(blow_at(0, || frame.run(&mut game)), Some("system"));
    assert_eq!(game.len(), 1);
    frame.run(&mut game);
    assert_eq!(game.len(), 4);
}
