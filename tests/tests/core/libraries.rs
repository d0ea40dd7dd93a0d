//! What a game can write, a library can, without naming a world.

use ecs::prelude::*;
use ecs::template::Templates;

mod orchard {
    use ecs::data::DataWorld;
    use ecs::library::Standalone;
    use ecs::prelude::*;
    use ecs::template::Templates;
    use ecs::{Includes, ResourceIn};
    use serde::{Deserialize, Serialize};

    #[derive(Component, Data, Serialize, Deserialize, Clone, Default)]
    #[component(hooks(generic))]
    pub struct Tree;

    #[derive(Component)]
    pub struct Apple(pub u32);

    impl<W: Includes<Orchard>> Hooks<W> for Tree {
        type Param<'w> = Commands<'w, W>;

        fn on_insert(&self, _: Entity, commands: &mut Commands<W>) {
            commands.spawn(Apple(0));
        }
    }

    group! { pub struct Orchard { components: [Tree, Apple] } }

    fn plant<W: DataWorld>(templates: Res<Templates<W>>, mut commands: Commands<W>) {
        templates.get("tree").unwrap().spawn(&mut commands).unwrap();
    }

    fn ripen(apple: &mut Apple, mut days: Local<u32>) {
        *days += 1;
        apple.0 = *days;
    }

    systems! { struct Day for W where W: Includes<Orchard> { ripen } }

    fn summer<W: Includes<Orchard>>(mut world: Exclusive<W>, mut day: Local<Standalone<Day, W>>) {
        (0..3).for_each(|_| day.run(&mut world).unwrap());
    }

    systems! {
        pub struct Year for W where W: Includes<Orchard> + DataWorld, Templates<W>: ResourceIn<W> {
            plant::<W>.run_if(ecs::condition::run_once),
            summer::<W>,
        }
    }
}

#[test]
fn hooks_templates_and_substeps() {
    world! { struct Farm { resources: [Templates<Farm>], groups: [orchard::Orchard] } }
    schedule! { struct Frame for Farm { orchard::Year } }

    let (mut farm, mut frame) = (Farm::new(), Frame::new());
    let file = ("tree.json", r#"{"ref": "tree", "components": {"Tree": {}}}"#);
    *farm.resource_mut() = ecs::template::Loader::<Farm>::new().parse([file]).unwrap();
    frame.run(&mut farm);
    frame.run_parallel(&mut farm);
    assert_eq!(farm.query::<&orchard::Apple>().single().unwrap().0, 6);
}
