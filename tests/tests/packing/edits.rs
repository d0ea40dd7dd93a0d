//! An edit by query leaves the world as a loop over its matches does.

use ecs::prelude::*;
use ecs::{QueryFilter, SystemParamIn};
use ecs_tests::shapes::Small;
use ecs_tests::{Hostile, Payload, rig};

use crate::game::*;

fn same_as_loop<F: QueryFilter + SystemParamIn<Game>>(
    by_query: impl Fn(&mut Game) -> usize,
    by_command: impl Fn(&mut Commands<Game>),
    one: impl Fn(&mut Commands<Game>, Entity),
) {
    for frames in [0, 7] {
        let mut games = [(); 3].map(|()| {
            let mut game = scattered(Game::new());
            game.spawn_batch((0..200).map(|n| (Position(n), Boost(n))));
            future(&mut game, frames);
            game
        });
        let starts = games.each_mut().map(Game::checkpoint);
        let matches: Vec<_> = games[0].query_filtered::<Entity, F>().iter().collect();
        assert!(!matches.is_empty());
        games[0].run(|mut c: Commands<Game>| matches.iter().for_each(|&e| one(&mut c, e)));
        assert_eq!(by_query(&mut games[1]), matches.len());
        games[2].run(|mut commands: Commands<Game>| by_command(&mut commands));

        let mut outcomes = games.iter_mut().zip(starts).map(|(game, start)| {
            let changed = game.query_filtered::<Entity, Changed<Health>>().since(start);
            let changed: Vec<_> = changed.iter().collect();
            (changed, contents(game), removals(game), game.checksum(&()), future(game, 5))
        });
        let expected = outcomes.next().unwrap();
        assert!(outcomes.all(|outcome| outcome == expected), "after {frames} frames");
    }
}

fn insert<F: QueryFilter + SystemParamIn<Game> + 'static>(bundle: impl Bundle<Game> + Clone) {
    same_as_loop::<F>(
        |game| game.insert_where::<F>(bundle.clone()),
        |commands| commands.insert_where::<F>(bundle.clone()),
        |commands, entity| commands.insert(entity, bundle.clone()),
    );
}

fn remove<B: Bundle<Game>, F: QueryFilter + SystemParamIn<Game> + 'static>() {
    let by_command = |commands: &mut Commands<Game>| commands.remove_where::<B, F>();
    same_as_loop::<F>(Game::remove_where::<B, F>, by_command, |c, e| c.remove::<B>(e));
}

fn despawn<F: QueryFilter + SystemParamIn<Game> + 'static>() {
    same_as_loop::<F>(Game::despawn_where::<F>, |c| c.despawn_where::<F>(), |c, e| c.despawn(e));
}

#[test]
fn inserting() {
    insert::<()>(Frozen);
    insert::<With<Boost>>((Health(1), Bag(vec![2]), Body { mass: 3, speed: 4 }));
    insert::<(Without<Health>, IncludeDisabled)>(Health(1));
    insert::<With<Boost>>((Lit, Team(1)));
    insert::<With<Body>>((Some(Boost(1)), None::<Frozen>));
    insert::<()>(());
}

#[test]
fn removing() {
    remove::<Boost, IncludeDisabled>();
    remove::<(Health, Bag, Body), Without<Boost>>();
    remove::<(Lit, Team, ChildOf, Health), ()>();
}

#[test]
fn despawning() {
    despawn::<(With<Boost>, Without<Lit>, Without<Team>, Without<ChildOf>)>();
    despawn::<(With<Health>, Without<Lit>, Without<Team>, Without<ChildOf>)>();
    despawn::<Without<ChildOf>>();
    despawn::<IncludeDisabled>();
}

#[test]
fn a_parent_without_wiring_of_its_own_takes_its_children_along() {
    let mut game = Game::new();
    let parent = game.spawn(Frozen);
    let child = game.spawn(ChildOf(parent));
    game.spawn(ChildOf(child));
    assert_eq!((game.despawn_where::<With<Frozen>>(), game.len()), (1, 0));
}

#[test]
fn a_link_that_would_close_a_cycle_is_left_out() {
    let mut game = Game::new();
    let entities = crowd(&mut game, 4);
    game.insert_where::<()>(ChildOf(entities[0]));
    assert!(game.related::<ChildOf>(entities[0]).eq(entities[1..].iter().copied()));
}

#[test]
fn a_parallel_loop_can_queue_them() {
    fn freeze(position: &Position, mut commands: ParCommands<Game>) {
        if position.0 == 150 {
            commands.insert_where::<()>((Frozen, Boost(0)));
            commands.remove_where::<Frozen, With<Health>>();
            commands.despawn_where::<With<Frozen>>();
        }
    }
    schedule! { struct Frame for Game { freeze.parallel(threshold = 0) } }

    let mut game = Game::new();
    crowd(&mut game, 300);
    let survivor = game.spawn(Health(0));
    Frame::new().run_parallel(&mut game);
    assert_eq!((order(&game), game.has::<Boost>(survivor)), (vec![survivor], true));
}

#[test]
fn a_panic_in_clone_or_drop_loses_no_value() {
    #[derive(Component, Clone)]
    #[component(track)]
    struct Dense(Hostile<Small>);
    #[derive(Component, Clone)]
    #[component(sparse)]
    struct Sparse(Hostile<Small>);
    world! { struct Mine { components: [Dense, Sparse] } }

    let edits: [fn(&mut Mine); 3] = [
        |mine| _ = mine.insert_where::<()>((Dense(Hostile::fresh()), Sparse(Hostile::fresh()))),
        |mine| _ = mine.remove_where::<(Dense, Sparse), ()>(),
        |mine| _ = mine.despawn_where::<()>(),
    ];
    for edit in edits {
        for point in 0.. {
            let mut mine = Mine::new();
            for n in 0..70 {
                let entity = mine.spawn(());
                let dense = (n > 64 && n % 2 == 0).then(|| Dense(Hostile::fresh()));
                let sparse = (n > 62 && n % 3 == 0).then(|| Sparse(Hostile::fresh()));
                assert!(mine.insert(entity, (dense, sparse)).is_ok());
            }
            let site = rig::blow_at(point, || edit(&mut mine));
            mine.pack();
            let dense = mine.query::<&Dense>().iter().inspect(|value| _ = value.0.number()).count();
            let sparse =
                mine.query::<&Sparse>().iter().inspect(|value| _ = value.0.number()).count();
            assert_eq!((rig::live(), order(&mine).len()), (dense + sparse, mine.len()));
            drop(mine);
            rig::assert_all_dropped();
            if site.is_none() {
                assert!(point > 3);
                break;
            }
        }
    }
}

#[test]
fn a_batch_ends_at_its_iterators_first_none() {
    let positions = [1, 2, -1, 3].into_iter().map_while(|n| u32::try_from(n).ok().map(Position));
    assert_eq!(Game::new().spawn_batch(positions).len(), 2);
}
