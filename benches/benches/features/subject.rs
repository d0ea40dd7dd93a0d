//! The workloads on `ecs`. They share one world type, as a game's features would.

use ecs::observer::On;
use ecs::prelude::*;
use ecs_bench_harness::Workload;
use ecs_bench_harness::features::{
    FAMILY, FUSE, Features, IGNITE, PARENTS, Pick, QUENCH, Unit, first_fuse, parent_in_tree,
};

#[derive(Component)]
#[component(track)]
struct Health(u32);

#[derive(Component)]
struct Fuse(u32);

#[derive(Component)]
struct Burning(u32);

#[derive(Component)]
#[component(hooks, immutable)]
struct Weight(u32);

#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(index(hash))]
struct Tile(u32);

struct Hit(u32);

struct Heal(u32);

struct Likes;

fn heal(event: On<Heal>, health: &mut Health) {
    health.0 += event.0;
}

#[derive(Default)]
struct Total(u64);

impl Hooks for Weight {
    type Param<'w> = ResMut<'w, Total>;

    fn on_insert(&self, _: Entity, total: &mut ResMut<Total>) {
        total.0 += u64::from(self.0);
    }

    fn on_remove(&self, _: Entity, total: &mut ResMut<Total>) {
        total.0 += 2 * u64::from(self.0);
    }
}

world! {
    struct Game {
        components: [Health, Fuse, Burning, Weight, Tile, ChildOf],
        resources: [Total],
        events: [Hit, Heal],
        links: [Likes],
        observers: [heal],
    }
}

fn regenerate(health: &mut Health) {
    health.0 += 1;
}

fn total_changes(mut changed: Query<&Health, Changed<Health>>, mut total: ResMut<Total>) {
    let mut sum = 0;
    changed.for_each(|health| sum += u64::from(health.0));
    total.0 += sum;
}

fn burn(entity: Entity, fuse: &mut Fuse, health: &Health, mut commands: Commands<Game>) {
    fuse.0 -= 1;
    match fuse.0 {
        IGNITE => commands.insert(entity, Burning(health.0)),
        QUENCH => commands.remove::<Burning>(entity),
        0 => {
            commands.despawn(entity);
            commands.spawn((Health(health.0 + 1), Fuse(FUSE)));
        }
        _ => {}
    }
}

fn strike(health: &Health, mut hits: EventWriter<Hit>) {
    hits.send(Hit(health.0));
}

fn total_hits<const SHIFT: u32>(mut hits: EventReader<Hit>, mut total: ResMut<Total>) {
    total.0 += hits.read().map(|hit| u64::from(hit.0 >> SHIFT)).sum::<u64>();
}

schedule! { struct ChangedFew for Game { total_changes } }
schedule! { struct ChangedAll for Game { regenerate, total_changes } }
schedule! { struct Burn for Game { burn } }
schedule! { struct Fight for Game { strike, total_hits::<0>, total_hits::<1> } }

type Systems = Box<dyn FnMut(&mut Game)>;

macro_rules! boxed {
    ($schedule:ty) => {{
        let mut schedule = <$schedule>::new();
        Box::new(move |game: &mut Game| schedule.run(game))
    }};
}

pub struct Subject {
    game: Game,
    systems: Systems,
    units: Vec<Entity>,
    families: Vec<Entity>,
}

impl Features for Subject {
    fn new(workload: Workload, units: u32) -> Option<Self> {
        let mut game = Game::new();
        let mut ids = Vec::new();
        for number in 0..units {
            let (health, index) = (Health(number), number as usize);
            ids.push(match workload {
                Workload::Commands => game.spawn((health, Fuse(first_fuse(number)))),
                Workload::Reparent if index >= PARENTS => {
                    game.spawn((health, ChildOf(ids[index % PARENTS])))
                }
                Workload::Propagate => game.spawn((
                    health,
                    Fuse(0),
                    parent_in_tree(index).map(|parent| ChildOf(ids[parent])),
                )),
                Workload::Lookups => game.spawn((health, Tile(number))),
                _ => game.spawn(health),
            });
        }
        let mut systems: Systems = match workload {
            Workload::ChangedFew => boxed!(ChangedFew),
            Workload::ChangedAll => boxed!(ChangedAll),
            Workload::Commands => boxed!(Burn),
            Workload::Events => boxed!(Fight),
            _ => Box::new(|_| {}),
        };
        if workload == Workload::ChangedFew {
            // Spawning counts as a change.
            systems(&mut game);
        }
        Some(Self { game, systems, units: ids, families: Vec::new() })
    }

