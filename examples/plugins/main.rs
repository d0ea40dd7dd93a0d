//! A game built from two library crates, `physics` and `combat`, which know neither this world nor
//! each other. Each has a private component, and a resource called `Rules`.
#![forbid(unsafe_code)]

use clap::Parser;
use combat::{Combat, Damage, Died, Health};
use ecs::prelude::*;
use ecs_examples::count_up_to;
use physics::{Height, Landed, Physics};

/// Drops a party of adventurers into a pit, and tells who survives.
#[derive(Parser)]
#[command(name = "plugins", allow_negative_numbers = true)]
struct Flags {
    /// How many turns to play
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = count_up_to(1_000_000))]
    turns: usize,
}

/// The fastest landing that does no harm.
const SAFE_SPEED: f32 = 2.0;

/// The turn that is being played, and where its story is written.
struct Narrator<'a> {
    turn: usize,
    story: &'a mut Vec<String>,
}

world! {
    struct Game {
        components: [Name],
        groups: [Physics, Combat],
    }
}

schedule! {
    struct Turn for Game with Narrator<'_> {
        physics::Step,
        hurt_on_landing,
        combat::Step,
        narrate,
    }
}

/// Joins the two libraries: one's event becomes the other's.
fn hurt_on_landing(mut landings: EventReader<Landed>, mut blows: EventWriter<Damage>) {
    for &Landed { body, speed } in landings.read() {
        if speed > SAFE_SPEED {
            blows.send(Damage { victim: body, amount: (3.0 * (speed - SAFE_SPEED)) as u32 });
        }
    }
}

fn narrate(
    mut landings: EventReader<Landed>,
    mut deaths: EventReader<Died>,
    party: Query<(&Name, &Health)>,
    mut narrator: RunContext<Narrator<'_>>,
) {
    let Narrator { turn, story } = &mut *narrator;
    for &Landed { body, speed } in landings.read() {
        if let Some((name, Health(left))) = party.get(body) {
            story.push(format!("turn {turn}: the {name} lands at speed {speed}, health {left}"));
        }
    }
    for (name, _) in deaths.read().filter_map(|death| party.get(death.0)) {
        story.push(format!("turn {turn}: the {name} dies"));
    }
}

fn play(turns: usize) -> Vec<String> {
    let mut game = Game::new();
    game.spawn_batch([
        (Name::new("thief"), Height(3.0), Health(6)),
        (Name::new("knight"), Height(14.0), Health(20)),
        (Name::new("wizard"), Height(25.0), Health(8)),
    ]);

    let (mut schedule, mut story) = (Turn::new(), Vec::new());
    for turn in 1..=turns {
        schedule.run_with(&mut game, &mut Narrator { turn, story: &mut story });
    }
    let survivors: Vec<&str> = game.query_ref::<&Name>().into_iter().map(Name::as_str).collect();
    story.push(format!("survivors: {}", survivors.join(", ")));
    story
}

fn main() {
    for line in play(Flags::parse().turns) {
        println!("{line}");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_longest_fall_kills() {
        assert_eq!(
            super::play(10),
            [
                "turn 2: the thief lands at speed 2, health 6",
                "turn 5: the knight lands at speed 5, health 11",
                "turn 7: the wizard lands at speed 7, health 0",
                "turn 7: the wizard dies",
                "survivors: thief, knight",
            ]
        );
    }
}
