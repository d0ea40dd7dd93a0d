//! Fixed steps and timers. The caller supplies the time that has passed, so no clock is read here.

use core::time::Duration;

use crate::rollback::Rollback;
use crate::system::{Asked, ResMut};
use ecs_derive::Component;

/// The resource that turns time into steps of one length.
///
/// ```
/// use std::time::Duration;
///
/// use ecs::prelude::*;
/// use ecs::time::{FixedTime, fixed_step};
///
/// #[derive(Default)]
/// struct Steps(u32);
///
/// world! { struct Game { resources: [Steps, FixedTime = FixedTime::from_hz(100)] } }
///
/// fn count(mut steps: ResMut<Steps>) {
///     steps.0 += 1;
/// }
///
/// schedule! { struct Frame for Game { count.run_while(fixed_step) } }
///
/// let mut game = Game::new();
/// game.resource_mut::<FixedTime>().advance(Duration::from_millis(25));
/// Frame::new().run(&mut game);
/// assert_eq!((game.resource::<Steps>().0, game.resource::<FixedTime>().fraction()), (2, 0.5));
/// ```
#[derive(Rollback, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(ecs_derive::Data, serde::Serialize, serde::Deserialize))]
pub struct FixedTime {
    step: Duration,
    max_steps: u32,
    /// The time that has passed and is not yet simulated.
    lag: Duration,
    /// What [`fixed_step`] has yet to add to that.
    elapsed: Duration,
}

impl FixedTime {
    /// Steps of this length, of which at most 8 are ever due.
    ///
    /// # Panics
    ///
    /// If the length is zero.
    pub const fn new(step: Duration) -> Self {
        assert!(!step.is_zero(), "a fixed step must take some time");
        Self { step, max_steps: 8, lag: Duration::ZERO, elapsed: Duration::ZERO }
    }

    /// So many steps in a second.
    ///
    /// # Panics
    ///
    /// If that is zero.
    pub const fn from_hz(steps: u32) -> Self {
        Self::new(Duration::from_secs(1).checked_div(steps).expect("a second must have some steps"))
    }

    /// Sets the limit on catching up. Time beyond it is dropped, so the game slows down.
    #[must_use]
    pub const fn with_max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// Adds the time since the last frame.
    pub fn advance(&mut self, elapsed: Duration) {
        self.elapsed = self.elapsed.saturating_add(elapsed);
    }

    fn catch_up(&mut self, elapsed: Duration) {
        let lag = self.lag.saturating_add(elapsed);
        let leftover = Duration::from_nanos_u128(
            lag.as_nanos().checked_rem(self.step.as_nanos()).unwrap_or(0),
        );
        self.lag = lag.min(self.step.saturating_mul(self.max_steps).saturating_add(leftover));
    }

    /// The length of a step.
    pub const fn step(&self) -> Duration {
        self.step
    }

    /// How much of the next step has passed, from 0 to 1, for drawing between two steps.
    pub fn fraction(&self) -> f32 {
        self.lag.div_duration_f32(self.step).min(1.0)
    }
}

/// Sixty steps in a second.
impl Default for FixedTime {
    fn default() -> Self {
        Self::from_hz(60)
    }
}

/// The condition for `run_while` that uses up one step of [`FixedTime`], if one is due. While a
/// `run_if` keeps the loop from running, time is dropped and the fraction stands still.
pub fn fixed_step(mut time: ResMut<'_, FixedTime>, asked: Asked) -> bool {
    let elapsed = core::mem::take(&mut time.elapsed);
    if !asked.0 {
        return false;
    }
    time.catch_up(elapsed);
    // A save could have any step.
    let rest = time.lag.checked_sub(time.step).filter(|_| !time.step.is_zero());
    rest.map(|rest| time.lag = rest).is_some()
}

/// Counts time towards a moment, once or over and over. It is a component, and can be a field of one.
///
/// ```
/// use std::time::Duration;
///
/// use ecs::time::Timer;
///
/// let mut reload = Timer::repeating(Duration::from_millis(300));
/// assert_eq!([200, 200, 800].map(|ms| reload.tick(Duration::from_millis(ms))), [0, 1, 3]);
/// ```
#[derive(Component, Rollback, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(ecs_derive::Data, serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Timer {
    duration: Duration,
    elapsed: Duration,
    repeats: bool,
    is_finished: bool,
}

impl Timer {
    /// A timer that goes off once.
    pub const fn once(duration: Duration) -> Self {
        Self { duration, elapsed: Duration::ZERO, repeats: false, is_finished: false }
    }

    /// A timer that goes off each time that `duration` has passed, or in each tick if that is zero.
    pub const fn repeating(duration: Duration) -> Self {
        Self { repeats: true, ..Self::once(duration) }
    }

    /// Lets time pass, and returns how often the timer went off in it.
    pub fn tick(&mut self, time: Duration) -> u32 {
        self.elapsed = self.elapsed.saturating_add(time);
        if self.elapsed < self.duration {
            return 0;
        }
        if !self.repeats {
            self.elapsed = self.duration;
            return u32::from(!core::mem::replace(&mut self.is_finished, true));
        }
        let (elapsed, duration) = (self.elapsed.as_nanos(), self.duration.as_nanos());
        self.elapsed = Duration::from_nanos_u128(elapsed.checked_rem(duration).unwrap_or(0));
        elapsed.checked_div(duration).map_or(1, |times| times.try_into().unwrap_or(u32::MAX))
    }

    /// Whether it has gone off for good, which a repeating one never has.
    pub const fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// The time until it next goes off.
    pub const fn remaining(&self) -> Duration {
        self.duration.saturating_sub(self.elapsed)
    }

    /// How much of its duration has passed, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.elapsed.div_duration_f32(self.duration).min(1.0)
    }

    /// Starts it over.
    pub const fn reset(&mut self) {
        (self.elapsed, self.is_finished) = (Duration::ZERO, false);
    }
}
