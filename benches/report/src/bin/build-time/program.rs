//! Generates one program in two dialects.

use ecs_bench_report::workspace;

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

    /// A manifest that depends on the library, with its default features.
    pub fn manifest(self, package: &str) -> String {
        let dependency = match self {
            Self::Ecs => format!("ecs = {{ path = {:?} }}", workspace().join("ecs")),
            Self::Bevy => r#"bevy_ecs = "0.20""#.into(),
        };
        format!(
            "[package]\nname = \"{package}\"\nedition = \"2024\"\n\n\
             [dependencies]\n{dependency}\n\n[workspace]\n"
        )
    }

    /// A program with two components for each system, which prints a total of what they computed.
    ///
    /// `revision` is a constant in the first system, and so stands for an edit to it.
    pub fn source(self, systems: usize, revision: usize) -> String {
        let components = 2 * systems;
        let each = |count, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<String>();

        let types = each(components, &|n| format!("#[derive(Component)]\nstruct C{n}(u32);\n"));
        let functions = each(systems, &|n| {
            let (written, read, excluded) = (2 * n, 2 * n + 1, (2 * n + 2) % components);
            let constant = if n == 0 { revision } else { n };
            format!(
                "fn s{n}(mut query: Query<(&mut C{written}, &C{read}), Without<C{excluded}>>, mut total: ResMut<Total>) {{
    for ({binding}, b) in &mut query {{
        a.0 += b.0 + {constant};
        total.0 += a.0;
    }}
}}\n",
                binding = if matches!(self, Self::Bevy) { "mut a" } else { "a" },
            )
        });
        let spawns =
            each(systems, &|n| format!("    world.spawn((C{}(1), C{}(2)));\n", 2 * n, 2 * n + 1));

        let (declarations, set_up) = match self {
            Self::Ecs => (
                format!(
                    "#[derive(Default)]\nstruct Total(u32);\n\
                     world! {{ struct Game {{ components: [{}], resources: [Total] }} }}\n\
                     schedule! {{ struct Frame for Game {{ {} }} }}",
                    each(components, &|n| format!("C{n}, ")),
                    each(systems, &|n| format!("s{n}, ")),
                ),
                "    let mut world = Game::new();\n    let mut frame = Frame::new();\n".to_owned(),
            ),
            Self::Bevy => (
                "#[derive(Default, Resource)]\nstruct Total(u32);".to_owned(),
                format!(
                    "    let mut world = World::new();\n    world.init_resource::<Total>();\n    \
                     let mut frame = Schedule::default();\n{}",
                    each(systems, &|n| format!("    frame.add_systems(s{n});\n")),
                ),
            ),
        };

        format!(
            "use {library}::prelude::*;\n{types}{functions}{declarations}
fn main() {{
{set_up}{spawns}    frame.run(&mut world);
    println!(\"{{}}\", world.resource::<Total>().0);
}}\n",
            library = self.library(),
        )
    }
}
