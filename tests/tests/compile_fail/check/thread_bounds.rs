//! No way leads another thread to a value that is not `Send` or not `Sync`.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::MutexGuard;
use std::thread;

use ecs::prelude::*;

#[derive(Component)]
#[component(track)]
struct Plain(u32);
#[derive(Component)]
struct Visits(Cell<u32>);
#[derive(Component)]
struct Held(MutexGuard<'static, u32>);
#[derive(Component)]
#[component(soa)]
struct Body { visits: Cell<u32> }
#[derive(Component)]
struct Mesh(Rc<u32>);
#[derive(Default)]
struct Cache(Cell<u32>);
struct Loaded(Rc<u32>);

group! { struct Art { components: [Mesh] } }
world! { struct ByGroup { groups: [Art] } }
world! { struct ByEvent { events: [Loaded] } }
world! { struct Game { components: [Plain, Visits, Held, Body], resources: [Cache], events: [Loaded] } }

fn send(_: impl Send) {}

fn owners(by_group: ByGroup, by_event: ByEvent, builder: EntityBuilder<ByGroup>) {
    // expect: `Rc<u32>` cannot be sent between threads safely
    send(by_group);
    // expect: `Rc<u32>` cannot be sent between threads safely
    send(by_event);
    // expect: cannot be sent between threads safely
    send(builder);
}

fn parameters(cache: Res<Cache>, writer: EventWriter<Loaded>, whole: Exclusive<ByGroup>) {
    // expect: `Cell<u32>` cannot be shared between threads safely
    send(cache);
    // expect: `Rc<u32>` cannot be sent between threads safely
    send(writer);
    // expect: `Rc<u32>` cannot be sent between threads safely
    send(whole);
}

fn shared_marks(changed: Query<Entity, Changed<Plain>>, item: Mut<Plain>) {
    // expect: cannot be shared between threads safely
    send(&changed);
    // expect: cannot be sent between threads safely
    send(item);
}

fn command(mut commands: Commands<Game>, mesh: Rc<u32>) {
    // expect: `Rc<u32>` cannot be sent between threads safely
    commands.queue(move |_| drop(mesh));
}

#[derive(QueryData)]
struct Visitor<'w>(Option<&'w Visits>);

fn loops(mut derived: Query<Visitor>, mut by_field: Query<BodyRef>, mut held: Query<Mut<Held>>) {
    // expect: `Cell<u32>: Sync`
    derived.par();
    // expect: `Cell<u32>: Sync`
    by_field.par();
    // expect: MutexGuard<'static, u32>: Send`
    held.par();
}

fn results(mut all: Query<&Plain>) {
    // expect: `Rc<{integer}>` cannot be sent between threads safely
    all.par().fold(|| Rc::new(0), |sum, _| sum, |sum, _| sum);
}

fn scoped(all: Query<&Visits>) {
    // expect: `Cell<u32>` cannot be shared between threads safely
    thread::scope(|scope| _ = scope.spawn(|| all.count()));
}

#[derive(SystemParam)]
struct Cached<'w>(Res<'w, Cache>);

fn derived_term(_: Visitor) {}
fn derived_parameter(_: &Plain, _: Cached) {}
fn other_entities(_: &Plain, _: Query<&Visits>) {}
fn events(_: &Plain, _: EventWriter<Loaded>) {}
fn commands(_: Entity, _: ParCommands<ByGroup>) {}
fn marks(_: Mut<Plain>, _: Query<(), Or<(Changed<Plain>,)>>) {}
fn masks_alone(_: &Plain, _: With<Visits>) {}

schedule! {
    struct Frame for Game {
        // expect: can reach `Visits`, which is not `Send` and `Sync`
        derived_term.parallel(),
        // expect: can reach `Cache`, which is not `Send` and `Sync`
        derived_parameter.parallel(),
        // expect: can reach `Visits`, which is not `Send` and `Sync`
        other_entities.parallel(),
        // expect: can reach `Loaded`, which is not `Send` and `Sync`
        fuse { masks_alone, events }.parallel(),
        // expect: cannot take a change filter on `Plain` in a `Query` while it writes that component
        marks.parallel(),
        masks_alone.parallel(),
    }
}

// expect: can reach `Art::Mesh`, which is not `Send` and `Sync`
schedule! { struct Queueing for ByGroup { commands.parallel() } }

fn main() {}
