//! The command line, and the sockets.

use std::net::SocketAddr;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use arena::game::{Arena, Enemy, Kills};
use arena::online::{Guest, Host};
use arena::solo::Solo;
use arena::{ENEMIES, Result, ships};
use clap::Parser;
use ecs::World;
use ecs::time::FixedTime;
use ecs_net::udp::{ClientSocket, ServerAuthentication, ServerSocket};
use ecs_net::{ClientId, Notice};

/// A top-down shooter against a swarm.
#[derive(Parser)]
struct Flags {
    /// Play by a script, without a window. Alone, that prints a checksum last; with --join it is a bot
    #[arg(long)]
    headless: bool,
    /// Be a server without a window, at an address such as 127.0.0.1:7777
    #[arg(long, value_name = "ADDRESS", conflicts_with = "join")]
    serve: Option<SocketAddr>,
    /// Play on the server at this address
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["seed", "enemies"])]
    join: Option<SocketAddr>,
    /// How many bots the server starts
    #[arg(long, default_value_t = 0, requires = "serve", value_parser = clap::value_parser!(u8).range(..=16))]
    bots: u8,
    /// The seed of the dice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The size of the swarm
    #[arg(long, default_value_t = ENEMIES, value_parser = clap::value_parser!(u32).range(..=2_000_000))]
    enemies: u32,
    /// Without a window, stop after so many steps, of which a second has 60 [default: 600 alone, or never]
    #[arg(long)]
    steps: Option<u32>,
}

pub fn run() -> ExitCode {
    let flags = Flags::parse();
    let steps = flags.steps.unwrap_or(u32::MAX);
    let outcome = match (flags.serve, flags.join) {
        (Some(address), _) => serve(address, &flags, steps),
        (_, Some(address)) if flags.headless => bot(address, steps),
        _ if flags.headless => play_script(&flags),
        _ => open_window(&flags),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn report(arena: &Arena) {
    let enemies = arena.query_ref::<&Enemy>().count();
    println!("{enemies} enemies, {} kills", arena.resource::<Kills>().0);
}

fn play_script(flags: &Flags) -> Result<()> {
    let solo = Solo::scripted(flags.seed, flags.enemies, flags.steps.unwrap_or(600))?;
    report(&solo.arena);
    println!("checksum {:016x}", solo.checksum());
    Ok(())
}

/// Calls `tick` at the game's rate, with the step's number and the time since the last call.
fn in_real_time(steps: u32, mut tick: impl FnMut(u32, Duration) -> Result<()>) -> Result<()> {
    let (period, mut last) = (FixedTime::default().step(), Instant::now());
    let mut due = last;
    (0..steps).try_for_each(|step| {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        let elapsed = last.elapsed();
        last += elapsed;
        due = (due + period).max(last);
        tick(step, elapsed)
    })
}

fn serve(address: SocketAddr, flags: &Flags, steps: u32) -> Result<()> {
    let mut host = Host::new(flags.seed, flags.enemies)?;
    let mut socket = ServerSocket::bind(address, 32, ServerAuthentication::Unsecure)?;
    let address = socket.address();
    println!("serving at {address}");
    for _ in 0..flags.bots {
        thread::spawn(move || bot(address, u32::MAX));
    }
    in_real_time(steps, |_, elapsed| {
        socket.receive(&mut host.server, elapsed)?;
        for notice in host.tick()? {
            match notice {
                Notice::Joined(player) => println!("player {player} has joined"),
                Notice::Left(player, why) => println!("player {player} has left: {why}"),
                _ => {}
            }
        }
        socket.send(&mut host.server);
        Ok(())
    })?;
    report(&host.arena);
    Ok(())
}

fn connect(address: SocketAddr) -> Result<ClientSocket> {
    Ok(ClientSocket::connect_unsecure(address, ClientId(fastrand::u32(..).into()))?)
}

fn bot(address: SocketAddr, steps: u32) -> Result<()> {
    let (mut guest, mut socket, start) = (Guest::new()?, connect(address)?, fastrand::u32(..640));
    in_real_time(steps, |step, elapsed| {
        socket.receive(&mut guest.client, elapsed);
        guest.tick(ships::scripted(step.wrapping_add(start)))?;
        socket.send(&mut guest.client);
        Ok(())
    })?;
    let player = guest.client.id().ok_or("the server has not answered")?;
    println!("player {player} sees {} entities", guest.arena.len());
    Ok(())
}

#[cfg(feature = "window")]
fn open_window(flags: &Flags) -> Result<()> {
    use arena::window::{Session, Window};

    let session = match flags.join {
        None => Session::Solo(Box::new(Solo::new(flags.seed, flags.enemies)?)),
        Some(address) => {
            let mut socket = connect(address)?;
            let exchange = move |client: &mut _, elapsed| {
                socket.send(client);
                socket.receive(client, elapsed);
            };
            Session::Online(Box::new(Guest::new()?), Box::new(exchange))
        }
    };
    let viewport = egui::ViewportBuilder::default().with_inner_size([1280.0, 800.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native("Arena", options, Window::creator(session))
        .map_err(|error| error.to_string().into())
}

#[cfg(not(feature = "window"))]
fn open_window(_: &Flags) -> Result<()> {
    Err("this build has no window: add --headless, or the feature `window`".into())
}
