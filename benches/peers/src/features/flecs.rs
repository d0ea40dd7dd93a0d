//! flecs_ecs: cached queries, deferred operations, and observers for events.
//!
//! Its queries detect changes by table, so an observer stands in where only a few entities change.
//! It has no index by value.

use std::cell::Cell;
use std::rc::Rc;

use ecs_bench_harness::Workload;
use ecs_bench_harness::features::{
    FAMILY, FUSE, Features, IGNITE, PARENTS, Pick, QUENCH, Unit, first_fuse, parent_in_tree,
};
use flecs_ecs::prelude::*;

#[derive(Component, Clone)]
struct Health(u32);

#[derive(Component)]
struct Fuse(u32);

#[derive(Component)]
struct Burning(u32);

#[derive(Component)]
struct Weight(u32);

#[derive(Component)]
struct Hit(u32);

#[derive(Component)]
struct Mailbox;

#[derive(Component)]
struct Likes;

#[derive(Clone, Default)]
struct Total(Rc<Cell<u64>>);

impl Total {
    fn add(&self, amount: u64) {
        self.0.set(self.0.get() + amount);
    }
}

type Systems = Box<dyn Fn(&World)>;

fn observe_changes(world: &World, total: Total) -> Systems {
    world.observer::<flecs::OnSet, &Health>().each(move |health| total.add(health.0.into()));
    Box::new(|_| {})
}

fn regenerate(world: &World, total: Total) -> Systems {
    let written = world.query::<&mut Health>().set_cached().build();
    let read = world.query::<&Health>().set_cached().detect_changes().build();
    Box::new(move |_| {
        written.each(|health| health.0 += 1);
        read.run(|mut tables| {
            while tables.next() {
                if tables.is_changed() {
                    let healths = tables.field::<Health>(0);
                    total.add(healths.as_slice().iter().map(|health| u64::from(health.0)).sum());
                }
            }
        });
    })
}

fn burn(world: &World) -> Systems {
    world.component::<Burning>();
    let units = world.query::<(&mut Fuse, &Health)>().set_cached().build();
    Box::new(move |world| {
        world.defer_begin();
        units.each_entity(|unit, (fuse, health)| {
            fuse.0 -= 1;
            match fuse.0 {
                IGNITE => _ = unit.set(Burning(health.0)),
                QUENCH => _ = unit.remove(Burning::id()),
                0 => {
                    unit.destruct();
                    world.entity().set(Health(health.0 + 1)).set(Fuse(FUSE));
                }
                _ => {}
            }
        });
        world.defer_end();
    })
}

fn fight(world: &World, total: &Total) -> Systems {
    // Events are sent to an entity. One for all of them is the nearest thing to a queue.
    let mailbox = world.entity().add(Mailbox::id()).id();
    for (shift, total) in [(0, total.clone()), (1, total.clone())] {
        world.observer::<Hit, ()>().with(Mailbox::id()).each_iter(move |event, _, ()| {
            total.add((event.param().0 >> shift).into());
        });
    }
    let units = world.query::<&Health>().set_cached().build();
    Box::new(move |world| {
        let mut hits = world.event::<Hit>();
        hits.add(Mailbox::id()).entity(mailbox);
        units.each(|health| hits.emit(&Hit(health.0)));
    })
}

fn hook_weights(world: &World, total: &Total) -> Systems {
    let (coming, going) = (total.clone(), total.clone());
    world
        .component::<Weight>()
        .on_set(move |_, weight| coming.add(weight.0.into()))
        .on_remove(move |_, weight| going.add(2 * u64::from(weight.0)));
    Box::new(|_| {})
}

fn observe_healing(world: &World) -> Systems {
    world.observer::<Hit, &mut Health>().each_iter(|event, _, health| health.0 += event.param().0);
    Box::new(|_| {})
}

fn pass_down(world: &World) -> Systems {
    let mut nodes = world.query::<(&Health, &mut Fuse, Option<&Fuse>)>();
    let nodes = nodes.term_at(2).parent().cascade().set_cached().build();
    Box::new(move |_| {
        nodes.each(|(health, fuse, above)| fuse.0 = health.0 + above.map_or(0, |above| above.0))
    })
}

// The systems come first: their queries must be dropped before their world.
pub struct Flecs {
    systems: Systems,
    world: World,
    total: Total,
    units: Vec<Entity>,
    families: Vec<Entity>,
}

impl Flecs {
    fn unit(&self, number: usize) -> EntityView<'_> {
        self.world.entity_from_id(self.units[number])
    }
}

