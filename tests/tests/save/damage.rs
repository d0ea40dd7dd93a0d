//! Damaged saves are refused, and the world stays as it was.

use ecs::prelude::*;
use ecs::save::{Format, Load, LoadErrorKind};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::game::*;
use crate::hostile::sealed;
use crate::{FORMATS, save};

#[test]
fn every_truncation_is_refused() {
    let mut game = village();
    for format in FORMATS {
        let bytes = save(&game, format);
        let needed =
            if format == Format::Postcard { bytes.len() } else { bytes.trim_ascii_end().len() };
        for length in 1..needed {
            let error = Load::bytes(&bytes[..length]).replace(&mut game).unwrap_err();
            assert_eq!(
                matches!(error.kind(), LoadErrorKind::Truncated),
                format == Format::Postcard
            );
        }
        assert_eq!(save(&game, format), bytes);
    }
}

#[test]
fn every_flipped_bit_of_a_binary_save_is_refused() {
    use LoadErrorKind::{Corrupted, NotASave, Truncated};

    let mut game = village();
    let bytes = save(&game, Format::Postcard);
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let error = Load::bytes(&damaged).replace(&mut game).unwrap_err();
        assert!(matches!(error.kind(), Corrupted | NotASave | Truncated), "bit {bit}: {error}");
    }
    let longer = [&bytes[..], &[0]].concat();
    assert!(matches!(Load::bytes(&longer).replace(&mut game).unwrap_err().kind(), Corrupted));
    assert_eq!(save(&game, Format::Postcard), bytes);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, ..ProptestConfig::default() })]

    /// The checksum is made to match, so that the edits reach the checks behind it.
    #[test]
    fn an_edited_save_is_refused_or_gives_a_working_world(
        format in prop::sample::select(&FORMATS[..]),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![0..4_u8, b'0'..b'7', any::<u8>()]), 1..3),
        is_merged: bool,
    ) {
        let mut game = village();
        let before = save(&game, format);
        let is_binary = format == Format::Postcard;
        let mut bytes = if is_binary { before[20..before.len() - 4].to_vec() } else { before.clone() };
        let places: Vec<usize> = (0..bytes.len()).filter(|&at| is_binary || bytes[at].is_ascii_digit()).collect();
        edits.iter().for_each(|(at, byte)| bytes[*at.get(&places)] = *byte);
        let bytes = if is_binary { sealed(2, &bytes) } else { bytes };

        let load = Load::bytes(&bytes).allow_known_uuids();
        if if is_merged { load.merge(&mut game) } else { load.replace(&mut game) }.is_err() {
            prop_assert_eq!(save(&game, format), before);
        } else {
            let len = game.len();
            game.spawn_batch((0..130).map(|health| (Health(health), Team(0))));
            prop_assert_eq!(everyone(&game).len(), len + 130);
            let mut again = Game::new();
            Load::bytes(&save(&game, format)).replace(&mut again).unwrap();
            prop_assert_eq!(describe(&again), describe(&game));
            game.clear();
            prop_assert_eq!(everyone(&game), []);
        }
    }
}
