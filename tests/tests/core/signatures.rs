//! The operations of a signature.

use ecs::prelude::*;

#[derive(Component)]
struct Bit<const INDEX: usize>;

world! { struct Small { components: [Bit<0>, Bit<1>, Name] } }

const LEFT: SmallSignature = Small::signature_of::<(Bit<0>, Bit<1>)>();
const RIGHT: SmallSignature = Small::signature_of::<(Name, Bit<1>)>();

#[test]
fn set_operations_are_const() {
    assert_eq!(const { LEFT.union(RIGHT).bits() }, 0b111);
    assert_eq!(const { LEFT.intersection(RIGHT).bits() }, 0b010);
    assert_eq!(const { LEFT.difference(RIGHT).bits() }, 0b001);
    const {
        assert!(LEFT.intersects(RIGHT) && !LEFT.difference(RIGHT).intersects(RIGHT));
        assert!(!LEFT.contains(RIGHT) && LEFT.contains(LEFT.intersection(RIGHT)));
        assert!(RIGHT.has::<Name>() && !LEFT.has::<Name>());
        assert!(LEFT.difference(LEFT).is_empty() && LEFT.len() == 2);
    }
}

#[test]
fn debug_prints_names_in_index_order() {
    assert_eq!(format!("{RIGHT:?}"), "{Bit<1>, Name}");
    assert_eq!(format!("{:?}", SmallSignature::EMPTY), "{}");
}
