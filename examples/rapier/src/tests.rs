use super::*;

/// It holds all of rapier's state, contacts included, which the checksum does not.
fn bytes(game: &Game) -> Vec<u8> {
    Save::of(game).to_vec(Format::Postcard).unwrap()
}

fn body_count(game: &Game) -> usize {
    game.resource::<Physics>().world.bodies.len()
}

/// A game in which crates are touching.
fn game_under_way() -> (Game, Frame) {
    let (mut game, mut frame) = (new_game(), Frame::new());
    play(&mut game, &mut frame, 100);
    let world = &game.resource::<Physics>().world;
    assert!(world.contact_pairs().filter(|pair| pair.has_any_active_contact()).count() > 1);
    (game, frame)
}

#[test]
fn hooks_keep_one_body_for_each_entity() {
    let (mut game, mut frame) = (new_game(), Frame::new());
    for _ in 0..200 {
        frame.run(&mut game);
        assert_eq!(body_count(&game), game.len());
    }
    let spawned = 1 + 200_usize.div_ceil(15);
    assert!((2..spawned).contains(&game.len()), "some crates fall off, and some stay");
    game.clear();
    assert_eq!(body_count(&game), 0);
    assert_eq!(game.resource::<Physics>().world.colliders.len(), 0);
}

#[test]
fn a_rollback_in_any_frame_goes_on_bit_for_bit() {
    let (mut steady, mut steady_frame) = game_under_way();
    let (mut game, mut frame) = game_under_way();
    let mut snapshot = Snapshot::new();
    for _ in 0..100 {
        game.snapshot(&frame, &mut snapshot).unwrap();
        // A wrong guess, which the restore must undo.
        game.spawn(Body { start: Vector::Y, half_size: Vector::ONE, is_fixed: false });
        play(&mut game, &mut frame, 2);
        game.restore(&mut frame, &snapshot).unwrap();

        assert_eq!(play(&mut game, &mut frame, 1), play(&mut steady, &mut steady_frame, 1));
        assert!(bytes(&game) == bytes(&steady));
    }
}

#[test]
fn a_save_in_any_format_goes_on_bit_for_bit() {
    for format in [Format::Postcard, Format::Json, Format::Ron] {
        let (mut game, mut frame) = game_under_way();
        let save = Save::of(&game).verify(true).to_vec(format).unwrap();

        // Its own ledge has to go, body and all.
        let mut later = new_game();
        Load::bytes(&save).replace(&mut later).unwrap();
        assert_eq!(body_count(&later), body_count(&game));

        assert_eq!(play(&mut later, &mut Frame::new(), 100), play(&mut game, &mut frame, 100));
        assert!(bytes(&later) == bytes(&game), "{format:?}");
    }
}
