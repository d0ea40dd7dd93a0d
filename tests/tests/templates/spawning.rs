//! Overrides, batches and systems.

use std::sync::atomic::{AtomicU32, Ordering};

use ecs::prelude::*;
use ecs::template::{Loader, Templates};
use ecs::value::Value;
use serde::{Deserialize, Serialize};

use crate::world::*;

const ORC: &str = "<entity ref='Orc'>
  <components><name>orc</name><position x='1' y='2'/><hitbox type='box' width='1' height='2' label='3'/></components>
  <children><entity><components><hostile/></components></entity></children>
</entity>";

#[test]
fn an_unknown_template_spawns_nothing() {
    let mut game = Game::new();
    let error = load("t.xml", ORC).unwrap().spawn("orc", &mut game).unwrap_err();
    assert_eq!((error.nearest(), game.len()), (Some("Orc"), 0));
}

#[test]
fn fields_and_components_can_be_overridden() {
    let (templates, mut game) = (load("t.xml", ORC).unwrap(), Game::new());
    let (orc, prey) = (templates.get("Orc").unwrap(), game.spawn(()));
    let changed = orc
        .with_value("position.y", 9)
        .and_then(|t| t.with_value("look.pivot.x", 4)?.with_value("target", prey))
        .unwrap();
    let changed =
        changed.instance().unwrap().with((Name::new("chief"), Secret(1))).spawn(&mut game);
    assert_eq!(game.get(changed), Some(&Position { x: 1.0, y: 9.0 }));
    assert_eq!(game.get::<Look>(changed).unwrap().pivot, Pivot { x: 4.0, ..Pivot::default() });
    assert_eq!(
        (game.get(changed), game.get(changed)),
        (Some(&Target(Some(prey))), Some(&Secret(1)))
    );
    assert_eq!(game.name(changed), Some(&Name::new("chief")));

    let plain = orc.spawn(&mut game).unwrap();
    assert_eq!(
        (game.get(plain), game.name(plain)),
        (Some(&Position { x: 1.0, y: 2.0 }), Some(&Name::new("orc")))
    );
    assert_eq!(orc.with_value("hitbox.lable", "a").unwrap_err().nearest(), Some("label"));
}

#[test]
fn a_batch_gives_each_entity_its_own_values_and_children() {
    let (templates, mut game) = (load("t.xml", ORC).unwrap(), Game::new());
    let place = |n| Position { x: n as f32, y: 0.0 };
    let orcs = templates.get("Orc").unwrap().spawn_batch(&mut game, (0..100).map(place)).unwrap();
    assert_eq!((orcs.len(), game.len()), (100, 200));
    for (n, &orc) in orcs.iter().enumerate() {
        assert_eq!(game.get(orc), Some(&place(n)));
        assert_eq!(game.get(orc), Some(&Hitbox::Box { width: 1, height: 2, label: "3".into() }));
        assert_eq!(game.related::<ChildOf>(orc).count(), 1);
    }
    // Born with all their components, they lie side by side and not between their children.
    assert!(orcs[..64].windows(2).all(|pair| pair[1].index() == pair[0].index() + 1));
}

components! {
    #[derive(Clone)]
    struct Serial(u32);
}

impl Default for Serial {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Component)]
struct Tent;

world! {
    struct Camp { components: [Tent, Serial, ChildOf], resources: [Templates<Camp>] }
}

#[test]
fn a_system_spawns_from_a_resource_through_commands() {
    fn pitch(templates: Res<Templates<Camp>>, mut commands: Commands<Camp>) {
        let tent = templates.spawn("Tent", &mut commands).unwrap();
        commands.insert(tent, Tent);
    }
    fn assert_thread_safe(_: &(impl Send + Sync)) {}

    let mut camp = Camp::new();
    let file = r#"(ref: "Tent", children: [(components: [Serial]), (components: [Serial])])"#;
    *camp.resource_mut() = Loader::<Camp>::new().parse([("t.ron", file)]).unwrap();
    assert_thread_safe(&camp);
    camp.run(pitch);
    camp.run(pitch);

    let tents = Vec::from_iter(camp.query_filtered::<Entity, With<Tent>>().iter());
    let children = tents.iter().flat_map(|&tent| camp.related::<ChildOf>(tent));
    let serials = Vec::from_iter(children.map(|child| camp.get::<Serial>(child).unwrap().0));
    assert!(
        serials.len() == 4 && serials.is_sorted_by(|a, b| a < b),
        "each has its own default: {serials:?}"
    );
}

#[test]
fn children_need_the_relation() {
    world! { struct Flat {} }
    let error =
        Loader::<Flat>::new().parse([("t.json", r#"{"ref": "A", "children": [{}]}"#)]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "t.json:1: a template with children needs `ChildOf` in the world"
    );
}

#[test]
fn an_override_can_empty_a_map() {
    components! {
        struct Prices(std::collections::BTreeMap<String, u8>);
    }
    world! { struct Shop { components: [Prices] } }
    let templates = Loader::<Shop>::new().parse([file_with("<prices bread='2'/>")]).unwrap();
    let (stall, mut shop) = (templates.get("T").unwrap(), Shop::new());
    let sold_out = stall.with_value("prices", Value::of(&Prices([].into())).unwrap()).unwrap();
    let [stall, sold_out] = [stall, &sold_out].map(|template| template.spawn(&mut shop).unwrap());
    assert_eq!(shop.get(stall), Some(&Prices([("bread".into(), 2)].into())));
    assert_eq!(shop.get(sold_out), Some(&Prices([].into())));
}
