//! Generates one program in two dialects.

use std::ops::Range;

use ecs_bench_report::workspace;

use crate::project::{Program, Revision};

#[derive(Clone, Copy)]
pub enum Dialect {
    Ecs,
    Bevy,
}

impl Dialect {
    pub const BOTH: [Self; 2] = [Self::Ecs, Self::Bevy];

    pub fn library(self) -> &'static str {
        match self {
            Self::Ecs => "ecs",
            Self::Bevy => "bevy_ecs",
        }
    }
}

/// A program with two components for each system, which prints a total of what they computed.
pub struct Systems(pub Dialect, pub usize);

impl Program for Systems {
    fn names(&self) -> (String, &'static str) {
        (format!("{}_{}", self.0.library(), self.1), self.0.library())
    }

    fn dependencies(&self) -> String {
        match self.0 {
            Dialect::Ecs => format!("ecs = {{ path = {:?} }}", workspace().join("ecs")),
            Dialect::Bevy => r#"bevy_ecs = "0.20""#.into(),
        }
    }

    fn source(&self, revision: Revision) -> String {
        let Self(dialect, systems) = *self;
        let components = 2 * systems;
        let each = |count, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<String>();

        let names = |prefix, numbers: Range<usize>| numbers.map(move |n| format!("{prefix}{n}"));
        let inserted = names("Inserted", 0..revision.inserted);
        let appended = names("Appended", 0..revision.appended);
        let listed: Vec<_> = (names("C", 0..systems).chain(inserted.clone()))
            .chain(names("C", systems..components).chain(appended.clone()))
            .collect();
        let types: String = listed
            .iter()
            .map(|name| format!("#[derive(Component)]\nstruct {name}(u32);\n"))
            .collect();
        let functions = each(systems, &|n| {
            let (written, read, excluded) = (2 * n, 2 * n + 1, (2 * n + 2) % components);
            let constant = if n == 0 { revision.constant } else { n };
            format!(
                "fn s{n}(mut query: Query<(&mut C{written}, &C{read}), Without<C{excluded}>>, mut total: ResMut<Total>) {{
    for ({binding}, b) in &mut query {{
        a.0 += b.0 + {constant};
        total.0 += a.0;
    }}
}}\n",
                binding = if matches!(dialect, Dialect::Bevy) { "mut a" } else { "a" },
            )
        });
        let mut spawns =
            each(systems, &|n| format!("    world.spawn((C{}(1), C{}(2)));\n", 2 * n, 2 * n + 1));
        // bevy_ecs has no list: a component joins its world by being used.
        spawns
            .extend(inserted.chain(appended).map(|name| format!("    world.spawn({name}(1));\n")));

        let (declarations, set_up) = match dialect {
            Dialect::Ecs => (
                format!(
                    "#[derive(Default)]\nstruct Total(u32);\n\
                     world! {{ struct Game {{ components: [{}], resources: [Total] }} }}\n\
                     schedule! {{ struct Frame for Game {{ {} }} }}",
                    listed.join(", "),
                    each(systems, &|n| format!("s{n}, ")),
                ),
                "    let mut world = Game::new();\n    let mut frame = Frame::new();\n".to_owned(),
            ),
            Dialect::Bevy => (
                "#[derive(Default, Resource)]\nstruct Total(u32);".to_owned(),
                format!(
                    "    let mut world = World::new();\n    world.init_resource::<Total>();\n    \
                     let mut frame = Schedule::default();\n{}",
                    each(systems, &|n| format!("    frame.add_systems(s{n});\n")),
                ),
            ),
        };

        // Nothing reads the components that edits add.
        format!(
            "#![allow(dead_code)]\nuse {library}::prelude::*;\n{types}{functions}{declarations}
fn main() {{
{set_up}{spawns}    frame.run(&mut world);
    println!(\"{{}}\", world.resource::<Total>().0);
}}\n",
            library = dialect.library(),
        )
    }
}
