use std::rc::Rc;

use ecs::prelude::*;

#[derive(Component)]
struct Mesh(Rc<u32>);

world! { struct Game { components: [Mesh] } }

fn clear(mut all: Query<Entity>, mut commands: ParCommands<Game>) {
    // expect: a parallel loop cannot queue commands in this world: `Mesh` is not `Send`
    all.par().for_each_with(&mut commands, |entity, commands| commands.despawn(entity));
}

fn main() {
    Game::new().run(clear);
}
