//! A game between two processes over a bad UDP link, kept in step by ggrs.
//!
//! The host starts this program again as its guest. Through a pipe the guest says which port it
//! has and, after the game, which checksums it got.
#![forbid(unsafe_code)]

mod game;
mod link;
mod peer;

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use clap::Parser;
use ecs::prelude::*;
use ecs_examples::{count_up_to, exit_code};
use ggrs::{P2PSession, PlayerType, SessionBuilder, SessionState};

use game::{Losses, buttons};
use link::Link;
use peer::{Config, Peer};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Four times the usual pace, since nobody is watching.
const FRAME_TIME: Duration = Duration::from_millis(4);

/// Plays a game between two processes on 127.0.0.1. Succeeds only if both rolled back, and agree on
/// every frame.
#[derive(Parser)]
#[command(name = "rollback")]
struct Flags {
    /// How many frames to confirm
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = count_up_to(100_000))]
    frames: usize,
    /// The mean delay of a packet, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 15, value_parser = clap::value_parser!(u64).range(..=500))]
    delay: u64,
    /// The share of packets that are dropped
    #[arg(long, value_name = "PERCENT", default_value_t = 10, value_parser = clap::value_parser!(u8).range(..=100))]
    loss: u8,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = count_up_to(3600))]
    timeout: usize,
    /// Start the guest with its ships slightly out of place, to see a mismatch traced
    #[arg(long)]
    desync: bool,
    /// Be the guest of the host at this port
    #[arg(long, hide = true)]
    guest_of: Option<u16>,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    let outcome = flags.guest_of.map_or_else(|| host(&flags), |port| guest(&flags, port));
    exit_code(outcome.map_err(io::Error::other))
}

/// A process that does not outlive its handle.
struct Guest(Child);

impl Drop for Guest {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn host(flags: &Flags) -> Result<()> {
    let link = Link::bind(Duration::from_millis(flags.delay), flags.loss)?;
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1)).args(["--guest-of", &link.port()?.to_string()]);
    let mut guest = Guest(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
    let mut pipe = guest.0.stdout.take().ok_or("the guest has no output")?;
    let mut port = [0; 2];
    pipe.read_exact(&mut port)?;
    let report = thread::spawn(move || -> Result<(u64, Vec<Vec<u64>>)> {
        Ok(postcard::from_io((pipe, &mut [][..]))?.0)
    });

    let mut peer = Peer::new();
    let mut game = Match::start(flags, 0, link, u16::from_le_bytes(port))?;
    game.play(&mut peer, flags.frames)?;
    game.linger(|| report.is_finished())?;
    let report = report.join().map_err(|_| "reading the guest's report panicked")?;
    let (guest_rollbacks, history) =
        report.map_err(|e| format!("the guest gave no report: {e}"))?;

    println!("rollbacks   {} on the host, {guest_rollbacks} on the guest", peer.rollbacks);
    println!("ships lost  {:?}", peer.duel.resource::<Losses>().0);
    peer.compare(&history, flags.frames)?;
    println!("checksums   agree in all {} confirmed frames", flags.frames);
    if peer.rollbacks == 0 || guest_rollbacks == 0 {
        return Err("a peer never rolled back: play more frames, or with more delay".into());
    }
    Ok(())
}

fn guest(flags: &Flags, host_port: u16) -> Result<()> {
    let link = Link::bind(Duration::from_millis(flags.delay), flags.loss)?;
    let tell_host = |bytes: &[u8]| io::stdout().write_all(bytes).and(io::stdout().flush());
    tell_host(&link.port()?.to_le_bytes())?;
    let host_is_gone = thread::spawn(|| io::copy(&mut io::stdin(), &mut io::sink()));

    let mut peer = Peer::new();
    if flags.desync {
        peer.duel.nudge();
    }
    let mut game = Match::start(flags, 1, link, host_port)?;
    game.play(&mut peer, flags.frames)?;
    tell_host(&postcard::to_stdvec(&(peer.rollbacks, &peer.history))?)?;
    game.linger(|| host_is_gone.is_finished())
}

/// One player's side of a session.
struct Match {
    session: P2PSession<Config>,
    player: usize,
    deadline: Instant,
}

impl Match {
    fn start(flags: &Flags, player: usize, link: Link, other_port: u16) -> Result<Self> {
        let timeout = Duration::from_secs(flags.timeout as u64);
        let session = SessionBuilder::new()
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(link.connect(other_port)?), 1 - player)?
            // Frames without the other player's input must never count as confirmed.
            .with_disconnect_timeout(2 * timeout)
            .start_p2p_session(link)?;
        Ok(Self { session, player, deadline: Instant::now() + timeout })
    }

    /// Plays until the first `frames` frames have been simulated with both players' true inputs.
    fn play(&mut self, peer: &mut Peer, frames: usize) -> Result<()> {
        while self.session.current_state() != SessionState::Running {
            self.wait()?;
        }
        loop {
            let held = buttons(self.player, self.session.current_frame());
            self.session.add_local_input(self.player, held)?;
            peer.serve(self.session.advance_frame()?)?;
            if self.session.confirmed_frame() >= frames.try_into()? {
                return Ok(());
            }
            self.wait()?;
        }
    }

    /// Keeps resending inputs that the other player may still lack.
    fn linger(&mut self, is_over: impl Fn() -> bool) -> Result<()> {
        while !is_over() {
            self.wait()?;
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        if Instant::now() > self.deadline {
            let frame = self.session.current_frame();
            return Err(format!("player {} timed out at frame {frame}", self.player).into());
        }
        thread::sleep(FRAME_TIME);
        self.session.poll_remote_clients();
        Ok(())
    }
}
