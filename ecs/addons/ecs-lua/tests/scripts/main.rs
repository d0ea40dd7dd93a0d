//! Scripts in a temporary folder, run on a small world.

mod budgets;
mod errors;
mod generated;
#[path = "../../../../../tests/tests/save/samples.rs"]
mod samples;
mod sandbox;
mod state;
mod world;

use std::fs;

use ecs::prelude::*;
use ecs::template::Templates;
use ecs_lua::{Budget, Script, ScriptError, Scripts};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Health {
    current: i32,
    max: i32,
}

#[derive(Component, Data, Rollback, Serialize, Deserialize)]
struct Frozen;

#[derive(Component, Data, Rollback, Serialize, Deserialize, Debug, PartialEq)]
struct Target {
    entity: Option<Entity>,
    path: Vec<u64>,
}

#[derive(Component, Rollback)]
struct Secret;

#[derive(Data, Rollback, Serialize, Deserialize, Default)]
struct Note(String);

#[derive(Rollback, Serialize, Deserialize, Debug, PartialEq)]
enum Action {
    Wait,
    Go(i32, i32),
}

#[derive(Data, Rollback, Serialize, Deserialize, Debug, PartialEq)]
struct Intent {
    actor: Entity,
    action: Action,
}

world! {
    #[rollback]
    struct Game {
        components: [Script, Health, Frozen, Target, Secret, ChildOf],
        resources: [#[data] Note],
        events: [Intent],
    }
}

const TEMPLATES: &str = r#"<entities>
  <entity ref="Guard">
    <components><health current="5" max="9" /><script file="guard.lua" /></components>
  </entity>
  <entity ref="Rat"><components><health current="1" max="2" /></components></entity>
  <entity ref="Nest"><children><entity ref="Rat" /><entity ref="Rat" /></children></entity>
</entities>"#;

/// A world with one guard. Scripts come from `assets`, inside the temporary folder.
struct Stage {
    folder: TempDir,
    game: Game,
    templates: Templates<Game>,
    scripts: Scripts<Game>,
    guard: Entity,
}

impl Stage {
    fn new(source: &str) -> Self {
        Self::with_budget(source, Budget::default().instructions(50_000).memory(1 << 20).time(None))
    }

    fn with_budget(source: &str, budget: Budget) -> Self {
        let folder = TempDir::new().unwrap();
        let assets = folder.path().join("assets");
        fs::create_dir(&assets).unwrap();
        fs::write(assets.join("things.xml"), TEMPLATES).unwrap();
        fs::write(assets.join("guard.lua"), source).unwrap();
        let (mut game, templates) = (Game::new(), Templates::load(&assets).unwrap());
        let guard = templates.spawn("Guard", &mut game).unwrap();
        let scripts = Scripts::open(assets).unwrap().with_event::<Intent>().with_budget(budget);
        Self { folder, game, templates, scripts, guard }
    }

    fn write(&self, file: &str, source: &str) {
        fs::write(self.folder.path().join("assets").join(file), source).unwrap();
    }

    fn run(&mut self) -> Vec<ScriptError> {
        self.scripts.run_attached(&mut self.game, &self.templates)
    }

    #[track_caller]
    fn succeed(&mut self) {
        assert_eq!(self.run(), []);
    }

    #[track_caller]
    fn fail(&mut self) -> ScriptError {
        let [error] = self.run().try_into().expect("one error");
        error
    }

    fn health(&self, entity: Entity) -> i32 {
        self.game.get::<Health>(entity).unwrap().current
    }

    fn note(&self) -> &str {
        &self.game.resource::<Note>().0
    }
}

/// A script whose `body` starts on line 2.
fn update(body: &str) -> String {
    format!("function update(me)\n{body}\nend")
}

const HEAL: &str = "world.set(me, 'health', { current = world.get(me, 'health').current + 1 })";
