//! Times replication in one process, without sockets. Every client's state is checked at the end.
#![forbid(unsafe_code)]

mod ours;
#[cfg(feature = "peers")]
mod replicon;
mod scene;

use std::alloc::System;
use std::time::Duration;

use cap::Cap;
use ecs_bench_harness::{Table, figure, median};

use crate::ours::{Ours, Quantised};
use crate::scene::{Cost, STEP, Scene, Session};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// The ticks in which clients join, and get and acknowledge the whole world.
const WARM_UP: usize = 8;
const ROUNDS: usize = 7;
/// Each session runs so many ticks in a row, so that it has the caches as a server would.
const TICKS_A_ROUND: usize = 5;

/// The medians of one tick.
struct Figures {
    server_ms: f64,
    client_ms: f64,
    /// To one client.
    bytes: f64,
}

/// Takes turns among the sessions. Each comes with how far a client's position may be off.
fn measure<const N: usize>(
    scene: Scene,
    mut sessions: [(&mut dyn Session, f64); N],
) -> [Figures; N] {
    let mut costs = [const { Vec::new() }; N];
    sessions.iter_mut().for_each(|(session, _)| (0..WARM_UP).for_each(|_| _ = session.tick()));
    for _ in 0..ROUNDS {
        for ((session, _), costs) in sessions.iter_mut().zip(&mut costs) {
            costs.extend((0..TICKS_A_ROUND).map(|_| session.tick()));
        }
    }
    for client in 0..scene.clients {
        let expected = scene.expected(client, WARM_UP + ROUNDS * TICKS_A_ROUND);
        for (session, tolerance) in &sessions {
            for (seen, expected) in session.seen_by(client).into_iter().zip(&expected) {
                assert_eq!(
                    seen.is_some(),
                    expected.is_some(),
                    "client {client} sees other entities"
                );
                let mut axes = seen.iter().flatten().zip(expected.iter().flatten());
                assert!(axes.all(|(a, b)| f64::from(a - b).abs() <= *tolerance), "{seen:?} is off");
            }
        }
    }
    costs.map(|costs| {
        let ms =
            |of: fn(&Cost) -> Duration| median(costs.iter().map(of).collect()).as_secs_f64() * 1e3;
        let bytes: usize = costs.iter().map(|cost| cost.bytes).sum();
        Figures {
            server_ms: ms(|cost| cost.server),
            client_ms: ms(|cost| cost.clients) / scene.clients as f64,
            bytes: bytes as f64 / (costs.len() * scene.clients) as f64,
        }
    })
}

#[cfg(feature = "peers")]
fn beside_replicon() -> Table {
    const STANDARD: Scene = Scene { entities: 10_000, clients: 32, moves: true, is_zoned: false };
    let run = |scene| {
        let (mut exact, mut quantised) =
            (Ours::<ours::Exact>::new(scene), Ours::<Quantised>::new(scene));
        let mut theirs = replicon::Replicon::new(scene);
        measure(scene, [(&mut exact, 0.0), (&mut quantised, STEP * 0.51), (&mut theirs, 0.0)])
    };
    let [all, zoned, idle] =
        [STANDARD, Scene { is_zoned: true, ..STANDARD }, Scene { moves: false, ..STANDARD }]
            .map(run);
    let mut table = Table::new(["10,000 entities, 32 clients", "ecs-net", "bevy_replicon", "Lead"]);
    let mut row = |name: &str, ours: f64, theirs: f64| {
        table.row([name.to_owned(), figure(ours), figure(theirs), figure(theirs / ours)]);
    };
    row("Server, ms a tick", all[0].server_ms, all[2].server_ms);
    row("Server, quantised", all[1].server_ms, all[2].server_ms);
    row("Server, each client sees a tenth", zoned[0].server_ms, zoned[2].server_ms);
    row("Server, nothing moves", idle[0].server_ms, idle[2].server_ms);
    row("Client, ms a tick", all[0].client_ms, all[2].client_ms);
    let moves = STANDARD.moves_seen() as f64;
    row("Bytes for a moved entity", all[0].bytes / moves, all[2].bytes / moves);
    row("Bytes, quantised", all[1].bytes / moves, all[2].bytes / moves);
    table
}

/// The heap that dropping a value frees, in MiB.
fn weigh<T>(value: T) -> f64 {
    let before = HEAP.allocated();
    drop(value);
    (before - HEAP.allocated()) as f64 / f64::from(1 << 20)
}

fn scale() -> Table {
    let mut table = Table::new([
        "Entities",
        "Clients",
        "Each sees",
        "Moves for each",
        "Server, ms",
        "Client, ms",
        "KB a tick for each",
        "Server, MiB",
        "Client, MiB",
    ]);
    for (entities, clients, moves, is_zoned) in [
        (10_000, 32, true, false),
        (10_000, 256, true, false),
        (10_000, 256, true, true),
        (100_000, 32, false, false),
        (100_000, 32, true, false),
        (100_000, 32, true, true),
        (100_000, 256, true, true),
    ] {
        let scene = Scene { entities, clients, moves, is_zoned };
        let mut session = Ours::<Quantised>::new(scene);
        let [Figures { server_ms, client_ms, bytes }] =
            measure(scene, [(&mut session, STEP * 0.51)]);
        let (server, client) = (weigh(session.host.1), weigh(session.guests.swap_remove(0).1));
        let [server_ms, client_ms, kilobytes, server, client] =
            [server_ms, client_ms, bytes / 1e3, server, client].map(figure);
        let sees = if is_zoned { "a tenth" } else { "all" }.to_owned();
        let [entities, clients, moves] =
            [entities, clients, scene.moves_seen()].map(|it| it.to_string());
        table
            .row([entities, clients, sees, moves, server_ms, client_ms, kilobytes, server, client]);
    }
    table
}

fn main() {
    #[cfg(feature = "peers")]
    println!("{}", beside_replicon());
    println!("{}", scale());
}
