//! Times a step of the scripted game, on one thread.

use arena::game::{Enemy, Kills};
use arena::solo::{PLAYER, Solo};
use arena::{Result, ships};
use ecs::World;
use ecs_bench_harness::{Table, figure, time};

/// Ten seconds, in which the swarm gathers and is shot at.
const STEPS: u32 = 600;

fn main() -> Result<()> {
    let mut table = Table::new(["Enemies", "Kills a step", "Median, ms", "99th percentile, ms"]);
    for enemies in [50_000, 200_000] {
        // The first steps spawn the swarm.
        let mut solo = Solo::scripted(7, enemies, 10)?;
        let step = |step| time(|| solo.step(ships::scripted(step)).unwrap());
        let mut times = Vec::from_iter((10..10 + STEPS).map(step));
        times.sort();
        assert!(ships::find(&solo.arena, PLAYER).is_some(), "the script has lost");
        assert!(solo.arena.query::<&Enemy>().count() as u32 > enemies / 100 * 99);
        let ms = |percent: usize| figure(times[times.len() * percent / 100].as_secs_f64() * 1e3);
        let kills = figure(f64::from(solo.arena.resource::<Kills>().0) / f64::from(STEPS));
        table.row([enemies.to_string(), kills, ms(50), ms(99)]);
    }
    println!("{table}");
    Ok(())
}
