//! A small game with the inspector open, and a user's hands.

use std::time::Duration;

use ecs::prelude::*;
use ecs_egui::{Inspector, ScheduleRef};
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde::{Deserialize, Serialize};

#[derive(Component, Data, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[component(soa)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}

#[derive(Component, Data, Serialize, Deserialize, Debug, Default, PartialEq)]
#[data(alias = "life")]
pub struct Health {
    pub current: u8,
    pub regenerates: bool,
}

/// It has no default.
#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
pub enum Mood {
    Calm,
    Angry,
    Hunting(Entity),
}

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
pub struct Seed(pub u64, pub f64);

#[derive(Component, Data, Serialize, Deserialize)]
pub struct Poisoned;

/// Only `Debug`.
#[derive(Component, Debug)]
pub struct Age(pub u32);

/// It has opted in to nothing.
#[derive(Component)]
pub struct Secret(pub u32);

#[derive(Component)]
#[component(relation)]
pub struct Follows(pub Entity);

#[derive(Data, Serialize, Deserialize, Default)]
pub struct Score {
    pub points: u32,
    pub history: Vec<u32>,
}

#[derive(Default)]
pub struct Broken(pub bool);

pub struct Died;

world! {
    pub struct Game {
        components: [Name, ChildOf, Follows, Position, Health, Mood, Seed, Poisoned, Age, Secret],
        resources: [#[data] Score, Broken],
        events: [Died],
    }
}

fn poison(health: &mut Health, _: &Poisoned) {
    health.current = health.current.saturating_sub(1);
}

fn age(age: &mut Age, secret: Option<&mut Secret>) {
    age.0 += 1;
    secret.into_iter().for_each(|secret| secret.0 += 1);
}

fn reap(
    all: Query<(Entity, &Health)>,
    mut commands: Commands<Game>,
    mut score: ResMut<Score>,
    mut deaths: EventWriter<Died>,
) {
    for (entity, _) in all.iter().filter(|(_, health)| health.current == 0) {
        commands.despawn(entity);
        commands.spawn(Name::new("ghost"));
        deaths.send(Died);
        score.points += 10;
    }
}

fn check(broken: Res<Broken>) -> Result<(), std::io::Error> {
    if broken.0 { Err(std::io::Error::other("out of order")) } else { Ok(()) }
}

fn draw(mut pictures: RunContext<u32>) {
    *pictures += 1;
}

schedule! { pub struct Turn for Game { poison, { age, reap }, check } }
schedule! { pub struct Render for Game with u32 { draw } }

pub struct App {
    pub game: Game,
    pub inspector: Inspector<Game>,
    pub pictures: u32,
    /// Whether the schedules run whenever the inspector has not paused.
    pub is_playing: bool,
    turn: Turn,
    render: Render,
}

pub struct User(pub Harness<'static, App>);

impl User {
    /// All work is done in one frame, however slow the machine.
    pub fn of(game: Game) -> Self {
        Self::with_budget(game, Duration::MAX)
    }

    pub fn with_budget(game: Game, budget: Duration) -> Self {
        let inspector = Inspector::new().with_budget(budget);
        let (turn, render) = (Turn::new(), Render::new());
        let app = App { game, inspector, pictures: 0, is_playing: false, turn, render };
        let frame = |ui: &mut egui::Ui, app: &mut App| {
            if app.is_playing && !app.inspector.is_paused() {
                app.turn.run(&mut app.game).unwrap();
            }
            let turn = ScheduleRef::new(&mut app.turn);
            let render = ScheduleRef::with_context(&mut app.render, &mut app.pictures);
            app.inspector.show(ui, &mut app.game, &mut [turn, render]);
        };
        let builder = Harness::builder().with_size([800.0, 700.0]).with_max_steps(100);
        Self(builder.build_ui_state(frame, app))
    }

    pub fn app(&mut self) -> &mut App {
        self.0.state_mut()
    }

    pub fn game(&mut self) -> &mut Game {
        &mut self.app().game
    }

    pub fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run();
    }

    /// Replaces the text of a field, and stays in it.
    pub fn write(&mut self, field: &str, text: &str) {
        // A component's heading can have the same label as its only field, which follows it.
        self.0.get_all_by_label(field).next_back().unwrap().click();
        self.0.run();
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.key_press(Key::Backspace);
        self.0.event(egui::Event::Paste(text.to_owned()));
        self.0.run();
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run();
    }

    pub fn enter(&mut self, field: &str, text: &str) {
        self.write(field, text);
        self.press(Key::Enter);
    }

    /// Clicks an entity's row.
    pub fn pick(&mut self, entity: Entity) {
        let label = self.label(entity);
        self.click(&label);
    }

    pub fn label(&self, entity: Entity) -> String {
        let name = self.0.state().game.name(entity);
        name.map_or(entity.to_string(), |name| format!("{name} {entity}"))
    }

    pub fn lists(&self, entity: Entity) -> bool {
        self.sees(&self.label(entity))
    }

    pub fn sees(&self, label: &str) -> bool {
        self.0.query_all_by_label(label).next().is_some()
    }

    /// Fails with everything that is on the screen.
    #[track_caller]
    pub fn expect(&self, part: &str) {
        self.0.get_all_by_label_contains(part).next().unwrap();
    }
}
