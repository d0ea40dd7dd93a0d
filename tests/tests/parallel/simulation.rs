//! A world, and systems whose results depend on every order that the promise covers.

use std::cell::Cell as Shared;
use std::rc::Rc;

use ecs::Tick;
use ecs::prelude::*;

use crate::threads::{dawdle, mix};

#[derive(Component)]
#[component(track)]
pub struct Cell<const N: usize>(u64);

#[derive(Component)]
#[component(soa)]
pub struct Body {
    x: f32,
    mass: f32,
}

#[derive(Default)]
pub struct Digest<const N: usize>(u64);

#[derive(Default)]
pub struct ThreadBound(Rc<Shared<u64>>);

pub struct Ping<const N: usize>(Entity, u64);

world! {
    pub struct Game {
        components: [Cell<0>, Cell<1>, Cell<2>, Cell<3>, Body],
        resources: [Digest<0>, Digest<1>, Digest<2>, ThreadBound],
        events: [Ping<0>, Ping<1>],
    }
}

impl<const N: usize> Digest<N> {
    fn add(&mut self, values: impl IntoIterator<Item = u64>) {
        self.0 = values.into_iter().fold(mix(self.0, 1), mix);
    }
}

fn creature(seed: u64) -> impl Bundle<Game> {
    let value = |part| Some(mix(seed, part)).filter(|value| !value.is_multiple_of(8));
    (
        Cell::<0>(seed),
        value(1).map(Cell::<1>),
        value(2).map(Cell::<2>),
        value(3).map(Cell::<3>),
        Body { x: 0.0, mass: 1.0 / (1 + seed % 1000) as f32 },
    )
}

/// More blocks than one tile of a `fuse`: some full, and some with holes.
pub fn populated() -> Game {
    let mut game = Game::new();
    let all: Vec<_> = game.spawn_batch((0..1200).map(|n| creature(mix(7, n)))).collect();
    all.into_iter().skip(900).step_by(5).for_each(|entity| game.despawn(entity).unwrap());
    game
}

const PER_ENTITY: u64 = 1500;

pub fn blend<const I: usize, const J: usize>(cell: &mut Cell<I>, other: &Cell<J>) {
    dawdle(PER_ENTITY);
    cell.0 = mix(cell.0, other.0);
}

pub fn nudge<const I: usize, const R: usize>(mut cell: Mut<Cell<I>>, digest: Res<Digest<R>>) {
    dawdle(PER_ENTITY);
    if mix(cell.0, digest.0).is_multiple_of(3) {
        cell.0 = mix(cell.0, 3);
    }
}

pub fn react<const I: usize, const J: usize>(cell: &mut Cell<I>, _: Changed<Cell<J>>) {
    dawdle(PER_ENTITY);
    cell.0 = mix(cell.0, 5);
}

pub fn drift<const I: usize>(body: BodyMut, cell: &Cell<I>) {
    dawdle(PER_ENTITY);
    *body.x = *body.x * 0.9 + (cell.0 % 1000) as f32 * *body.mass;
}

pub fn shout<const I: usize, const E: usize>(
    entity: Entity,
    cell: &Cell<I>,
    mut pings: EventWriter<Ping<E>>,
) {
    dawdle(PER_ENTITY);
    if cell.0.is_multiple_of(16) {
        pings.send(Ping(entity, cell.0));
    }
}

fn meddle(entity: Entity, roll: u64, commands: &mut ParCommands<Game>) {
    match roll % 150 {
        0 => commands.despawn(entity),
        1 => commands.spawn(creature(mix(roll, 1))),
        2 => commands.insert(entity, Cell::<1>(roll)),
        3 => commands.remove::<Cell<2>>(entity),
        4 => commands.disable(entity),
        5 => commands.queue(move |game| game.resource_mut::<Digest<0>>().add([roll])),
        _ => {}
    }
}

pub fn cull<const I: usize>(entity: Entity, cell: &Cell<I>, mut commands: ParCommands<Game>) {
    dawdle(PER_ENTITY);
    meddle(entity, cell.0, &mut commands);
}

pub fn watch<const I: usize, const R: usize>(
    changed: Query<Entity, Changed<Cell<I>>>,
    added: Query<Entity, Added<Cell<I>>>,
    mut removed: RemovedComponents<Cell<I>>,
    mut digest: ResMut<Digest<R>>,
) {
    dawdle(2);
    digest.add(changed.iter().chain(&added).chain(removed.read()).map(Entity::to_bits));
}

pub fn listen<const E: usize, const R: usize>(
    mut pings: EventReader<Ping<E>>,
    mut digest: ResMut<Digest<R>>,
) {
    dawdle(2);
    digest.add(pings.read().map(|ping| mix(ping.0.to_bits(), ping.1)));
}

pub fn breed<const I: usize, const E: usize>(
    cells: Query<&Cell<I>>,
    mut commands: Commands<Game>,
    mut pings: EventWriter<Ping<E>>,
) {
    dawdle(2);
    for cell in cells.iter().take(8) {
        pings.send(Ping(commands.spawn(creature(mix(cell.0, 2))), cell.0));
    }
}