impl Features for Flecs {
    fn new(workload: Workload, units: u32) -> Option<Self> {
        let (world, total) = (World::new(), Total::default());
        let systems = match workload {
            Workload::ChangedFew => observe_changes(&world, total.clone()),
            Workload::ChangedAll => regenerate(&world, total.clone()),
            Workload::Commands => burn(&world),
            Workload::Events => fight(&world, &total),
            Workload::Hooks => hook_weights(&world, &total),
            Workload::Lookups => return None,
            Workload::Trigger => observe_healing(&world),
            Workload::Propagate => pass_down(&world),
            Workload::Links(_) => {
                // With a table for each set of targets, it runs out of memory.
                world.component::<Likes>().add_trait::<flecs::DontFragment>();
                Box::new(|_: &World| {})
            }
            _ => Box::new(|_: &World| {}),
        };
        let mut ids = Vec::new();
        for number in 0..units {
            let (unit, index) = (world.entity().set(Health(number)), number as usize);
            let unit = match workload {
                Workload::Commands => unit.set(Fuse(first_fuse(number))),
                Workload::Reparent if index >= PARENTS => unit.child_of(ids[index % PARENTS]),
                Workload::Propagate => match parent_in_tree(index) {
                    Some(parent) => unit.set(Fuse(0)).child_of(ids[parent]),
                    None => unit.set(Fuse(0)),
                },
                _ => unit,
            };
            ids.push(unit.id());
        }
        Some(Self { systems, world, total, units: ids, families: Vec::new() })
    }

    fn run_systems(&mut self) {
        (self.systems)(&self.world);
    }

    fn heal(&mut self, picks: &[Pick]) {
        for pick in picks {
            let unit = self.unit(pick.unit);
            unit.get::<&mut Health>(|health| health.0 += pick.value);
            unit.modified(Health::id());
        }
    }

    fn carry(&mut self, picks: &[Pick]) {
        for pick in picks {
            self.unit(pick.unit).set(Weight(pick.value));
        }
        for pick in picks {
            self.unit(pick.unit).remove(Weight::id());
        }
    }

    fn reparent(&mut self, picks: &[Pick]) {
        for pick in picks {
            self.unit(pick.unit).child_of(self.units[pick.parent()]);
        }
        for number in 0..PARENTS {
            self.unit(number).each_child(|child| {
                self.total.add(number as u64 * u64::from(child.cloned::<&Health>().0));
            });
        }
    }

    fn spawn_families(&mut self, picks: &[Pick]) {
        for family in picks.chunks(FAMILY) {
            let parent = self.world.entity().set(Health(0));
            for pick in family {
                self.world.entity().set(Health(pick.value)).child_of(parent);
            }
            self.families.push(parent.id());
        }
    }

    fn despawn_families(&mut self) {
        self.families.drain(..).for_each(|parent| self.world.entity_from_id(parent).destruct());
    }

    fn relocate(&mut self, _: &[Pick]) {
        unreachable!("`new` declines the lookups");
    }

    fn trigger(&mut self, picks: &[Pick]) {
        let mut hits = self.world.event::<Hit>();
        hits.add(Health::id());
        picks.iter().for_each(|pick| hits.entity(self.units[pick.unit]).emit(&Hit(pick.value)));
    }

    fn propagate(&mut self) {
        self.run_systems();
    }

    fn link(&mut self, links: &[(usize, usize)], is_on: bool) {
        let likes = self.world.component::<Likes>().id();
        for &(source, target) in links {
            let (unit, pair) = (self.unit(source), (likes, self.units[target]));
            if is_on {
                unit.add(pair)
            } else {
                unit.remove(pair)
            };
        }
    }

    fn walk(&mut self) {
        let (likes, mut count) = (self.world.component::<Likes>().id(), 0);
        let mut sources = self.world.query::<()>();
        let sources = sources.with((likes, "$target")).build();
        let variable = sources.find_var("target").unwrap();
        for &id in &self.units {
            let unit = self.world.entity_from_id(id);
            let targets = (0..).map_while(|position| unit.target(likes, position));
            count += targets.filter(|target| target.id() > id).count() as u64;
            sources
                .iterable()
                .set_var(variable, id)
                .each_entity(|source, ()| count += u64::from(source.id() < id));
        }
        self.total.add(count);
    }

    fn outcome(&mut self) -> (u64, Vec<Unit>) {
        let mut units = Vec::new();
        self.world.each::<(&Health, Option<&Fuse>, Option<&Burning>)>(|(health, fuse, burning)| {
            units.push((health.0, fuse.map(|fuse| fuse.0), burning.map(|burning| burning.0)));
        });
        (self.total.0.get(), units)
    }
}
