//! The derive, and the implementations for the standard types.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::net::Ipv4Addr;
use std::num::Wrapping;
use std::sync::Arc;
use std::time::Duration;

use ecs::prelude::*;
use ecs::rollback::Digest;

/// Each value can be copied over each other, and no two have the same hash.
#[track_caller]
fn assert_distinct<T: Rollback + PartialEq + Debug, const N: usize>(values: [T; N]) {
    for (source, target) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
        let mut copy = target.duplicate();
        assert_eq!(&copy, target);
        copy.assign(source);
        assert_eq!(&copy, source);
        assert_eq!(Digest::of(&copy) == Digest::of(target), source == target);
    }
}

#[derive(Rollback, PartialEq, Debug)]
enum Tree<T> {
    Bare,
    Dead,
    Leaf(T),
    Fork { branches: Vec<Tree<T>> },
}

#[derive(Rollback)]
enum Never {}

#[derive(Rollback)]
struct Timer<Marker>(u32, PhantomData<Marker>);

#[derive(Rollback, PartialEq, Debug)]
struct Peer {
    #[rollback(digest = |address, digest| address.to_bits().digest(digest))]
    address: Ipv4Addr,
    #[rollback(no_digest)]
    is_local: bool,
}

#[derive(Rollback)]
struct Guarded(u32);

impl Drop for Guarded {
    fn drop(&mut self) {}
}

#[test]
fn standard_types_are_copied_and_told_apart() {
    assert_distinct([0, 1, 1_u128 << 64]);
    assert_distinct([0.5, f64::INFINITY, f64::NEG_INFINITY]);
    assert_distinct(["", "\0", "\0\0", "12345678", "123456789"].map(String::from));
    assert_distinct([None, Some(None), Some(Some(0_u8))]);
    assert_distinct([Ok(0_u8), Err(0_u8), Err(1)]);
    assert_distinct([(vec![], vec![0_u8]), (vec![0_u8], vec![]), (vec![1, 2], vec![3])]);
    assert_distinct([VecDeque::new(), [1_i8].into(), [1, 2].into(), [2, 1].into()]);
    assert_distinct([Box::<[u8]>::default(), [1].into(), [2].into()]);
    assert_distinct([BTreeMap::new(), [(1_u8, 2_u8)].into(), [(2, 1)].into()]);
    assert_distinct([HashMap::from([(1_u8, 2_u8), (3, 4)]), [(1, 4), (3, 2)].into(), [].into()]);
    assert_distinct([BTreeSet::new(), ['a'].into()]);
    assert_distinct([1, 2].map(|n| (Arc::new(n), Box::new(Wrapping(n)), 0..n)));
    assert_distinct([Duration::from_secs(1), Duration::from_nanos(1)]);
    assert_distinct(["rat", "bat"].map(Name::new));
}

#[test]
fn a_hash_table_keeps_its_order_but_is_hashed_without_it() {
    let [ours, theirs] = [(); 2].map(|()| (0..100).collect::<HashSet<u32>>());
    assert_eq!(Digest::of(&ours), Digest::of(&theirs));
    assert!(ours.duplicate().iter().eq(&ours));
}

#[test]
fn pointer_width_does_not_count() {
    assert_eq!(Digest::of(&(-1_isize, 7_usize)), Digest::of(&(-1_i32, 7_u32)));
}

#[test]
fn the_derive_covers_variants_and_recursion() {
    let fork = |branch| Tree::Fork { branches: vec![branch] };
    let leaf = Tree::Leaf::<u8>;
    assert_distinct([Tree::Bare, Tree::Dead, leaf(0), leaf(1), fork(Tree::Bare), fork(leaf(0))]);
}

#[test]
fn field_options_copy_by_clone_and_choose_the_hash() {
    let peer = |address, is_local| Peer { address: Ipv4Addr::from_bits(address), is_local };
    assert_distinct([peer(1, true), peer(2, false)]);
    assert_eq!(Digest::of(&peer(1, true)), Digest::of(&peer(1, false)));
}

#[test]
fn only_plain_data_is_copied_as_bytes() {
    fn is_bitwise<T: Rollback>() -> bool {
        T::BITWISE.get()
    }
    struct LacksRollback;
    assert!(is_bitwise::<(Timer<LacksRollback>, [Option<Entity>; 2], Peer, Never)>());
    assert!(!is_bitwise::<Guarded>() && !is_bitwise::<Tree<u8>>() && !is_bitwise::<(u8, String)>());
}
