//! Writes the large world that `tests/scale` runs.

use std::fmt::{self, Write};
use std::ops::Range;

const COMPONENTS: usize = 256;
const EVENTS: usize = 64;
const RESOURCES: usize = 2 * EVENTS;
const RESTORERS: usize = 16;
const BUNDLE_SIZE: usize = 32;

pub fn code() -> Result<String, fmt::Error> {
    let mut code = String::new();
    for n in 0..COMPONENTS {
        let next = (n + 1) % COMPONENTS;
        writeln!(code, "#[derive(Component)] struct C{n}(u64);")?;
        writeln!(code, "fn add{n}(own: &mut C{n}, next: &C{next}) {{ own.0 += next.0; }}")?;
    }
    for n in 0..RESOURCES {
        writeln!(code, "struct R{n}(u64);")?;
    }
    for n in 0..EVENTS {
        let sum = EVENTS + n;
        writeln!(
            code,
            "struct E{n}(u64);
            fn send{n}(source: Res<R{n}>, mut events: EventWriter<E{n}>) {{
                events.send(E{n}(source.0));
            }}
            fn receive{n}(mut events: EventReader<E{n}>, mut sum: ResMut<R{sum}>) {{
                sum.0 += events.read().map(|event| event.0).sum::<u64>();
            }}"
        )?;
    }
    for n in 0..RESTORERS {
        let part = (n + 1) * COMPONENTS / RESTORERS - 1;
        writeln!(
            code,
            "fn restore{n}(entity: Entity, _: Without<C{part}>, mut commands: ParCommands<Game>) {{
                commands.insert(entity, C{part}(0));
            }}"
        )?;
    }
    let mut insertions = String::new();
    for first in (0..COMPONENTS).step_by(BUNDLE_SIZE) {
        let members = first..first + BUNDLE_SIZE;
        let (types, values) = (list(members.clone(), "C#"), list(members, "C#(#)"));
        writeln!(code, "#[derive(Bundle)] struct B{first}({types});")?;
        writeln!(insertions, "game.insert(entity, B{first}({values})).unwrap();")?;
    }

    let components = list(0..COMPONENTS, "C#");
    let (resources, events) = (list(0..RESOURCES, "R# = R#(#)"), list(0..EVENTS, "E#"));
    let systems =
        [(COMPONENTS, "add#"), (EVENTS, "send#"), (EVENTS, "receive#"), (RESTORERS, "restore#")]
            .map(|(count, pattern)| list(0..count, pattern))
            .join(", ");
    let part_values = list(0..COMPONENTS, "game.get::<C#>(entity).unwrap().0");
    let resource_values = list(0..RESOURCES, "game.resource::<R#>().0");
    writeln!(
        code,
        "world! {{
            struct Game {{ components: [{components}], resources: [{resources}], events: [{events}] }}
        }}
        schedule! {{ struct Frame for Game {{ {systems} }} }}

        fn insert_everything(game: &mut Game, entity: Entity) {{ {insertions} }}
        fn components(game: &Game, entity: Entity) -> [u64; {COMPONENTS}] {{ [{part_values}] }}
        fn resources(game: &Game) -> [u64; {RESOURCES}] {{ [{resource_values}] }}"
    )?;

    Ok(code)
}

/// `pattern` for each of `numbers`, with the number in place of `#`.
fn list(numbers: Range<usize>, pattern: &str) -> String {
    numbers.map(|n| pattern.replace('#', &n.to_string())).collect::<Vec<_>>().join(", ")
}
