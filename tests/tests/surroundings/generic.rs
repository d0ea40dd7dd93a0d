//! Derives ask of a type's parameters only what its fields need.

use std::marker::PhantomData;
use std::net::Ipv4Addr;

use ecs::data::{ComponentData, EntityFields};
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

struct Tag;

#[derive(Component, Data, Rollback, Serialize, Deserialize)]
struct Marker<T>(PhantomData<T>);

#[derive(Component, Data, Serialize, Deserialize, Default)]
#[data(default)]
struct Route<Hop, Owner> {
    #[data(no_entities)]
    hops: Vec<Hop>,
    owner: Option<Owner>,
}

#[derive(Component, Data, Serialize, Deserialize)]
struct Remote<T>(#[data(no_entities)] T);

world! { struct Game { components: [Marker<Tag>, Route<u8, u8>, Remote<Ipv4Addr>] } }

#[test]
fn a_parameter_that_holds_no_handles_needs_no_entity_fields() {
    for name in ["Marker", "Route", "Remote"] {
        assert_eq!(ComponentData::<Game>::named(name).unwrap().name(), name);
    }
    assert!(<Route<u8, u8> as Data>::DEFAULT.is_some());
}

#[test]
fn the_other_parameters_are_searched_for_handles() {
    let owner = Game::new().spawn(());
    let mut found = Vec::new();
    Route { hops: vec![Tag], owner: Some(owner) }.visit_entities(&mut |entity| found.push(entity));
    assert_eq!(found, [owner]);
}
