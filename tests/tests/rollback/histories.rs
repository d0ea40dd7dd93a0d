//! However a world gets to a moment, it goes on from there as an uninterrupted one does.

use ecs::prelude::*;
use proptest::prelude::*;

use crate::arena::{Action, Play, actions};

/// Brings out the ids of future spawns, and what the systems have yet to see.
const EPILOGUE: [Action; 5] = [
    Action::Run,
    Action::Spawn { kind: 0, count: 70 },
    Action::Spawn { kind: 1, count: 3 },
    Action::Spawn { kind: 2, count: 3 },
    Action::Run,
];

fn assert_equals_replay(play: &Play, history: &[Action], is_fixed: bool) {
    let mut replay = Play::new(is_fixed);
    replay.act(history);
    assert_eq!(play.view(), replay.view());
    assert_eq!(play.checksum(), replay.checksum());
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn snapshot_diverge_restore_and_continue_equals_an_uninterrupted_run(
        (before, detour, after) in (actions(20), actions(20), actions(10)),
        is_fixed: bool,
    ) {
        let (mut play, mut snapshot) = (Play::new(is_fixed), Snapshot::new());
        play.act(&before);
        play.arena.snapshot(&play.frame, &mut snapshot).unwrap();
        play.act(&detour);
        play.arena.restore(&mut play.frame, &snapshot).unwrap();
        assert_equals_replay(&play, &before, is_fixed);

        play.act(&after);
        play.act(&EPILOGUE);
        assert_equals_replay(&play, &[&before[..], &after, &EPILOGUE].concat(), is_fixed);
    }

    #[test]
    fn worlds_trade_a_ring_of_snapshots_in_any_order(
        steps in prop::collection::vec((0..2_usize, actions(5), 0..3_usize, any::<bool>()), 1..24),
    ) {
        let mut plays = [(); 2].map(|()| (Play::new(false), Vec::new()));
        let mut ring = [(); 3].map(|()| (Snapshot::new(), Vec::new()));
        for (play, actions, slot, restores) in steps {
            let ((play, history), (snapshot, saved_history)) = (&mut plays[play], &mut ring[slot]);
            play.act(&actions);
            history.extend(actions);
            if restores && !snapshot.is_empty() {
                play.arena.restore(&mut play.frame, snapshot).unwrap();
                history.clone_from(saved_history);
                assert_equals_replay(play, history, false);
            } else {
                play.arena.snapshot(&play.frame, snapshot).unwrap();
                saved_history.clone_from(history);
            }
        }
        for (mut play, history) in plays {
            play.act(&EPILOGUE);
            assert_equals_replay(&play, &[&history[..], &EPILOGUE].concat(), false);
        }
    }

    #[test]
    fn worlds_that_look_different_have_different_checksums(
        (before, detour) in (actions(12), actions(3)),
    ) {
        let mut play = Play::new(false);
        play.act(&before);
        let (view, checksum) = (play.view(), play.checksum());
        play.act(&detour);
        prop_assert!(play.view() == view || play.checksum() != checksum);
    }
}
