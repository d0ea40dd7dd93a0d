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

#[test]
fn the_hidden_items_of_a_bundle_leave_those_of_another_bound_alone() {
    trait Collider {
        type Shape: Default;

        fn descendant_count(&self) -> usize;
    }

    impl Collider for Marker<Tag> {
        type Shape = u8;

        fn descendant_count(&self) -> usize {
            7
        }
    }

    fn describe<B: Bundle<Game> + Collider>(bundle: &B) -> (B::Shape, usize) {
        (B::Shape::default(), bundle.descendant_count())
    }

    assert_eq!(describe(&Marker::<Tag>(PhantomData)), (0, 7));
}
