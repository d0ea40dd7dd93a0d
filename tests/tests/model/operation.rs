//! What can be done to a world, and how often each is chosen.

use ecs::save::Format;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;

use crate::bulk::{Bulk, Filter};
use crate::components::{Kind, Parts};
use crate::links::Link;
use crate::teams::TEAMS;

/// An entity, chosen when the operation runs. Numbers wrap around.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    Live(usize),
    /// Any entity that there has been, so often a dead one.
    Issued(usize),
    Newest,
}

/// What the world and commands can both do.
#[derive(Clone, Debug)]
pub enum Edit {
    Spawn(Parts),
    Despawn(Pick),
    Insert(Pick, Parts),
    Remove(Pick, Kind),
    Disable(Pick),
    Enable(Pick),
    Link(Link, Pick, Pick),
    Unlink(Link, Pick),
    Where(Filter, Bulk),
    Tidy(Tidy),
}

/// What must change nothing but order and memory.
#[derive(Clone, Copy, Debug)]
pub enum Tidy {
    Pack,
    PackSteps(usize),
    ShrinkToFit,
}

#[derive(Clone, Debug)]
pub enum Operation {
    Edit(Edit),
    Commands(Vec<Edit>),
    Build(Parts),
    /// A batch whose bundles have `Option`s, and so are spawned one by one.
    MixedBatch(Vec<Parts>),
    /// A batch of one component, which fills whole blocks.
    UniformBatch(Kind, u32),
    /// Despawns neighbours, which empties whole blocks.
    DespawnRun(Pick, usize),
    Clone(Pick),
    InsertIfNew(Pick, Parts),
    Take(Pick, Kind),
    Clear,
    Write(Pick, Kind, u32),
    WriteAll(Kind, u32),
    /// Inserts a value through a view, or removes it.
    ViewSet(Pick, Kind, Option<u32>),
    ViewClear(Kind),
    SkipTicks(u64),
    /// Runs one of two watchers of changes.
    Watch(usize),
    Join(Pick, u8),
    /// Gives every enabled entity one team, or none.
    JoinAll(Option<u8>),
    /// Takes a snapshot, does these, and restores it.
    Detour(Vec<Operation>),
    /// Goes on in a new world that has loaded a save of this one.
    Reload(Format),
}

fn pick() -> impl Strategy<Value = Pick> {
    prop_oneof![
        4 => (0..1000_usize).prop_map(Pick::Live),
        4 => favourite(),
        1 => (0..1000_usize).prop_map(Pick::Issued),
        1 => Just(Pick::Newest),
    ]
}

/// A few entities get much attention, so that chains and cycles come about.
fn favourite() -> impl Strategy<Value = Pick> {
    (0..4_usize).prop_map(Pick::Live)
}

fn kind() -> impl Strategy<Value = Kind> {
    select(&Kind::ALL[..])
}

fn value() -> impl Strategy<Value = u32> {
    0..1000_u32
}

fn parts() -> impl Strategy<Value = Parts> {
    btree_map(kind(), value(), 0..5)
}

fn bulk() -> impl Strategy<Value = Bulk> {
    prop_oneof![
        2 => Just(Bulk::InsertTag),
        2 => value().prop_map(Bulk::InsertSparse),
        2 => value().prop_map(Bulk::InsertPlainAndDense),
        4 => kind().prop_map(Bulk::Remove),
        1 => Just(Bulk::Despawn),
    ]
}

fn tidy() -> impl Strategy<Value = Tidy> {
    prop_oneof![
        1 => Just(Tidy::Pack),
        4 => (1..7_usize).prop_map(Tidy::PackSteps),
        1 => Just(Tidy::ShrinkToFit),
    ]
}

fn edit() -> impl Strategy<Value = Edit> {
    let link = || select(&Link::ALL[..]);
    prop_oneof![
        3 => parts().prop_map(Edit::Spawn),
        2 => pick().prop_map(Edit::Despawn),
        4 => (pick(), parts()).prop_map(|(entity, parts)| Edit::Insert(entity, parts)),
        3 => (pick(), kind()).prop_map(|(entity, kind)| Edit::Remove(entity, kind)),
        1 => pick().prop_map(Edit::Disable),
        1 => pick().prop_map(Edit::Enable),
        6 => (link(), pick(), pick()).prop_map(|(link, from, to)| Edit::Link(link, from, to)),
        1 => (link(), pick()).prop_map(|(link, entity)| Edit::Unlink(link, entity)),
        2 => (select(&Filter::ALL[..]), bulk()).prop_map(|(filter, bulk)| Edit::Where(filter, bulk)),
        4 => tidy().prop_map(Edit::Tidy),
    ]
}

/// The operations that a restore can undo.
fn undoable() -> impl Strategy<Value = Operation> {
    let view_set = (pick(), kind(), proptest::option::of(value()));
    prop_oneof![
        80 => edit().prop_map(Operation::Edit),
        24 => vec(edit(), 0..12).prop_map(Operation::Commands),
        4 => parts().prop_map(Operation::Build),
        4 => vec(parts(), 0..10).prop_map(Operation::MixedBatch),
        6 => (kind(), 0..150_u32).prop_map(|(kind, count)| Operation::UniformBatch(kind, count)),
        6 => (pick(), 0..150_usize).prop_map(|(first, count)| Operation::DespawnRun(first, count)),
        6 => pick().prop_map(Operation::Clone),
        6 => (pick(), parts()).prop_map(|(entity, parts)| Operation::InsertIfNew(entity, parts)),
        6 => (pick(), kind()).prop_map(|(entity, kind)| Operation::Take(entity, kind)),
        1 => Just(Operation::Clear),
        16 => (pick(), kind(), value()).prop_map(|(at, kind, n)| Operation::Write(at, kind, n)),
        4 => (kind(), value()).prop_map(|(kind, value)| Operation::WriteAll(kind, value)),
        12 => view_set.prop_map(|(at, kind, value)| Operation::ViewSet(at, kind, value)),
        2 => kind().prop_map(Operation::ViewClear),
        8 => (pick(), 0..TEAMS).prop_map(|(entity, team)| Operation::Join(entity, team)),
        2 => proptest::option::of(0..TEAMS).prop_map(Operation::JoinAll),
    ]
}

pub fn any_operation() -> impl Strategy<Value = Operation> {
    prop_oneof![
        175 => undoable(),
        6 => vec(undoable(), 0..12).prop_map(Operation::Detour),
        3 => select(&[Format::Json, Format::Ron, Format::Postcard][..]).prop_map(Operation::Reload),
        2 => ((1_u64 << 32) - 8..1 << 32).prop_map(Operation::SkipTicks),
        24 => prop_oneof![3 => Just(0), 1 => Just(1)].prop_map(Operation::Watch),
    ]
}
