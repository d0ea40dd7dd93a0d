//! The graph as a schedule draws it.

use ecs::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
struct Timer<T>(T);

#[derive(Default)]
struct Score;

struct Hit;

world! {
    struct Game { components: [Position, Timer<u8>], resources: [Score], events: [Hit] }
}

fn take<P>(_: P) {}
fn walk(_: &mut Position) {}
fn look(_: &Position) {}
fn tick(_: &mut Timer<u8>) {}
fn shoot(_: EventWriter<Hit>) {}
fn count(_: EventReader<Hit>, _: ResMut<Score>) {}
fn show(_: Res<Score>, _: RunContext<u8>) {}
fn spawn(_: Commands<Game>) {}
fn reset(_: Exclusive<Game>) {}
fn playing() -> bool {
    true
}
fn save() -> Result<(), String> {
    Ok(())
}

/// Compares the lines below the heading, in any order.
#[track_caller]
fn assert_chart(schedule: impl Schedule, expected: &str) {
    fn sorted(text: &str) -> Vec<&str> {
        let mut lines: Vec<_> = text.trim().lines().map(str::trim).collect();
        lines.sort_unstable();
        lines
    }
    let chart = schedule.mermaid();
    assert_eq!(sorted(chart.strip_prefix("flowchart TD\n").unwrap()), sorted(expected), "{chart}");
}

#[test]
fn readers_lie_between_writers() {
    schedule! { struct Frame for Game { walk, look, look, walk, tick } }
    assert_chart(
        Frame::new(),
        r#"
        n0["walk"]
        n1["look"]
        n2["look"]
        n3["walk"]
        n4["tick"]
        n0 -->|"Position"| n1
        n0 -->|"Position"| n2
        n1 -->|"Position"| n3
        n2 -->|"Position"| n3
        "#,
    );
}

#[test]
fn an_edge_names_what_is_contested() {
    schedule! { struct Frame for Game with u8 { shoot, count, show, show, spawn, spawn } }
    assert_chart(
        Frame::new(),
        r#"
        n0["shoot"]
        n1["count"]
        n2["show (calling thread)"]
        n3["show (calling thread)"]
        n4["spawn"]
        n5["spawn"]
        n0 -->|"Hit"| n1
        n1 -->|"Score"| n2
        n1 -->|"Score"| n3
        n2 -->|"context"| n3
        n4 -->|"entity ids"| n5
        "#,
    );
}

#[test]
fn an_edge_names_the_rule_behind_it() {
    schedule! { struct Inner for Game { tick } }
    schedule! { struct Frame for Game { walk, Inner.run_if(playing).after(walk), save, shoot } }
    assert_chart(
        Frame::new(),
        r#"
        n0["walk"]
        n1{"playing"}
        n2(["Inner"])
        n3["tick"]
        n4["save"]
        n5["shoot"]
        n0 -->|"after"| n1
        n1 -->|"run_if"| n2
        n2 -->|"contains"| n3
        n4 -->|"may fail"| n5
        "#,
    );
}

#[test]
fn barriers_join_the_ends_of_what_they_separate() {
    schedule! { struct Frame for Game { walk, look, tick, flush, reset, walk, shoot } }
    assert_chart(
        Frame::new(),
        r#"
        n0["walk"]
        n1["look"]
        n2["tick"]
        n3(["flush"])
        n4["reset"]
        n5["walk"]
        n6["shoot"]
        n0 -->|"Position"| n1
        n1 -->|"flush"| n3
        n2 -->|"flush"| n3
        n3 -->|"exclusive"| n4
        n4 -->|"exclusive"| n5
        n4 -->|"exclusive"| n6
        "#,
    );
}

#[test]
fn a_fuse_is_one_box_and_angle_brackets_are_escaped() {
    schedule! { struct Frame for Game { fuse { walk, tick }, tick, take::<Entity> } }
    assert_chart(
        Frame::new(),
        r#"
        n0["fuse { walk, tick }"]
        n3["tick"]
        n4["take::#lt;Entity#gt;"]
        n0 -->|"Timer#lt;u8#gt;"| n3
        "#,
    );
}
