//! Serving the requests of ggrs with `snapshot`, `restore` and `checksum`.

use std::mem;
use std::net::SocketAddr;

use ecs::prelude::*;
use ggrs::{GgrsRequest, PredictRepeatLast};

use crate::Result;
use crate::game::{Buttons, Duel, Frame};

pub struct Config;

impl ggrs::Config for Config {
    type Input = Buttons;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot<Duel, Frame>;
    type Address = SocketAddr;
}

/// One player's copy of the game.
pub struct Peer {
    pub duel: Duel,
    pub frame: Frame,
    pub rollbacks: u64,
    /// The checksum of each part of the world in each frame, as last simulated.
    pub history: Vec<Vec<u64>>,
}

impl Peer {
    pub fn new() -> Self {
        Self { duel: Duel::with_ships(), frame: Frame::new(), rollbacks: 0, history: Vec::new() }
    }

    pub fn serve(&mut self, requests: Vec<GgrsRequest<Config>>) -> Result<()> {
        let Self { duel, frame, rollbacks, history } = self;
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame: number } => {
                    // The snapshot that the cell is about to lose lends its buffers.
                    let old = cell.data().map(|mut old| mem::take(old.as_mut_dangerous()));
                    let mut snapshot = old.unwrap_or_default();
                    duel.snapshot(frame, &mut snapshot)?;
                    cell.save(number, Some(snapshot), Some(duel.checksum(frame).into()));

                    history.truncate(number.try_into()?);
                    history.push(duel.checksums(frame).map(|(_, hash)| hash).collect());
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    duel.restore(frame, &*cell.data().ok_or("the frame was not saved")?)?;
                    *rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    frame.run_with(duel, &mut [inputs[0].0, inputs[1].0]);
                }
            }
        }
        Ok(())
    }

    /// Compares the first `frames` frames with the history of another peer.
    pub fn compare(&self, theirs: &[Vec<u64>], frames: usize) -> Result<()> {
        for number in 0..frames {
            let (Some(ours), Some(theirs)) = (self.history.get(number), theirs.get(number)) else {
                return Err(format!("frame {number} was not confirmed").into());
            };
            if ours != theirs {
                let parts = self.duel.checksums(&self.frame).enumerate();
                let culprits = parts.filter(|&(at, _)| ours.get(at) != theirs.get(at));
                let names: Vec<_> = culprits.map(|(_, (part, _))| part.to_string()).collect();
                return Err(format!("frame {number} differs in {}", names.join(" and ")).into());
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use ggrs::{GgrsError, SessionBuilder};

    use super::*;
    use crate::game::{Losses, PLAYERS, buttons};

    /// Each frame, ggrs rolls `distance` frames back, plays them again and compares the checksums.
    fn sync_test(distance: usize, frames: i32, nudge_at: Option<i32>) -> Result<Peer> {
        let builder = SessionBuilder::<Config>::new().with_check_distance(distance);
        let (mut session, mut peer) = (builder.start_synctest_session()?, Peer::new());
        for frame in 0..frames {
            for player in 0..PLAYERS {
                session.add_local_input(player, buttons(player, frame))?;
            }
            let mut requests = session.advance_frame()?;
            if nudge_at == Some(frame) {
                let save_and_advance = requests.split_off(requests.len() - 2);
                peer.serve(mem::replace(&mut requests, save_and_advance))?;
                peer.duel.nudge();
            }
            peer.serve(requests)?;
        }
        Ok(peer)
    }

    #[test]
    fn the_sync_test_passes_and_equals_a_game_without_rollbacks() -> Result<()> {
        let rolled = sync_test(7, 600, None)?;
        assert!(rolled.rollbacks > 500 && rolled.duel.resource::<Losses>().0 != [0; PLAYERS]);

        let mut plain = Peer::new();
        for frame in 0..600 {
            plain.frame.run_with(&mut plain.duel, &mut [0, 1].map(|player| buttons(player, frame)));
        }
        assert_eq!(rolled.duel.checksum(&rolled.frame), plain.duel.checksum(&plain.frame));
        Ok(())
    }

    #[test]
    fn the_sync_test_notices_a_change_that_is_not_played_again() {
        let error = sync_test(7, 40, Some(20)).err().expect("the checksums differ");
        assert!(matches!(error.downcast_ref(), Some(GgrsError::MismatchedChecksum { .. })));
    }

    #[test]
    fn a_difference_is_traced_to_its_frame_and_part() -> Result<()> {
        let peer = sync_test(2, 20, None)?;
        let mut theirs = peer.history.clone();
        theirs[12][1] ^= 1;
        let message = |theirs| peer.compare(theirs, 20).unwrap_err().to_string();
        assert_eq!(message(&theirs), "frame 12 differs in the component `Position`");
        assert_eq!(message(&theirs[..5]), "frame 5 was not confirmed");
        Ok(())
    }
}
