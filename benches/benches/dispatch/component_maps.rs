//! Entities that each own a map of boxed components. For every entity, a system tests a bitset,
//! and on a match makes a virtual call.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use rustc_hash::FxBuildHasher;

use crate::scene::{self, Charge, Position, Simulation, Spawn, State, Step, Velocity, Weight};

/// Gives each component type the next free bit, on first sight.
#[derive(Default)]
struct Bits(HashMap<TypeId, u32, FxBuildHasher>);

impl Bits {
    fn of<T: 'static>(&mut self) -> u32 {
        let next = 1 << self.0.len();
        *self.0.entry(TypeId::of::<T>()).or_insert(next)
    }
}

#[derive(Default)]
struct Entity {
    signature: u32,
    components: HashMap<TypeId, Box<dyn Any>, FxBuildHasher>,
}

impl Entity {
    fn with<T: 'static>(mut self, bits: &mut Bits, component: T) -> Self {
        self.signature |= bits.of::<T>();
        self.components.insert(TypeId::of::<T>(), Box::new(component));
        self
    }

    fn get<T: Copy + 'static>(&self) -> Option<T> {
        self.components.get(&TypeId::of::<T>())?.downcast_ref().copied()
    }

    fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        self.components.get_mut(&TypeId::of::<T>())?.downcast_mut()
    }
}

type Update = Box<dyn Fn(&mut Entity, Step)>;

struct System {
    required: u32,
    update: Update,
}

impl System {
    fn unary<A: 'static>(bits: &mut Bits, rule: impl Fn(&mut A, Step) + 'static) -> Self {
        Self {
            required: bits.of::<A>(),
            update: Box::new(move |entity, step| rule(entity.get_mut().unwrap(), step)),
        }
    }

    fn binary<A: 'static, B: Copy + 'static>(
        bits: &mut Bits,
        rule: impl Fn(&mut A, &B, Step) + 'static,
    ) -> Self {
        Self {
            required: bits.of::<A>() | bits.of::<B>(),
            update: Box::new(move |entity, step| {
                let read = entity.get().unwrap();
                rule(entity.get_mut().unwrap(), &read, step);
            }),
        }
    }
}

pub struct ComponentMaps {
    entities: Vec<Entity>,
    systems: Vec<System>,
    step: Step,
}

impl Simulation for ComponentMaps {
    fn new(spawns: impl Iterator<Item = Spawn>) -> Self {
        let bits = &mut Bits::default();
        let systems = vec![
            System::binary::<Velocity, Weight>(bits, scene::fall),
            System::binary(bits, scene::travel),
            System::binary(bits, |velocity, position, _| scene::bounce(velocity, position)),
            System::binary(bits, scene::drain),
            System::unary(bits, scene::recharge),
        ];
        let entities = spawns.map(|spawn| match spawn {
            Spawn::Ball(p, v, w) => Entity::default().with(bits, p).with(bits, v).with(bits, w),
            Spawn::Drone(p, v, c) => Entity::default().with(bits, p).with(bits, v).with(bits, c),
            Spawn::Beacon(p, c) => Entity::default().with(bits, p).with(bits, c),
        });
        Self { entities: entities.collect(), systems, step: Step::default() }
    }

    fn frame(&mut self) {
        for system in &self.systems {
            for entity in &mut self.entities {
                if entity.signature & system.required == system.required {
                    (system.update)(entity, self.step);
                }
            }
        }
    }

    fn states(&self) -> Vec<State> {
        let state = |entity: &Entity| {
            (entity.get::<Position>().unwrap(), entity.get::<Velocity>(), entity.get::<Charge>())
        };
        self.entities.iter().map(state).collect()
    }
}
