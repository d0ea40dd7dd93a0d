//! A server and three client processes, over UDP on 127.0.0.1. It succeeds only if they agree.
//!
//! Rocks drift, come and go, and each client steers a ship. Then all stands still, and each client
//! prints its world, which the server compares with what that client may see.

use std::env;
use std::net::{Ipv4Addr, SocketAddr};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use ecs::prelude::*;
use ecs_net::udp::{ClientSocket, ServerAuthentication, ServerSocket};
use ecs_net::{
    Client, ClientId, Inputs, Networking, Notice, Owner, Replicated, Server, Zone, protocol,
};
use serde::{Deserialize, Serialize};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CLIENTS: u64 = 3;
const TICK: Duration = Duration::from_millis(16);
const PLAYING_TICKS: u32 = 180;
/// After the game is over, for the last packets to arrive.
const SETTLING_TICKS: u32 = 45;
/// Both sides give up after so many.
const MAX_TICKS: u32 = 3000;

#[derive(Component, Data, Serialize, Deserialize, Debug)]
struct Position(f32, f32);

/// Only the server has it.
#[derive(Component)]
struct Drift(f32, f32);

/// Only the ship's owner gets it.
#[derive(Component, Data, Serialize, Deserialize, Debug)]
struct Fuel(u32);

#[derive(Data, Serialize, Deserialize, Default)]
struct IsOver(bool);

#[derive(Data, Serialize, Deserialize)]
struct Stick(f32, f32);

protocol! {
    struct Net { components: [Name, Position, #[owner] Fuel], resources: [IsOver], input: Stick }
}

world! {
    struct Game {
        components: [Name, Position, Drift, Fuel],
        resources: [IsOver, Inputs<Stick>],
        groups: [Networking],
    }
}

/// The server runs it for all ships, and each client for its own.
fn steer((at, fuel, owner): (&mut Position, &mut Fuel, &Owner), inputs: Res<Inputs<Stick>>) {
    if let Some(stick) = inputs.get(owner.0).filter(|_| fuel.0 > 0) {
        (at.0, at.1, fuel.0) = (at.0 + stick.0, at.1 + stick.1, fuel.0 - 1);
    }
}

fn drift(at: &mut Position, drift: &Drift) {
    (at.0, at.1) = (at.0 + drift.0, at.1 + drift.1);
}

fn rock(number: u32) -> (Replicated, Name, Position, Drift, Zone) {
    let (name, (sin, cos)) = (Name::new(format!("rock {number}")), (number as f32).sin_cos());
    (Replicated, name, Position(0.0, 0.0), Drift(sin, cos), Zone(number % 2))
}

/// A line for each entity that a client sees, with what that client gets of it.
fn describe(game: &Game, client: ClientId, sees: impl Fn(Entity) -> bool) -> String {
    let mut lines = Vec::new();
    for (entity, name, at) in game.query_ref::<(Entity, &Name, &Position)>().iter() {
        let fuel = game.get::<Fuel>(entity).filter(|_| game.get(entity) == Some(&Owner(client)));
        lines.extend(sees(entity).then(|| format!("{name} {at:?} {fuel:?}\n")));
    }
    lines.sort();
    lines.concat()
}

fn serve() -> Result<()> {
    let address = (Ipv4Addr::LOCALHOST, 0).into();
    let mut socket = ServerSocket::bind(address, CLIENTS as usize, ServerAuthentication::Unsecure)?;
    let mut children = Vec::new();
    for id in 1..=CLIENTS {
        let mut command = Command::new(env::current_exe()?);
        command.args([socket.address().to_string(), id.to_string()]).stdout(Stdio::piped());
        children.push((ClientId(id), command.spawn()?));
    }

    let mut game = Game::new();
    let mut rocks = Vec::from_iter(game.spawn_batch((0..400).map(rock)));
    let (mut server, mut played, mut left) = (Server::<_, Net>::new(&game), 0, 0);
    for _ in 0..MAX_TICKS {
        socket.receive(&mut server, TICK)?;
        for notice in server.notices() {
            let Notice::Joined(client) = notice else {
                left += 1;
                continue;
            };
            server.set_zones(client, [Zone(client.0 as u32 % 2)]);
            let name = Name::new(format!("ship {client}"));
            game.spawn((Replicated, Owner(client), name, Position(0.0, 0.0), Fuel(150)));
        }
        if left == CLIENTS {
            break;
        }
        let is_playing = played < PLAYING_TICKS && server.clients().count() as u64 == CLIENTS;
        played += u32::from(is_playing);
        server.tick(&mut game, |game| {
            if is_playing {
                game.run(steer);
                game.run(drift);
                let fresh = game.spawn(rock(400 + played));
                _ = game.despawn(std::mem::replace(&mut rocks[played as usize], fresh));
            }
            game.resource_mut::<IsOver>().0 = played == PLAYING_TICKS;
        })?;
        socket.send(&mut server);
        sleep(TICK);
    }

    for (client, child) in children {
        let zone = Zone(client.0 as u32 % 2);
        let view = describe(&game, client, |it| game.get::<Zone>(it).is_none_or(|&it| it == zone));
        let output = child.wait_with_output()?;
        if !output.status.success() || output.stdout != view.as_bytes() {
            return Err(format!("client {client} does not agree with the server").into());
        }
        println!("client {client} agrees on {} entities", view.lines().count());
    }
    Ok(())
}

fn play(address: SocketAddr, id: ClientId) -> Result<()> {
    let (mut game, mut socket) = (Game::new(), ClientSocket::connect_unsecure(address, id)?);
    let (mut client, mut settled) = (Client::<_, Net>::new(&game), 0);
    for tick in 0..MAX_TICKS {
        socket.receive(&mut client, TICK);
        let (sin, cos) = (tick as f32 * 0.02 * id.0 as f32).sin_cos();
        client.tick_predicted(
            &mut game,
            || Stick(sin, cos),
            |game| {
                if !game.resource::<IsOver>().0 {
                    game.run(steer);
                }
            },
        )?;
        socket.send(&mut client);
        settled += u32::from(game.resource::<IsOver>().0);
        if settled == SETTLING_TICKS {
            print!("{}", describe(&game, id, |_| true));
            return Ok(());
        }
        sleep(TICK);
    }
    Err("the game never ended".into())
}

fn main() -> Result<()> {
    match &Vec::from_iter(env::args().skip(1))[..] {
        [] => serve(),
        [address, id] => play(address.parse()?, ClientId(id.parse()?)),
        _ => Err("run it without arguments".into()),
    }
}
