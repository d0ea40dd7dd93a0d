//! A restore undoes and redoes packing too.

use ecs::prelude::*;

use crate::game::*;

#[test]
fn any_frame_can_follow_any_other_in_any_world() {
    let (mut game, mut moments) = (scattered(Game::new()), Vec::new());
    // Before any packing, at the first step, amid the backlog, after a pack, and amid it again.
    for frames in [0, 1, 6, 15, 5] {
        future(&mut game, frames);
        let mut snapshot = Snapshot::new();
        game.snapshot(&(), &mut snapshot).unwrap();
        let state = (contents(&game), order(&game), game.checksum(&()));
        let expected = (state, future(&mut game, 6), game.checksum(&()));
        game.restore(&mut (), &snapshot).unwrap();
        moments.push((snapshot, expected));
    }
    let mut stranger = Game::new();
    crowd(&mut stranger, 1500);
    future(&mut stranger, 8);
    for mut game in [game, Game::new(), stranger] {
        for moment in [4, 0, 3, 1, 2, 2, 4, 3, 0] {
            let (snapshot, expected) = &moments[moment];
            game.restore(&mut (), snapshot).unwrap();
            let state = (contents(&game), order(&game), game.checksum(&()));
            assert!((state, future(&mut game, 6), game.checksum(&())) == *expected, "{moment}");
        }
    }
}

#[test]
fn skipped_components_stay_with_their_entities() {
    for pack in PACKERS {
        let mut game = scattered(Game::new());
        let [mut early, mut late] = [Snapshot::new(), Snapshot::new()];
        game.snapshot(&(), &mut early).unwrap();
        play(&mut game, 0);
        pack(&mut game);
        game.snapshot(&(), &mut late).unwrap();
        for snapshot in [&early, &late, &early] {
            let mut dressed = order(&game);
            dressed.iter().for_each(|&e| game.insert(e, Sprite(e.index())).unwrap());
            game.restore(&mut (), snapshot).unwrap();
            dressed.retain(|&entity| game.contains(entity));
            assert_eq!(game.query_filtered::<&Sprite, IncludeDisabled>().count(), dressed.len());
            assert!(dressed.iter().all(|&e| game.get(e) == Some(&Sprite(e.index()))));
        }
    }
}

#[test]
fn peers_agree_whatever_skipped_components_they_add() {
    let [mut ours, mut theirs] = [Game::new(), Game::new()].map(scattered);
    for frame in 0..24 {
        let chosen: Vec<_> = order(&ours).into_iter().step_by(3).collect();
        match frame % 6 {
            0 => chosen.iter().for_each(|&e| ours.insert(e, Sprite(0)).unwrap()),
            1 => chosen.iter().for_each(|&e| _ = ours.remove::<Sprite>(e)),
            2 => _ = ours.insert_where::<With<Boost>>(Sprite(0)),
            3 => _ = ours.remove_where::<Sprite, With<Health>>(),
            4 => ours.run(|mut view: ViewMut<Sprite>| {
                chosen.iter().for_each(|&e| _ = view.insert(e, Sprite(0)))
            }),
            _ => ours.insert(chosen[1], EntityBuilder::new().with(Sprite(0))).unwrap(),
        }
        let [ours, theirs] = [&mut ours, &mut theirs].map(|game| {
            play(game, frame);
            if frame == 12 {
                game.pack()
            } else {
                game.pack_step()
            }
            game.checksum(&())
        });
        assert_eq!(ours, theirs, "frame {frame}");
    }
}
