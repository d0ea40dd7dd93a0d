use std::cell::Cell;
use std::thread;

use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Mesh(*const u32);
#[derive(Component)]
struct Visits(Cell<u32>);

world! { struct Game { components: [Position, Mesh] } }
world! { struct Counted { resources: [Cell<u32>] } }

fn deform(mut meshes: Query<&mut Mesh>) {
    // expect: `*const u32: Send`
    meshes.par_for_each(|_| {});
}

fn visit(mut all: Query<&Visits>) {
    // expect: `Cell<u32>: Sync`
    all.par();
}

fn capture(mut all: Query<&Position>) {
    let count = Cell::new(0);
    // expect: `Cell<i32>` cannot be shared between threads safely
    all.par_for_each(|_| count.set(1));
}

fn sum(mut all: Query<&Position>) {
    let mut total = 0.0;
    // expect: cannot assign to `total`
    all.par_for_each(|position| total += position.0);
}

fn collect(mut all: Query<Entity>) {
    // expect 2 times: a parallel loop cannot write to `&mut Vec<
    all.par().for_each_with(&mut Vec::<Entity>::new(), |_, _| {});
}

fn keep(mut all: Query<&mut Position>) {
    let kept = std::sync::Mutex::new(Vec::new());
    // expect: borrowed data escapes outside of closure
    all.par_for_each(|position| kept.lock().unwrap().push(position));
}

fn look_up(mut all: Query<Entity>, visits: Query<&Visits>) {
    // expect: `Cell<u32>` cannot be shared between threads safely
    all.par_for_each(|entity| _ = visits.get(entity));
}

fn command(mut all: Query<Entity>, mut commands: ParCommands<Counted>) {
    // expect 2 times: cannot be shared between threads safely
    all.par_for_each(|_| _ = &commands);
}

fn send(mut game: Game) {
    // expect: `*const u32` cannot be sent between threads safely
    thread::spawn(move || game.clear());
}

fn share(game: &'static Counted) {
    // expect: `Cell<u32>` cannot be shared between threads safely
    thread::spawn(|| game.len());
}

fn main() {}
