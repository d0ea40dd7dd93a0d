//! A world with every kind of state, and random things to do to it.

use std::fmt::Write;

use ecs::prelude::*;
use ecs::rollback::Restored;
use proptest::prelude::*;

#[derive(Component, Rollback, Debug)]
#[component(track)]
pub struct Health(pub u32);

#[derive(Component, Rollback, Debug)]
#[component(track)]
pub struct Bag(pub Vec<u32>);

#[derive(Component, Rollback, Debug)]
#[component(sparse)]
pub struct Map(pub [u32; 9]);

#[derive(Component, Rollback, Clone, Copy, Debug)]
#[component(soa)]
pub struct Body {
    pub mass: u8,
    pub speed: f64,
}

#[derive(Component, Rollback, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
pub struct Team(pub u32);

#[derive(Component, Rollback, Debug)]
#[component(relation)]
pub struct Follows(pub Entity);

#[derive(Component, Rollback, Debug)]
#[component(hooks)]
pub struct Lit;

impl Hooks for Lit {
    type Param<'w> = ResMut<'w, Journal>;

    fn on_insert(&self, entity: Entity, journal: &mut ResMut<Journal>) {
        journal.0.push(format!("lit {entity}"));
    }

    fn on_remove(&self, entity: Entity, journal: &mut ResMut<Journal>) {
        journal.0.push(format!("dark {entity}"));
    }
}

/// All that systems and hooks have seen.
#[derive(Rollback, Default)]
pub struct Journal(Vec<String>);

#[derive(Rollback, Debug)]
pub struct Hit(u32);

group! {
    #[rollback]
    pub struct Gear { components: [Bag, Map], resources: [Journal] }
}

world! {
    #[rollback]
    pub struct Arena {
        components: [Health, Body, Team, Follows, ChildOf, Lit],
        events: [#[keep(3)] Hit],
        groups: [Gear],
    }
}

type News = Or<(Changed<Health>, Added<Bag>)>;

fn watch(
    changed: Query<Entity, News>,
    mut removed: RemovedComponents<Health>,
    mut journal: ResMut<Journal>,
) {
    let (changed, removed): (Vec<_>, Vec<_>) = (changed.iter().collect(), removed.read().collect());
    journal.0.push(format!("changed {changed:?}, removed {removed:?}"));
}

fn hurt(mut hits: EventReader<Hit>, mut all: Query<Mut<Health>>, mut journal: ResMut<Journal>) {
    journal.0.push(format!("missed {}", hits.missed()));
    for &Hit(amount) in hits.read() {
        for mut health in all.iter_mut().filter(|health| health.0 % 5 == amount % 5) {
            health.0 += amount;
        }
    }
}

fn breed(
    mut runs: Local<u32, Restored>,
    mut hits: EventWriter<Hit>,
    mut commands: Commands<Arena>,
) {
    *runs += 1;
    commands.spawn((Health(*runs), Team(*runs % TEAMS)));
    hits.send(Hit(*runs));
}

schedule! {
    #[rollback]
    pub struct Frame for Arena { watch, hurt, breed }
}

const TEAMS: u32 = 3;

/// Entities are chosen by their position among the live ones.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    Spawn { kind: u32, count: u32 },
    Despawn { first: usize, count: usize },
    Insert { entity: usize, other: usize, value: u32 },
    Remove { entity: usize, kind: u32 },
    Write { entity: usize },
    Toggle { entity: usize },
    Send(u32),
    Run,
}

pub fn actions(most: usize) -> impl Strategy<Value = Vec<Action>> {
    let entity = || 0..1000_usize;
    let action = prop_oneof![
        2 => (0..4_u32, 1..80_u32).prop_map(|(kind, count)| Action::Spawn { kind, count }),
        2 => (entity(), 1..90_usize).prop_map(|(first, count)| Action::Despawn { first, count }),
        5 => (entity(), 0..3_usize, 0..800_u32)
            .prop_map(|(entity, other, value)| Action::Insert { entity, other, value }),
        2 => (entity(), 0..6_u32).prop_map(|(entity, kind)| Action::Remove { entity, kind }),
        2 => entity().prop_map(|entity| Action::Write { entity }),
        1 => entity().prop_map(|entity| Action::Toggle { entity }),
        1 => (0..9_u32).prop_map(Action::Send),
        3 => Just(Action::Run),
    ];
    prop::collection::vec(action, 0..most)
}

pub struct Play {
    pub arena: Arena,
    pub frame: Frame,
}

