//! What must hold of a world, whatever user code has done to it.

use std::hint::black_box;

use ecs::prelude::*;
use ecs_tests::Payload;

use crate::kinds::{Fields, FieldsRef, Key, Link, Split, SplitRef, Whole};

/// The column's masks, the blocks' signatures and the entities agree.
fn assert_held_by<W: World, K: In<W>>(world: &W, holders: &[Entity]) {
    for &entity in holders {
        assert!(world.signature(entity).is_some_and(|signature| signature.has::<K>()));
    }
    let everyone = world.query_filtered_ref::<Entity, IncludeDisabled>();
    assert!(everyone.iter().filter(|&entity| world.has::<K>(entity)).eq(holders.iter().copied()));
    assert_eq!(everyone.count(), world.len());
}

pub fn assert_values<W: World, K: Whole + In<W>>(world: &W) {
    let mut holders = Vec::new();
    world.query_filtered_ref::<(Entity, &K), IncludeDisabled>().for_each(|(entity, value)| {
        assert_eq!(world.get::<K>(entity).map(K::number), Some(value.number()));
        holders.push(entity);
    });
    assert_held_by::<W, K>(world, &holders);
}

pub fn assert_fields<W: World, P: Payload>(world: &W)
where
    Split<P>: In<W>,
    Fields: In<W>,
{
    let mut holders = Vec::new();
    for (entity, split) in &world.query_filtered_ref::<(Entity, SplitRef<P>), IncludeDisabled>() {
        assert!(*split.byte == 7 && split.payload.number() < P::NUMBERS);
        holders.push(entity);
    }
    assert_held_by::<W, Split<P>>(world, &holders);
    for fields in &world.query_ref::<FieldsRef>() {
        assert!(black_box(&raw const *fields.wide).is_aligned() && fields.wide.0 == !fields.byte);
    }
}

pub fn assert_links<W: World, P: Payload>(world: &W)
where
    Link<P>: In<W>,
{
    let links = world.query_filtered_ref::<(Entity, &Link<P>), IncludeDisabled>();
    for (source, link) in &links {
        assert!(world.related::<Link<P>>(link.0).any(|it| it == source), "a link is not listed");
    }
    let everyone = world.query_filtered_ref::<Entity, IncludeDisabled>();
    let listed = everyone.iter().flat_map(|target| world.related::<Link<P>>(target));
    assert_eq!(listed.count(), links.count());
}

pub fn assert_index<W: World, P: Payload>(world: &W)
where
    Key<P>: In<W>,
{
    let keys = world.query_filtered_ref::<(Entity, &Key<P>), IncludeDisabled>();
    for wanted in (0..P::NUMBERS).map(|number| Key(P::new(number))) {
        let holders = keys.iter().filter(|(_, key)| **key == wanted).map(|(entity, _)| entity);
        assert!(world.lookup(&wanted).eq(holders), "the index is out of step");
    }
}