    fn run_systems(&mut self) {
        (self.systems)(&mut self.game);
    }

    fn heal(&mut self, picks: &[Pick]) {
        let mut healths = self.game.query::<&mut Health>();
        for pick in picks {
            healths.get_mut(self.units[pick.unit]).unwrap().0 += pick.value;
        }
    }

    fn carry(&mut self, picks: &[Pick]) {
        for pick in picks {
            self.game.insert(self.units[pick.unit], Weight(pick.value)).unwrap();
        }
        for pick in picks {
            self.game.remove::<Weight>(self.units[pick.unit]);
        }
    }

    fn reparent(&mut self, picks: &[Pick]) {
        for pick in picks {
            self.game.insert(self.units[pick.unit], ChildOf(self.units[pick.parent()])).unwrap();
        }
        let parents = &self.units[..PARENTS];
        self.game.run(
            |children: Related<ChildOf>, healths: Query<&Health>, mut total: ResMut<Total>| {
                for (number, &parent) in (0..).zip(parents) {
                    for child in children.get(parent) {
                        total.0 += number * u64::from(healths.get(child).unwrap().0);
                    }
                }
            },
        );
    }

    fn spawn_families(&mut self, picks: &[Pick]) {
        for family in picks.chunks(FAMILY) {
            let parent = self.game.spawn(Health(0));
            for pick in family {
                self.game.spawn((Health(pick.value), ChildOf(parent)));
            }
            self.families.push(parent);
        }
    }

    fn despawn_families(&mut self) {
        self.families.drain(..).for_each(|parent| self.game.despawn(parent).unwrap());
    }

    fn relocate(&mut self, picks: &[Pick]) {
        for pick in picks {
            self.game.insert(self.units[pick.unit], Tile(pick.value)).unwrap();
        }
        self.game.run(|tiles: Lookup<Tile>, healths: Query<&Health>, mut total: ResMut<Total>| {
            for tile in picks.iter().flat_map(|pick| pick.neighbourhood()) {
                for unit in tiles.get(&Tile(tile)) {
                    total.0 += u64::from(healths.get(unit).unwrap().0);
                }
            }
        });
    }

    fn trigger(&mut self, picks: &[Pick]) {
        for pick in picks {
            self.game.trigger_at(self.units[pick.unit], Heal(pick.value)).unwrap();
        }
    }

    fn propagate(&mut self) {
        let roots = self.units[..PARENTS].iter().copied();
        self.game.run(|tree: Related<ChildOf>, mut units: Query<(&Health, &mut Fuse)>| {
            tree.propagate(roots.clone(), 0, |unit, above| {
                let (health, fuse) = units.get_mut(unit)?;
                fuse.0 = above + health.0;
                Some(fuse.0)
            });
        });
    }

    fn link(&mut self, links: &[(usize, usize)], is_on: bool) {
        for &(source, target) in links {
            let (source, target) = (self.units[source], self.units[target]);
            match is_on {
                true => _ = self.game.link(source, target, Likes),
                false => _ = self.game.unlink::<Likes>(source, target),
            }
        }
    }

    fn walk(&mut self) {
        let (likes, mut count) = (self.game.linked::<Likes>(), 0);
        for &unit in &self.units {
            count += likes.targets(unit).filter(|&(target, _)| target > unit).count();
            count += likes.sources(unit).filter(|&source| source < unit).count();
        }
        self.game.resource_mut::<Total>().0 += count as u64;
    }

    fn outcome(&mut self) -> (u64, Vec<Unit>) {
        let total = self.game.resource::<Total>().0;
        let query = self.game.query::<(&Health, Option<&Fuse>, Option<&Burning>)>();
        let units = query.iter().map(|(health, fuse, burning)| {
            (health.0, fuse.map(|fuse| fuse.0), burning.map(|burning| burning.0))
        });
        (total, units.collect())
    }
}
