//! bevy_ecs: a single-threaded schedule, cached queries, messages, and sparse sets for what comes
//! and goes. It has no index, so hooks keep a hash map.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_ecs::world::DeferredWorld;
use ecs_bench_harness::Workload;
use ecs_bench_harness::features::{
    FAMILY, FUSE, Features, IGNITE, PARENTS, Pick, QUENCH, Unit, first_fuse, parent_in_tree,
};
use rustc_hash::FxHashMap;

#[derive(Component)]
struct Health(u32);

#[derive(Component)]
struct Fuse(u32);

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Burning(u32);

#[derive(Component)]
#[component(storage = "SparseSet", immutable, on_insert = total_weight::<1>, on_discard = total_weight::<2>)]
struct Weight(u32);

#[derive(Component)]
#[component(immutable, on_insert = enter_tile, on_discard = leave_tile)]
struct Tile(u32);

#[derive(Message)]
struct Hit(u32);

#[derive(EntityEvent)]
struct Heal {
    entity: Entity,
    amount: u32,
}

fn heal(event: On<Heal>, mut healths: Query<&mut Health>) {
    healths.get_mut(event.entity).unwrap().0 += event.amount;
}

type Nodes = (&'static Health, &'static mut Fuse);

fn pass_down(unit: Entity, above: u32, nodes: &mut Query<Nodes>, children: &Query<&Children>) {
    let (health, mut fuse) = nodes.get_mut(unit).unwrap();
    let own = above + health.0;
    fuse.bypass_change_detection().0 = own;
    for &child in children.get(unit).into_iter().flatten() {
        pass_down(child, own, nodes, children);
    }
}

#[derive(Resource, Default)]
struct Total(u64);

#[derive(Resource, Default)]
struct Occupants(FxHashMap<u32, Vec<Entity>>);

fn total_weight<const TIMES: u64>(mut world: DeferredWorld, context: HookContext) {
    let weight = world.get::<Weight>(context.entity).unwrap().0;
    world.resource_mut::<Total>().0 += TIMES * u64::from(weight);
}

fn enter_tile(mut world: DeferredWorld, context: HookContext) {
    let tile = world.get::<Tile>(context.entity).unwrap().0;
    world.resource_mut::<Occupants>().0.entry(tile).or_default().push(context.entity);
}

fn leave_tile(mut world: DeferredWorld, context: HookContext) {
    let tile = world.get::<Tile>(context.entity).unwrap().0;
    let mut occupants = world.resource_mut::<Occupants>();
    occupants.0.get_mut(&tile).unwrap().retain(|&unit| unit != context.entity);
}

fn regenerate(mut healths: Query<&mut Health>) {
    for mut table in healths.contiguous_iter_mut().unwrap() {
        table.iter_mut().for_each(|health| health.0 += 1);
    }
}

fn total_changes(changed: Query<&Health, Changed<Health>>, mut total: ResMut<Total>) {
    total.0 += changed.iter().map(|health| u64::from(health.0)).sum::<u64>();
}

fn burn(mut units: Query<(Entity, &mut Fuse, &Health)>, mut commands: Commands) {
    units.iter_mut().for_each(|(entity, mut fuse, health)| {
        fuse.bypass_change_detection().0 -= 1;
        match fuse.0 {
            IGNITE => _ = commands.entity(entity).insert(Burning(health.0)),
            QUENCH => _ = commands.entity(entity).remove::<Burning>(),
            0 => {
                commands.entity(entity).despawn();
                commands.spawn((Health(health.0 + 1), Fuse(FUSE)));
            }
            _ => {}
        }
    });
}

fn strike(healths: Query<&Health>, mut hits: MessageWriter<Hit>) {
    healths.iter().for_each(|health| _ = hits.write(Hit(health.0)));
}

fn total_hits<const SHIFT: u32>(mut hits: MessageReader<Hit>, mut total: ResMut<Total>) {
    total.0 += hits.read().map(|hit| u64::from(hit.0 >> SHIFT)).sum::<u64>();
}

/// An app does this once a frame.
fn drop_old_hits(mut hits: ResMut<Messages<Hit>>) {
    hits.update();
}

pub struct Bevy {
    world: World,
    systems: Schedule,
    healths: QueryState<&'static mut Health>,
    children: QueryState<&'static Children>,
    units: Vec<Entity>,
    families: Vec<Entity>,
}

