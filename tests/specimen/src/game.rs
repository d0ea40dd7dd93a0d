//! A world with each kind of entry, and schedules with each kind of step.

use alloc::string::String;
use core::fmt::{self, Write};

use ecs::condition::{on_event, times};
use ecs::prelude::*;
use ecs::rollback::Restored;
use ecs::state::{State, on_enter};

use crate::{Alarm, Armoury, Blast, Bombs};
use crate::{Body, BodyMut, CarriedBy, Health, Load, Player, Tile, Ward, Weight, Wounded};

#[derive(Rollback)]
pub struct Seed(pub u64);

#[derive(Rollback)]
pub struct Cure(pub u64);

#[derive(Rollback)]
pub struct Boss(pub Entity);

#[derive(Rollback)]
pub struct Hit;

#[derive(Rollback, Clone, PartialEq)]
pub enum Drill {
    Muster,
    Dismissed,
}

world! {
    #[rollback]
    pub struct Game {
        components: [
            Health, Body, Tile, Player, CarriedBy, Weight, Name, ChildOf,
            #[rollback(skip)] Wounded,
            #[cfg(false)] Absent,
        ],
        resources: [Load, seed: Seed, Cure = Cure(seed.0 + 1), Option<Boss>],
        events: [#[keep(16)] #[bubble(ChildOf)] Hit],
        states: [#[within(Alarm::Raised)] Drill = Drill::Muster],
        groups: [Armoury],
    }
}

fn accelerate(body: BodyMut) {
    *body.speed += 1;
}

fn advance(body: BodyMut) {
    *body.place += i64::from(*body.speed);
}

fn dismiss(mut drill: ResMut<State<Drill>>) {
    drill.set(Drill::Dismissed);
}

fn heal(mut ward: Ward, cure: Res<Cure>, mut doses: Local<u64, Restored>) {
    *doses += 1;
    ward.patients.for_each(|patient| patient.health.0 += cure.0 * *doses);
}

fn triage(changed: Query<Entity, Changed<Health>>, mut wounded: ViewMut<Wounded>) {
    for patient in &changed {
        wounded.insert(patient, Wounded).unwrap();
    }
}

fn litter(mut commands: Commands<Game>) {
    commands.spawn(Weight(1));
}

schedule! {
    #[rollback]
    pub struct Frame for Game {
        fuse { accelerate, advance }.parallel(batch_size = 64, threshold = 1),
        Bombs.insert_after(burn, flush),
        transitions { dismiss.run_if(on_enter(Drill::Muster)) },
        { heal, triage.run_while(times(2)) }.run_if(on_event::<Blast> && !(|seed: Res<Seed>| seed.0 == 0)),
        litter.after(advance),
    }
}

fn draw(name: &Name, mut screen: RunContext<String>) -> fmt::Result {
    screen.write_str(name.as_str())
}

schedule! { pub struct Render for Game with String { draw } }
