//! A checksum that reuses the hashes of blocks equals one that has none to reuse.

use ecs::prelude::*;
use ecs::save::{Format, Load, Save};

use crate::game::*;

fn advance(position: &mut Position) {
    position.0 += 1;
}

fn speed_up(body: BodyMut) {
    *body.speed += 1;
}

fn watch(_: Query<Entity, Changed<Health>>) {}

schedule! { struct Fused for Game { fuse { advance, speed_up }.parallel(threshold = 0) } }
schedule! { #[rollback] struct Watcher for Game { watch } }

fn fresh_checksum(game: &mut Game, watcher: &Watcher) -> u64 {
    let (mut snapshot, mut copy, mut its_watcher) = (Snapshot::new(), Game::new(), Watcher::new());
    game.snapshot(watcher, &mut snapshot).unwrap();
    copy.restore(&mut its_watcher, &snapshot).unwrap();
    copy.checksum(&its_watcher)
}

#[test]
fn no_way_of_writing_leaves_a_stale_hash() {
    let writes: &[fn(&mut Game, Entity)] = &[
        |game, e| game.get_mut::<Position>(e).unwrap().0 += 1,
        |game, e| game.query_one::<Mut<Health>>(e).unwrap().0 += 1,
        |game, e| game.insert(e, Position(9999)).unwrap(),
        |game, e| game.insert(e, Boost(0)).unwrap(),
        |game, e| _ = game.remove::<Body>(e),
        |game, e| game.despawn(e).unwrap(),
        |game, e| game.disable(e).unwrap(),
        |game, e| game.insert(order(game)[0], ChildOf(e)).unwrap(),
        |game, e| _ = game.clone_entity(e),
        |game, e| advance(game.query::<&mut Position>().get_disjoint_mut([e]).unwrap()[0]),
        |game, e| advance(game.query::<&mut Position>().split_mut(e).unwrap().0),
        |game, e| game.run(|mut view: ViewMut<Position>| advance(view.get_mut(e).unwrap())),
        |game, _| {
            game.run(|mut view: ViewMut<Position>| view.iter_mut().for_each(|v| advance(v.1)))
        },
        |game, _| game.run(|mut view: ViewMut<Position>| view.clear()),
        |game, _| game.query::<&mut Position>().for_each(advance),
        |game, _| game.query::<Option<&mut Position>>().for_each(|p| advance(p.unwrap())),
        |game, _| game.query::<&mut Position>().slices_mut().flatten().for_each(advance),
        |game, _| game.query::<&mut Position>().par().threshold(0).for_each(advance),
        |game, _| game.run(speed_up),
        |game, _| Fused::new().run_parallel(game),
        |game, _| _ = game.insert_where::<()>(Boost(1)),
        |game, _| _ = game.remove_where::<(Position, Health), ()>(),
        |game, _| _ = game.despawn_where::<With<Body>>(),
        |game, _| _ = crowd(game, 100),
        |game, _| game.clear(),
        |game, _| _ = future(game, 6),
        |game, e| _ = (game.despawn(e), game.pack()),
        |game, _| {
            let bytes = Save::of(&scattered(Game::new())).to_vec(Format::Postcard).unwrap();
            Load::bytes(&bytes).replace(game).unwrap();
        },
    ];
    for (number, write) in writes.iter().enumerate() {
        let (mut game, mut watcher, mut snapshot) = (Game::new(), Watcher::new(), Snapshot::new());
        let bundle = |n| (Position(n), Health(n), Body { mass: 0, speed: 0 });
        let entity = game.spawn_batch((0..300).map(bundle)).nth(130).unwrap();
        game.pack();
        steps(&mut game, 5);
        game.snapshot(&watcher, &mut snapshot).unwrap();
        let before = game.checksum(&watcher);

        write(&mut game, entity);
        assert_ne!(game.checksum(&watcher), before, "write {number}");
        for _ in 0..5 {
            assert_eq!(game.checksum(&watcher), fresh_checksum(&mut game, &watcher), "{number}");
            watcher.run(&mut game);
            game.pack_step();
        }
        game.restore(&mut watcher, &snapshot).unwrap();
        assert_eq!(game.checksum(&watcher), before, "write {number}");
    }
}
