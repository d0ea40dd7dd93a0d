use ecs::prelude::*;

#[derive(Component)]
struct Plain(u32);
#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
struct Cell(u32);
#[derive(Component)]
#[component(immutable)]
struct Id(u32);
#[derive(Component)]
#[component(hooks)]
struct Hooked;
#[derive(Component)]
#[component(soa)]
struct Body {
    mass: f32,
}

impl Hooks for Hooked {
    type Param<'w> = ();
}

world! { struct Game { components: [Plain, Cell, Id, Hooked, Body, ChildOf] } }

fn changed(_: Query<Entity, Changed<Plain>>) {}
fn added(_: Entity, _: Added<Plain>) {}
fn removed(_: RemovedComponents<Plain>) {}
fn indexed(_: &mut Cell) {}
fn relation(_: Query<&mut ChildOf>) {}
fn immutable(_: Mut<Id>) {}
fn view_of_hooked(_: ViewMut<Hooked>) {}
fn view_of_relation(_: ViewMut<ChildOf>) {}
fn whole(_: &Body) {}
fn whole_mut(_: Query<&mut Body>) {}

schedule! {
    struct Frame for Game {
        // expect: system `changed` watches for changes to `Plain`, which is not tracked
        changed,
        // expect: system `added` watches for changes to `Plain`, which is not tracked
        added,
        // expect: system `removed` watches for changes to `Plain`, which is not tracked
        removed,
        // expect: system `indexed` changes `Cell` in place
        indexed,
        // expect: system `relation` changes `ChildOf` in place
        relation,
        // expect: system `immutable` changes `Id` in place
        immutable,
        // expect: system `view_of_hooked` takes a `ViewMut` of `Hooked`
        view_of_hooked,
        // expect: system `view_of_relation` takes a `ViewMut` of `ChildOf`
        view_of_relation,
        // expect: system `whole` asks for a reference to `Body`, which is stored field by field
        whole,
        // expect: system `whole_mut` asks for a reference to `Body`
        whole_mut,
    }
}

fn look_up(_: Lookup<Plain>) {}
// expect: `Plain` has no index
schedule! { struct Unindexed for Game { look_up } }

fn follow(_: Related<Plain>) {}
// expect: `Plain` is not a relation
schedule! { struct Unrelated for Game { follow } }

fn main() {}
