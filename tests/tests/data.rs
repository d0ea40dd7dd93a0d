//! Components and resources by name.

#![forbid(unsafe_code)]

use std::collections::{BTreeMap, HashSet};

use ecs::data::{ComponentData, EntityFields, EntityUuid, ResourceData, Uuid};
use ecs::inspect::AnyResource;
use ecs::prelude::*;
use ecs::value::Value;
use serde::{Deserialize, Serialize};

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
#[data(name = "health", alias = "life", default = Health { current: 1, max: 9 })]
struct Health {
    current: u32,
    max: u32,
}

#[derive(Component, Data, Serialize, Deserialize, Clone, Copy)]
#[component(soa)]
struct Body {
    mass: f32,
    awake: bool,
}

#[derive(Component)]
struct Opaque;

#[derive(Data, Serialize, Deserialize, Default)]
struct Score(u64);

#[derive(Default)]
struct Cache;

mod library {
    use super::*;

    #[derive(Component, Data, Serialize, Deserialize)]
    struct Private(u8);

    #[derive(Component)]
    struct Hidden;

    #[derive(Data, Serialize, Deserialize)]
    struct Wind(f32);

    group! {
        pub struct Library { components: [Hidden, Private], resources: [#[data] Option<Wind>] }
    }
}

world! {
    struct Game {
        components: [Opaque, #[cfg(any())] Missing, Health, Body, Name, ChildOf],
        resources: [Cache, #[data] Score],
        events: [u8],
        groups: [#[cfg(any())] Absent, library::Library],
    }
}

fn component(name: &str) -> ComponentData<Game> {
    ComponentData::named(name).unwrap()
}

#[test]
fn the_tables_list_what_opted_in_with_the_groups() {
    let components = Vec::from_iter(ComponentData::<Game>::all().map(|c| (c.index(), c.name())));
    assert_eq!(
        components,
        [(1, "health"), (2, "Body"), (3, "Name"), (4, "ChildOf"), (6, "Private")]
    );
    assert!(ResourceData::<Game>::all().map(ResourceData::name).eq(["Score", "Wind"]));
    let others = AnyResource::<Game>::all().filter(|&any| ResourceData::of(any).is_none());
    assert!(others.map(AnyResource::name).eq(["Cache", "u8"]));
    assert_eq!((component("LIFE"), component("child_of").index()), (component("health"), 4));
    assert_eq!(ComponentData::<Game>::named("helth").unwrap_err().nearest(), Some("health"));
    assert!(
        ComponentData::<Game>::named("hidden").unwrap_err().message().contains("has not opted in")
    );
}

#[test]
fn components_are_added_patched_read_and_removed() {
    let (mut game, health) = (Game::new(), component("health"));
    let rat = game.spawn(Body { mass: 0.1, awake: true });
    assert_eq!(
        component("body").get(&game, rat).unwrap().unwrap().get("mass"),
        Some(&Value::from(0.1))
    );
    assert_eq!(health.get(&game, rat).unwrap(), None);

    health.set(&mut game, rat, &Value::map([("current", 5)])).unwrap();
    assert_eq!(game.get(rat), Some(&Health { current: 5, max: 9 }));
    health.set(&mut game, rat, &Value::map([("max", 20.0)])).unwrap();
    assert_eq!(
        health.set(&mut game, rat, &Value::map([("max", -1)])).unwrap_err().field(),
        "health.max"
    );
    assert_eq!(game.get(rat), Some(&Health { current: 5, max: 20 }));
    assert!(health.is_on(&game, rat) && health.remove(&mut game, rat) && !health.is_on(&game, rat));

    let mut builder = EntityBuilder::new();
    component("private").add_to(&mut builder, &Value::from(7)).unwrap();
    let secretive = game.spawn(builder);
    assert_eq!(component("private").get(&game, secretive).unwrap(), Some(Value::from(7)));
}

#[test]
fn setting_a_relation_keeps_its_rules() {
    let (mut game, child_of) = (Game::new(), component("ChildOf"));
    let (parent, child) = (game.spawn(()), game.spawn(()));
    child_of.set(&mut game, child, &Value::from(parent)).unwrap();
    assert!(game.related::<ChildOf>(parent).eq([child]));
    assert_eq!(child_of.get(&game, child).unwrap(), Some(Value::from(parent)));
    assert!(
        child_of
            .set(&mut game, parent, &Value::from(child))
            .unwrap_err()
            .message()
            .contains("cycle")
    );
}

#[test]
fn resources_are_read_and_replaced() {
    let mut game = Game::new();
    ResourceData::named("score").unwrap().set(&mut game, &Value::from(u64::MAX)).unwrap();
    assert_eq!(game.resource::<Score>().0, u64::MAX);

    let wind = ResourceData::named("wind").unwrap();
    assert_eq!(wind.get(&game).unwrap(), Value::default());
    wind.set(&mut game, &Value::from(2)).unwrap();
    assert_eq!(wind.get(&game).unwrap(), Value::from(2.0));
}

#[derive(Data, Serialize, Deserialize, Debug, PartialEq)]
enum Order<T> {
    Wait,
    Follow(T),
    Both { first: Box<Self>, then: Box<Self> },
}

#[derive(Data, Serialize, Deserialize, Debug, PartialEq)]
struct Squad {
    leader: Option<Entity>,
    flanks: [Vec<Entity>; 2],
    grudges: BTreeMap<Entity, (String, Entity)>,
    seen: HashSet<Entity>,
    order: Order<Entity>,
    home: std::net::Ipv4Addr,
    trail: Result<(std::path::PathBuf, std::num::NonZero<u8>, Entity), ()>,
    #[data(no_entities)]
    foreign: Entity,
}

#[test]
fn handles_are_found_and_replaced_at_any_depth() {
    let entity = |n: u64| Entity::from_bits(1 << 32 | n).unwrap();
    let squad = |first: u64| Squad {
        leader: Some(entity(first)),
        flanks: [vec![entity(first + 1)], vec![entity(first + 2)]],
        grudges: [(entity(first + 3), ("theft".into(), entity(first + 4)))].into(),
        seen: [entity(first + 5)].into(),
        order: Order::Both {
            first: Box::new(Order::Wait),
            then: Box::new(Order::Follow(entity(first + 6))),
        },
        home: [1, 2, 3, 4].into(),
        trail: Ok(("camp".into(), std::num::NonZero::<u8>::MIN, entity(first + 7))),
        foreign: entity(99),
    };
    let (mut moved, mut found) = (squad(0), Vec::new());
    moved.visit_entities(&mut |entity| found.push(entity.index()));
    assert_eq!(found, [0, 1, 2, 3, 4, 5, 6, 7]);
    moved.map_entities(&mut |old| entity(u64::from(old.index()) + 10));
    assert_eq!(moved, squad(10));
    assert_eq!(Value::of(&moved).unwrap().read::<Squad>().unwrap(), moved);
}

#[test]
fn uuids_are_rolled_back_and_hashed() {
    world! { #[rollback] struct Realm { components: [EntityUuid] } }

    let [first, second] = [1, 2].map(|id| EntityUuid(Uuid::from_u128(id)));
    let mut realm = Realm::new();
    let king = realm.spawn(first);
    let (mut snapshot, checksum) = (Snapshot::new(), realm.checksum(&()));
    realm.snapshot(&(), &mut snapshot).unwrap();
    realm.insert(king, second).unwrap();
    assert_ne!(realm.checksum(&()), checksum);
    realm.restore(&mut (), &snapshot).unwrap();
    assert!(realm.lookup(&first).eq([king]) && realm.checksum(&()) == checksum);
}
