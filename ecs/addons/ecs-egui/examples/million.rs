//! Prints the inspector's frame times in a world of 1,000,000 entities.
//!
//! A frame is egui's whole pass and its tessellation, without a window or a GPU. The pass also
//! builds the accessibility tree, through which this program finds the widgets to click.

use std::hint::black_box;
use std::time::{Duration, Instant};

use ecs::prelude::*;
use ecs_egui::{Inspector, ScheduleRef};
use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde::{Deserialize, Serialize};

const SQUADS: usize = 10_000;
const SQUAD_SIZE: usize = 100;

#[derive(Component, Data, Serialize, Deserialize, Default)]
struct Position {
    x: f32,
    y: f32,
}

#[derive(Component, Data, Serialize, Deserialize)]
struct Velocity {
    x: f32,
    y: f32,
}

#[derive(Component)]
struct Leader;

world! { struct Game { components: [Name, ChildOf, Position, Velocity, Leader] } }

fn movement(position: &mut Position, velocity: &Velocity) {
    position.x += velocity.x;
    position.y += velocity.y;
}

schedule! { struct Frame for Game { movement } }

fn army() -> Game {
    let mut game = Game::new();
    let body = |name: String| (Name::new(name), Position::default(), Velocity { x: 1.0, y: 0.5 });
    for squad in 0..SQUADS {
        let leader = game.spawn((body(format!("Leader {squad}")), Leader));
        let soldier = |n| (body(format!("Soldier #{}", squad * SQUAD_SIZE + n)), ChildOf(leader));
        game.spawn_batch((1..SQUAD_SIZE).map(soldier));
    }
    game
}

struct App {
    game: Game,
    frame: Frame,
    inspector: Inspector<Game>,
}

struct Screen {
    harness: Harness<'static, App>,
    times: Vec<Duration>,
}

impl Screen {
    fn new(game: Game) -> Self {
        let app = App { game, frame: Frame::new(), inspector: Inspector::new() };
        let builder = Harness::builder().with_size([900.0, 700.0]).with_step_dt(1.0 / 60.0);
        let show = |ui: &mut egui::Ui, app: &mut App| {
            app.inspector.show(ui, &mut app.game, &mut [ScheduleRef::new(&mut app.frame)]);
        };
        Self { harness: builder.build_ui_state(show, app), times: Vec::new() }
    }

    /// Runs one frame with these events.
    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        let start = Instant::now();
        self.harness.step();
        let output = self.harness.output();
        black_box(self.harness.ctx.tessellate(output.shapes.clone(), output.pixels_per_point));
        self.times.push(start.elapsed());
    }

    fn finish_work(&mut self) {
        while self.harness.state().inspector.is_busy() {
            self.frame([]);
        }
    }

    fn idle(&mut self) {
        (0..100).for_each(|_| self.frame([]));
    }

    fn click(&mut self, label: &str) {
        let pos = self.harness.get_by_label(label).rect().center();
        let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
        let press = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.frame([Event::PointerMoved(pos), press(true), press(false)]);
        self.frame([]);
    }

    fn scroll(&mut self) {
        self.frame([Event::PointerMoved([100.0, 400.0].into())]);
        let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
        let source = egui::MouseWheelSource::Wheel;
        let wheel =
            Event::MouseWheel { unit, delta: vec2(0.0, -200_000.0), phase, source, modifiers };
        (0..100).for_each(|_| self.frame([wheel.clone()]));
    }

    fn search(&mut self, query: &str) {
        self.click("Search");
        let (key, modifiers) = (Key::A, Modifiers::COMMAND);
        let all = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        self.frame([all, Event::Text(query.to_owned())]);
    }

    /// Prints a row for the frames of `work`, after which the screen must show `result`.
    fn measure(&mut self, what: &str, result: &str, work: impl FnOnce(&mut Self)) {
        self.times.clear();
        work(self);
        self.harness.get_by_label(result);
        self.times.sort();
        let frames = self.times.len();
        let [median, worst] = [frames / 2, frames - 1].map(|n| self.times[n].as_secs_f64() * 1e3);
        println!("| {what} | {frames} | {median:.2} ms | {worst:.2} ms |");
    }
}

fn main() {
    let all = "1,000,000 of 1,000,000 entities";
    let mut screen = Screen::new(army());
    println!("| Action | Frames | Median | Worst |\n|---|---:|---:|---:|");
    screen.measure("The tree, with one entity open and selected", all, |screen| {
        screen.click("Expand Leader 0 0v1");
        screen.click("Leader 0 0v1");
        screen.idle();
    });
    screen.measure("Scrolling through the flat list", all, |screen| {
        screen.click("Tree of ChildOf");
        screen.scroll();
    });
    screen.measure("Searching by component", "990,000 of 1,000,000 entities", |screen| {
        screen.search("+Position -Leader");
        screen.idle();
    });
    screen.measure("Searching by name, until complete", "1 of 1,000,000 entities", |screen| {
        screen.search("soldier #999999");
        screen.finish_work();
    });
    screen.measure("The memory tab", "Bytes a value", |screen| {
        screen.click("Memory");
        screen.idle();
    });
    screen.click("Schedule");
    let step = |screen: &mut Screen| {
        screen.click("Step Frame");
        screen.finish_work();
    };
    screen.measure(
        "Stepping a system that moves every entity",
        "Position: 1,000,000 changed",
        step,
    );
    screen.measure("Stepping the end of the frame, which compares all", "Ran end of frame", step);
}