impl Features for Bevy {
    fn new(workload: Workload, units: u32) -> Option<Self> {
        if let Workload::Links(_) = workload {
            return None;
        }
        let mut world = World::new();
        world.init_resource::<Total>();
        world.init_resource::<Occupants>();
        world.init_resource::<Messages<Hit>>();
        let mut ids = Vec::new();
        for number in 0..units {
            let (health, index) = (Health(number), number as usize);
            let unit = match workload {
                Workload::Commands => world.spawn((health, Fuse(first_fuse(number)))),
                Workload::Reparent if index >= PARENTS => {
                    world.spawn((health, ChildOf(ids[index % PARENTS])))
                }
                Workload::Propagate => match parent_in_tree(index) {
                    Some(parent) => world.spawn((health, Fuse(0), ChildOf(ids[parent]))),
                    None => world.spawn((health, Fuse(0))),
                },
                Workload::Lookups => world.spawn((health, Tile(number))),
                _ => world.spawn(health),
            };
            ids.push(unit.id());
        }

        let mut systems = Schedule::default();
        systems.set_executor(SingleThreadedExecutor::new());
        match workload {
            // Spawning counts as a change.
            Workload::ChangedFew => systems.add_systems(total_changes).run(&mut world),
            Workload::ChangedAll => _ = systems.add_systems((regenerate, total_changes).chain()),
            Workload::Commands => _ = systems.add_systems(burn),
            Workload::Events => {
                systems
                    .add_systems((strike, total_hits::<0>, total_hits::<1>, drop_old_hits).chain());
            }
            Workload::Trigger => _ = world.add_observer(heal),
            Workload::Propagate => {
                let roots = ids[..PARENTS].to_vec();
                systems.add_systems(move |mut nodes: Query<Nodes>, children: Query<&Children>| {
                    roots.iter().for_each(|&root| pass_down(root, 0, &mut nodes, &children));
                });
            }
            _ => {}
        }
        let (healths, children) = (world.query(), world.query());
        Some(Self { world, systems, healths, children, units: ids, families: Vec::new() })
    }

    fn run_systems(&mut self) {
        self.systems.run(&mut self.world);
        // An app does this once a frame. Without it, the log of removals grows for ever.
        self.world.clear_trackers();
    }

    fn heal(&mut self, picks: &[Pick]) {
        let mut healths = self.healths.query_mut(&mut self.world);
        for pick in picks {
            healths.get_mut(self.units[pick.unit]).unwrap().0 += pick.value;
        }
    }

    fn carry(&mut self, picks: &[Pick]) {
        self.world
            .insert_batch(picks.iter().map(|pick| (self.units[pick.unit], Weight(pick.value))));
        for pick in picks {
            self.world.entity_mut(self.units[pick.unit]).remove::<Weight>();
        }
        self.world.clear_trackers();
    }

    fn reparent(&mut self, picks: &[Pick]) {
        for pick in picks {
            self.world.entity_mut(self.units[pick.unit]).insert(ChildOf(self.units[pick.parent()]));
        }
        let (children, healths) =
            (self.children.query(&self.world), self.healths.query(&self.world));
        let mut sum = 0;
        for (number, &parent) in (0..).zip(&self.units[..PARENTS]) {
            for &child in children.get(parent).into_iter().flatten() {
                sum += number * u64::from(healths.get(child).unwrap().0);
            }
        }
        self.world.resource_mut::<Total>().0 += sum;
        self.world.clear_trackers();
    }

    fn spawn_families(&mut self, picks: &[Pick]) {
        for family in picks.chunks(FAMILY) {
            let children = SpawnIter(
                family.iter().map(|pick| Health(pick.value)).collect::<Vec<_>>().into_iter(),
            );
            self.families.push(self.world.spawn((Health(0), Children::spawn(children))).id());
        }
    }

    fn despawn_families(&mut self) {
        self.families.drain(..).for_each(|parent| assert!(self.world.despawn(parent)));
        self.world.clear_trackers();
    }

    fn relocate(&mut self, picks: &[Pick]) {
        self.world.insert_batch(picks.iter().map(|pick| (self.units[pick.unit], Tile(pick.value))));
        let (occupants, healths) =
            (self.world.resource::<Occupants>(), self.healths.query(&self.world));
        let mut sum = 0;
        for tile in picks.iter().flat_map(|pick| pick.neighbourhood()) {
            for &unit in occupants.0.get(&tile).into_iter().flatten() {
                sum += u64::from(healths.get(unit).unwrap().0);
            }
        }
        self.world.resource_mut::<Total>().0 += sum;
    }

    fn trigger(&mut self, picks: &[Pick]) {
        for pick in picks {
            self.world.trigger(Heal { entity: self.units[pick.unit], amount: pick.value });
        }
    }

    fn propagate(&mut self) {
        self.systems.run(&mut self.world);
    }

    fn link(&mut self, _: &[(usize, usize)], _: bool) {
        unreachable!("`new` declines the links");
    }

    fn walk(&mut self) {
        unreachable!("`new` declines the links");
    }

    fn outcome(&mut self) -> (u64, Vec<Unit>) {
        let mut query = self.world.query::<(&Health, Option<&Fuse>, Option<&Burning>)>();
        let units = query.iter(&self.world).map(|(health, fuse, burning)| {
            (health.0, fuse.map(|fuse| fuse.0), burning.map(|burning| burning.0))
        });
        (self.world.resource::<Total>().0, units.collect())
    }
}