pub fn restructure<const I: usize, const J: usize>(
    cells: Query<(Entity, &Cell<I>)>,
    mut view: ViewMut<Cell<J>>,
) {
    dawdle(2);
    for (entity, cell) in &cells {
        match cell.0 % 40 {
            0 => _ = view.remove(entity),
            1..4 => _ = view.insert(entity, Cell(cell.0)).unwrap(),
            _ => {}
        }
    }
}

pub fn census<const I: usize, const R: usize>(
    lacking: Query<Entity, Without<Cell<I>>>,
    mut digest: ResMut<Digest<R>>,
) {
    dawdle(2);
    digest.add(lacking.iter().map(Entity::to_bits));
}

pub fn weigh<const R: usize>(mut bodies: Query<BodyRef>, mut digest: ResMut<Digest<R>>) {
    let step = |sum: f32, body: BodyRef| {
        dawdle(PER_ENTITY);
        sum + body.x * body.mass
    };
    digest.add([bodies.par().threshold(0).fold(|| 0.0, step, |a, b| a + b).to_bits().into()]);
}

pub fn scatter<const I: usize, const E: usize>(
    mut cells: Query<(Entity, &mut Cell<I>)>,
    mut commands: ParCommands<Game>,
    mut pings: EventWriter<Ping<E>>,
) {
    let outputs = (&mut commands, &mut pings);
    cells.par().threshold(0).for_each_with(outputs, |(entity, cell), (commands, pings)| {
        dawdle(PER_ENTITY);
        cell.0 = mix(cell.0, 11);
        meddle(entity, cell.0, commands);
        if cell.0.is_multiple_of(16) {
            pings.send(Ping(entity, cell.0));
        }
    });
}

pub fn tally<const R: usize>(bound: ResMut<ThreadBound>, digest: Res<Digest<R>>) {
    dawdle(2);
    bound.0.set(mix(bound.0.get(), digest.0));
}

pub fn audit<const R: usize>(digest: Res<Digest<R>>, mut runs: Local<u32>) -> Result<(), String> {
    dawdle(2);
    *runs += 1;
    if *runs == 2 { Err(digest.0.to_string()) } else { Ok(()) }
}

pub fn overhaul(mut game: Exclusive<Game>) {
    let seed = mix(game.resource::<Digest<1>>().0, game.len() as u64);
    game.spawn(creature(seed));
    game.run(nudge::<0, 1>);
}

pub fn often<const R: usize>(digest: Res<Digest<R>>, mut runs: Local<u64>) -> bool {
    dawdle(2);
    *runs += 1;
    !mix(digest.0, *runs).is_multiple_of(3)
}

/// An entity, whether it is disabled, its cells, and the bits of its position.
type Row = (Entity, bool, [Option<u64>; 4], Option<u32>);

/// All that can be seen of a world.
#[derive(PartialEq)]
pub struct Observation {
    pub entities: Vec<Row>,
    pub digests: [u64; 4],
    pub events: [Vec<(Entity, u64)>; 2],
    /// For each cell, the entities where it has changed and those where it was added.
    pub marks: [[Vec<Entity>; 2]; 4],
    pub error: Option<String>,
}

impl Observation {
    pub fn of(game: &Game, since: Tick, error: Option<String>) -> Self {
        type Cells<'w> =
            (Option<&'w Cell<0>>, Option<&'w Cell<1>>, Option<&'w Cell<2>>, Option<&'w Cell<3>>);
        let all = game.query_filtered_ref::<(Entity, Cells, Option<BodyRef>), IncludeDisabled>();
        let entities = all.iter().map(|(entity, (a, b, c, d), body)| {
            let cells = [a.map(|a| a.0), b.map(|b| b.0), c.map(|c| c.0), d.map(|d| d.0)];
            (entity, game.is_disabled(entity), cells, body.map(|body| body.x.to_bits()))
        });
        Self {
            entities: entities.collect(),
            digests: [
                game.resource::<Digest<0>>().0,
                game.resource::<Digest<1>>().0,
                game.resource::<Digest<2>>().0,
                game.resource::<ThreadBound>().0.get(),
            ],
            events: [
                game.events::<Ping<0>>().map(|ping| (ping.0, ping.1)).collect(),
                game.events::<Ping<1>>().map(|ping| (ping.0, ping.1)).collect(),
            ],
            marks: [marks::<0>, marks::<1>, marks::<2>, marks::<3>].map(|of| of(game, since)),
            error,
        }
    }

    /// Names the part that differs, since the whole is too long to print.
    #[track_caller]
    pub fn assert_same(&self, other: &Self, case: &str) {
        assert_eq!(self.error, other.error, "{case}");
        assert!(self.entities == other.entities, "the entities differ: {case}");
        assert!(self.events == other.events, "the events differ: {case}");
        assert!(self.marks == other.marks, "the marks differ: {case}");
        assert_eq!(self.digests, other.digests, "{case}");
    }
}

fn marks<const N: usize>(game: &Game, since: Tick) -> [Vec<Entity>; 2]
where
    Cell<N>: ecs::In<Game>,
{
    [
        game.query_filtered_ref::<Entity, Changed<Cell<N>>>().since(since).iter().collect(),
        game.query_filtered_ref::<Entity, Added<Cell<N>>>().since(since).iter().collect(),
    ]
}
