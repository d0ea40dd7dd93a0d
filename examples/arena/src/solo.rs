//! Playing alone: a menu and a pause around the rules.

use std::time::Duration;

use ecs::condition::any_match;
use ecs::prelude::*;
use ecs::state::{State, in_state, on_enter, on_exit};
use ecs::time::{FixedTime, fixed_step};
use ecs_net::{ClientId, Inputs, Owner};

use crate::game::*;
use crate::{Result, ships};

pub const PLAYER: ClientId = ClientId(1);

schedule! {
    #[rollback]
    pub struct Frame for Arena {
        transitions {
            land.run_if(on_exit(Screen::Playing)),
            launch.run_if(on_enter(Screen::Playing)),
        },
        // The swarm goes on circling behind the menu.
        Step.run_while(fixed_step).run_if(!in_state(Pace::Paused)),
        give_up.run_if(in_state(Screen::Playing) && !any_match::<With<Ship>>),
    }
}

fn launch(mut kills: ResMut<Kills>, mut commands: Commands<Arena>) {
    kills.0 = 0;
    commands.despawn_where::<With<Position>>();
    commands.spawn(ships::ship(PLAYER));
}

fn land(mut commands: Commands<Arena>) {
    commands.despawn_where::<With<Owner>>();
}

fn give_up(mut screen: ResMut<State<Screen>>) {
    screen.set(Screen::Menu);
}

pub struct Solo {
    pub arena: Arena,
    pub frame: Frame,
}

impl Solo {
    pub fn new(seed: u64, enemies: u32) -> Result<Self> {
        Ok(Self { arena: Arena::seeded(seed, enemies)?, frame: Frame::new() })
    }

    /// Starts a game, and lets the script play it for so many steps.
    pub fn scripted(seed: u64, enemies: u32, steps: u32) -> Result<Self> {
        let mut solo = Self::new(seed, enemies)?;
        solo.arena.resource_mut::<State<Screen>>().set(Screen::Playing);
        (0..steps).try_for_each(|step| solo.step(ships::scripted(step)))?;
        Ok(solo)
    }

    /// Takes the steps that are due after this much time.
    pub fn advance(&mut self, elapsed: Duration, controls: Controls) -> Result<()> {
        self.arena.resource_mut::<Inputs<Controls>>().set(PLAYER, controls);
        self.arena.resource_mut::<FixedTime>().advance(elapsed);
        Ok(self.frame.run(&mut self.arena)?)
    }

    pub fn step(&mut self, controls: Controls) -> Result<()> {
        self.advance(self.arena.resource::<FixedTime>().step(), controls)
    }

    pub fn checksum(&self) -> u64 {
        self.arena.checksum(&self.frame)
    }
}
