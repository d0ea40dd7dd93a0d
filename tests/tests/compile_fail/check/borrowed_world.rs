use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);

world! { struct Game { components: [Position], resources: [u32] } }

fn despawn_while_iterating(game: &mut Game) {
    for entity in game.query::<Entity>() {
        // expect: cannot borrow `*game` as mutable more than once
        game.despawn(entity).unwrap();
    }
}

fn spawn_while_reading(game: &mut Game) {
    for position in game.query_ref::<&Position>() {
        // expect: cannot borrow `*game` as mutable because it is also borrowed as immutable
        game.spawn(Position(position.0));
    }
}

fn read_after_removal(game: &mut Game, entity: Entity) -> f32 {
    let position = game.get::<Position>(entity).unwrap();
    // expect: cannot borrow `*game` as mutable because it is also borrowed as immutable
    game.remove::<Position>(entity);
    position.0
}

fn outlive_the_world() -> &'static u32 {
    let game = Game::new();
    // expect: cannot return value referencing local variable `game`
    game.resource::<u32>()
}

fn two_items(mut all: Query<&mut Position>, a: Entity, b: Entity) {
    let first = all.get_mut(a).unwrap();
    // expect: cannot borrow `all` as mutable more than once
    first.0 = all.get_mut(b).unwrap().0;
}

fn read_while_writing(mut all: Query<&mut Position>) {
    for position in &mut all {
        // expect: cannot borrow `all` as immutable because it is also borrowed as mutable
        position.0 = all.single().unwrap().0;
    }
}

fn write_through_shared(all: Query<&mut Position>) {
    for position in &all {
        // expect: which is behind a `&` reference
        position.0 = 0.0;
    }
}

fn remove_while_viewing(mut view: ViewMut<Position>) {
    for (entity, _) in view.iter() {
        // expect: cannot borrow `view` as mutable because it is also borrowed as immutable
        view.remove(entity);
    }
}

fn two_slices(mut all: Query<&mut Position>) {
    let first = all.slices_mut().next().unwrap();
    // expect: cannot borrow `all` as mutable more than once
    first.swap_with_slice(all.slices_mut().next().unwrap());
}

fn main() {}
