//! Showing other entities a little in the past, between two values that have arrived.

use std::collections::{BTreeMap, VecDeque};

use ecs::data::with_component;
use ecs::prelude::*;

use crate::error::Fault;
use crate::value::{Blob, Codec};

/// The value at a fraction of the way from one to another.
pub type Lerp<T> = fn(&T, &T, f32) -> T;

/// The most values that wait for one entity.
const MAX_SAMPLES: usize = 64;

/// The server's tick that is being shown. It never goes back.
pub struct Clock {
    pub delay: u32,
    time: f64,
    /// How far it goes in the next tick of the client.
    rate: f64,
}

impl Clock {
    pub fn new() -> Self {
        Self { delay: 4, time: f64::NEG_INFINITY, rate: 0.0 }
    }

    pub fn advance(&mut self, latest: u32) {
        let wanted = f64::from(latest) - f64::from(self.delay);
        self.time += self.rate;
        if wanted - self.time > 15.0 {
            self.time = wanted;
        }
        // Jitter is smoothed out, but the clock stops before it runs out of values.
        let rate = 1.0 + 0.05 * (wanted - self.time);
        self.rate = rate.min(f64::from(latest) + 1.0 - self.time).max(0.0);
    }

    pub fn time(&self, fraction: f32) -> f64 {
        self.time + self.rate * f64::from(fraction.clamp(0.0, 1.0))
    }
}

/// [`Tracks`] without their type.
pub trait Glides<W> {
    /// Adds the value of a tick. If the entity was at rest, it sets out `now` from the value that it has.
    fn push(
        &mut self,
        world: &W,
        entity: Entity,
        now: f64,
        tick: u32,
        codec: &Codec,
        blob: &Blob,
    ) -> Result<(), Fault>;

    fn has(&self, entity: Entity) -> bool;

    fn stop(&mut self, entity: Entity);

    /// Sets the values for this time.
    fn apply(&mut self, world: &mut W, time: f64);
}

/// The values of one component that entities have yet to pass through, each with its time.
pub struct Tracks<T> {
    lerp: Lerp<T>,
    samples: BTreeMap<Entity, VecDeque<(f64, T)>>,
}

impl<T> Tracks<T> {
    pub fn new(lerp: Lerp<T>) -> Self {
        Self { lerp, samples: BTreeMap::new() }
    }
}

impl<W: World, T: Data + In<W>> Glides<W> for Tracks<T> {
    fn push(
        &mut self,
        world: &W,
        entity: Entity,
        now: f64,
        tick: u32,
        codec: &Codec,
        blob: &Blob,
    ) -> Result<(), Fault> {
        let (value, samples) = (codec.decode(blob)?, self.samples.entry(entity).or_default());
        if samples.is_empty() {
            samples.extend(with_component(world, entity, |start: &T| {
                (now, (self.lerp)(start, start, 0.0))
            }));
        } else if samples.len() == MAX_SAMPLES {
            samples.pop_back();
        }
        samples.push_back((tick.into(), value));
        Ok(())
    }

    fn has(&self, entity: Entity) -> bool {
        self.samples.contains_key(&entity)
    }

    fn stop(&mut self, entity: Entity) {
        self.samples.remove(&entity);
    }

    fn apply(&mut self, world: &mut W, time: f64) {
        self.samples.retain(|&entity, samples| {
            while samples.get(1).is_some_and(|&(next, _)| next <= time) {
                samples.pop_front();
            }
            let value = match (samples.front(), samples.get(1)) {
                (Some((start, from)), Some((end, to))) => Some((self.lerp)(
                    from,
                    to,
                    ((time - start) / (end - start)).clamp(0.0, 1.0) as f32,
                )),
                _ => samples.pop_front().map(|(_, last)| last),
            };
            let is_set = world.has::<T>(entity) && world.insert(entity, value).is_ok();
            is_set && !samples.is_empty()
        });
    }
}
