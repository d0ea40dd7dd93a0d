//! Edits by query, beside a plain loop that collects the matches and edits each.
#![forbid(unsafe_code)]

use std::time::Duration;

use ecs::prelude::*;
use ecs_bench_harness::{BOOST, Table, Vec3, figure, interleaved_medians, time};
use fastrand::Rng;

const ENTITIES: usize = 100_000;
const ROUNDS: usize = 15;

#[derive(Component, Clone, Copy, PartialEq)]
struct Position(Vec3);

#[derive(Component, Clone, Copy, PartialEq)]
struct Boost(Vec3);

#[derive(Component, Clone, Copy)]
struct Tag;

#[derive(Component)]
struct Chosen;

world! {
    struct Game { components: [Position, Boost, Tag, Chosen] }
}

#[derive(Clone, Copy)]
enum Edit {
    /// Gives the component to the chosen.
    Insert,
    /// Takes it from the chosen, in a world where all have it.
    Remove,
    /// Despawns those that have it, which are the chosen.
    Despawn,
}

struct Scene {
    game: Game,
    by_query: bool,
    entities: Vec<Entity>,
    /// The plain loop's buffer, kept so that it does not allocate.
    matches: Vec<Entity>,
}

impl Scene {
    fn new(by_query: bool) -> Self {
        Self { game: Game::new(), by_query, entities: Vec::new(), matches: Vec::new() }
    }

    /// Fills the world anew, in the memory that it already has.
    fn reset<T: In<Game> + Bundle<Game> + Copy>(&mut self, edit: Edit, value: T, chosen: &[bool]) {
        self.game.clear();
        let positions = (0..ENTITIES).map(|number| Position([number as f32; 3]));
        self.entities = self.game.spawn_batch(positions).collect();
        for (&entity, &is_chosen) in self.entities.iter().zip(chosen) {
            if is_chosen {
                self.game.insert(entity, Chosen).unwrap();
            }
            if matches!((edit, is_chosen), (Edit::Remove, _) | (Edit::Despawn, true)) {
                self.game.insert(entity, value).unwrap();
            }
        }
    }

    fn collect<T: In<Game>>(&mut self) {
        self.matches.clear();
        self.game.query_filtered::<Entity, With<T>>().for_each(|entity| self.matches.push(entity));
    }

    /// Returns the number of matches.
    fn apply<T: In<Game> + Bundle<Game> + Copy>(&mut self, edit: Edit, value: T) -> usize {
        if self.by_query {
            return match edit {
                Edit::Insert => self.game.insert_where::<With<Chosen>>(value),
                Edit::Remove => self.game.remove_where::<T, With<Chosen>>(),
                Edit::Despawn => self.game.despawn_where::<With<T>>(),
            };
        }
        match edit {
            Edit::Insert => {
                self.collect::<Chosen>();
                self.matches.iter().for_each(|&entity| self.game.insert(entity, value).unwrap());
            }
            Edit::Remove => {
                self.collect::<Chosen>();
                self.matches.iter().for_each(|&entity| _ = self.game.remove::<T>(entity));
            }
            Edit::Despawn => {
                self.collect::<T>();
                self.matches.iter().for_each(|&entity| self.game.despawn(entity).unwrap());
            }
        }
        self.matches.len()
    }

    fn state(&self) -> impl Iterator<Item = (Option<&Position>, Option<&Boost>, bool)> {
        let game = &self.game;
        self.entities
            .iter()
            .map(|&entity| (game.get(entity), game.get(entity), game.has::<Tag>(entity)))
    }
}

/// Returns the nanoseconds for each match by query, and in the plain loop.
fn measure<T: In<Game> + Bundle<Game> + Copy>(edit: Edit, value: T, chosen: &[bool]) -> [f64; 2] {
    let expected = chosen.iter().filter(|&&is_chosen| is_chosen).count();
    let mut scenes = [true, false].map(Scene::new);
    let sample = |scene: &mut Scene| -> Duration {
        scene.reset(edit, value, chosen);
        time(|| assert_eq!(scene.apply(edit, value), expected))
    };
    let times = interleaved_medians(ROUNDS, &mut scenes, sample);
    assert!(scenes[0].state().eq(scenes[1].state()), "the two ways disagree");
    [times[0], times[1]].map(|time| time / expected as f64)
}

fn main() {
    let mut rng = Rng::with_seed(1);
    let half: Vec<bool> = (0..ENTITIES).map(|_| rng.bool()).collect();
    let edits = [
        ("`insert_where`", Edit::Insert),
        ("`remove_where`", Edit::Remove),
        ("`despawn_where`", Edit::Despawn),
    ];

    let mut table = Table::new([
        "Edit",
        "Component",
        "Matches",
        "By query, ns",
        "Plain loop, ns",
        "Loop / query",
    ]);
    for (share, chosen) in [("all", vec![true; ENTITIES]), ("a random half", half)] {
        for (name, edit) in edits {
            for (component, [by_query, plain]) in [
                ("12 bytes", measure(edit, Boost(BOOST), &chosen)),
                ("a tag", measure(edit, Tag, &chosen)),
            ] {
                let labels = [name, component, share].map(String::from);
                table
                    .row(labels.into_iter().chain([by_query, plain, plain / by_query].map(figure)));
            }
        }
    }
    print!("{table}");
}