impl Play {
    pub fn new(is_fixed: bool) -> Self {
        let fixed = || Arena::with_fixed_capacity(ecs::Capacity::new(5000));
        Self { arena: if is_fixed { fixed() } else { Arena::new() }, frame: Frame::new() }
    }

    pub fn act(&mut self, actions: &[Action]) {
        actions.iter().for_each(|&action| self.act_once(action));
    }

    fn act_once(&mut self, action: Action) {
        let (live, arena) = (self.live(), &mut self.arena);
        let pick =
            |at: usize| live.get(at % live.len().max(1)).copied().unwrap_or(Entity::PLACEHOLDER);
        // Edits that are refused, such as cycles, are a part of the game.
        match action {
            Action::Spawn { kind, count } => (0..count).for_each(|n| {
                match kind {
                    0 => arena.spawn(()),
                    1 => arena.spawn((Health(n), Body { mass: 1, speed: n.into() })),
                    2 => arena.spawn((Bag(vec![n]), Map([n; 9]), Team(n % TEAMS))),
                    _ => arena.spawn((Health(n), Follows(pick(0)))),
                };
            }),
            Action::Despawn { first, count } => {
                (first..first + count).for_each(|at| _ = arena.despawn(pick(at)));
            }
            Action::Insert { entity, other, value } => {
                let (entity, other) = (pick(entity), pick(other));
                _ = match value % 8 {
                    0 => arena.insert(entity, Health(value)).is_ok(),
                    1 => arena.insert(entity, Bag(vec![value; 3])).is_ok(),
                    2 => arena.insert(entity, Map([value; 9])).is_ok(),
                    3 => arena.insert(entity, Body { mass: 2, speed: value.into() }).is_ok(),
                    4 => arena.insert(entity, Team(value % TEAMS)).is_ok(),
                    5 => arena.insert(entity, Follows(other)).is_ok(),
                    6 => arena.insert(entity, ChildOf(other)).is_ok(),
                    _ => arena.insert(entity, Lit).is_ok(),
                };
            }
            Action::Remove { entity, kind } => match kind {
                0 => _ = arena.remove::<Health>(pick(entity)),
                1 => _ = arena.remove::<Bag>(pick(entity)),
                2 => _ = arena.remove::<Map>(pick(entity)),
                3 => _ = arena.remove::<Body>(pick(entity)),
                4 => _ = arena.remove::<Team>(pick(entity)),
                _ => _ = arena.remove::<Follows>(pick(entity)),
            },
            Action::Write { entity } => {
                arena.get_mut(pick(entity)).into_iter().for_each(|Bag(items)| items.push(1));
                arena.get_mut(pick(entity)).into_iter().for_each(|Map(cells)| cells[8] += 1);
                arena
                    .query_one::<BodyMut>(pick(entity))
                    .into_iter()
                    .for_each(|b| *b.speed += f64::from(*b.mass));
            }
            Action::Toggle { entity } if arena.is_disabled(pick(entity)) => {
                _ = arena.enable(pick(entity));
            }
            Action::Toggle { entity } => _ = arena.disable(pick(entity)),
            Action::Send(amount) => arena.send(Hit(amount)),
            Action::Run => self.frame.run(arena),
        }
    }

    fn live(&self) -> Vec<Entity> {
        self.arena.query_filtered_ref::<Entity, IncludeDisabled>().iter().collect()
    }

    /// What the public interface shows of the world, without any help from rollback.
    pub fn view(&self) -> String {
        let arena = &self.arena;
        let mut text = format!("{} entities\n", arena.len());
        for entity in self.live() {
            let followers: Vec<_> = arena.related::<Follows>(entity).collect();
            let children: Vec<_> = arena.related::<ChildOf>(entity).collect();
            let (shown, disabled) = (arena.debug(entity), arena.is_disabled(entity));
            writeln!(text, "{shown:?} {disabled} {followers:?} {children:?}").unwrap();
        }
        let teams: Vec<Vec<_>> = (0..TEAMS).map(|n| arena.lookup(&Team(n)).collect()).collect();
        let bagged: Vec<_> = arena.query_filtered_ref::<Entity, With<Bag>>().iter().collect();
        let bodies = arena.query_ref::<BodyRef>();
        let momentum: f64 = bodies.iter().map(|body| f64::from(*body.mass) * body.speed).sum();
        writeln!(text, "{momentum}").unwrap();
        let hits: Vec<_> = arena.events::<Hit>().collect();
        text + &format!("{teams:?}\n{bagged:?}\n{hits:?}\n{:#?}", arena.resource::<Journal>().0)
    }

    pub fn checksum(&self) -> u64 {
        self.arena.checksum(&self.frame)
    }
}
