//! What saving, loading and templates add to the build of a large game.

use anyhow::Result;
use ecs_bench_harness::{Table, figure, median};
use ecs_bench_report::workspace;

use crate::EDITS;
use crate::project::{Edit, Program, Project, Revision};

const COMPONENTS: usize = 300;

/// A game whose components all derive `Data`, with a system for each two.
struct Game {
    uses_files: bool,
}

impl Program for Game {
    fn names(&self) -> (String, &'static str) {
        (format!("data_{}", self.uses_files), "data")
    }

    fn dependencies(&self) -> String {
        format!(
            "ecs = {{ path = {:?}, features = [\"xml\", \"json\", \"ron\", \"postcard\"] }}\n\
             serde = {{ version = \"1\", features = [\"derive\"] }}",
            workspace().join("ecs")
        )
    }

    fn source(&self, revision: Revision) -> String {
        let each = |count, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<String>();
        let types = each(COMPONENTS, &|n| {
            let rest =
                ["y: f32", "y: f32, z: f32", "name: String", "target: Option<Entity>"][n % 4];
            format!(
                "#[derive(Component, Data, Serialize, Deserialize, Clone, Default)]\n\
                 struct C{n} {{ x: u32, {rest} }}\n"
            )
        });
        let systems = each(COMPONENTS / 2, &|n| {
            let constant = if n == 0 { revision.constant } else { n };
            format!(
                "fn s{n}(a: &mut C{}, b: &C{}) {{ a.x += b.x + {constant}; }}\n",
                2 * n,
                2 * n + 1
            )
        });
        let spawns = each(COMPONENTS / 2, &|n| {
            format!("    game.spawn((C{}::default(), C{}::default()));\n", 2 * n, 2 * n + 1)
        });
        let calls = match self.uses_files {
            true => {
                "    let bytes = ecs::save::Save::of(&game).to_vec(ecs::save::Format::Postcard).unwrap();
    ecs::save::Load::bytes(&bytes).replace(&mut game).unwrap();
    println!(\"{}\", ecs::template::Templates::<Game>::load(\"assets\").is_ok());\n"
            }
            false => "",
        };
        format!(
            "use ecs::prelude::*;\nuse serde::{{Deserialize, Serialize}};\n{types}{systems}\
             world! {{ struct Game {{ components: [{}] }} }}
schedule! {{ struct Frame for Game {{ {} }} }}
fn main() {{
    let mut game = Game::new();
{spawns}    Frame::new().run(&mut game);
{calls}    println!(\"{{}}\", game.len());
}}\n",
            each(COMPONENTS, &|n| format!("C{n}, ")),
            each(COMPONENTS / 2, &|n| format!("s{n}, ")),
        )
    }
}

/// The seconds of a release build, a first debug build and a rebuild.
fn time_builds(game: Game) -> Result<[f64; 3]> {
    let mut project = Project::create(game)?;
    let (release, debug) = (project.time_first_build("--release")?, project.time_first_build("")?);
    let mut rebuilds = Vec::new();
    for _ in 0..EDITS {
        project.edit(Edit::System)?;
        rebuilds.push(project.time("build -j1")?);
    }
    project.cargo("run")?;
    Ok([release, debug, median(rebuilds)].map(|time| time.as_secs_f64()))
}

pub fn table() -> Result<Table> {
    let without = time_builds(Game { uses_files: false })?;
    let with = time_builds(Game { uses_files: true })?;
    let mut table = Table::new(["Build", "Without the calls, s", "With them, s", "Ratio"]);
    for (row, step) in ["Release", "First debug build", "After an edit"].into_iter().enumerate() {
        let figures = [without[row], with[row], with[row] / without[row]].map(figure);
        table.row([step.to_owned()].into_iter().chain(figures));
    }
    Ok(table)
}
