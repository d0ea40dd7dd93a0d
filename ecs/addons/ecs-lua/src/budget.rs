//! What a script may use, and the meter that holds it to that.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use mlua::{Error, Lua, Result};

use crate::hook;

/// The limits on a script. Going over one is an error that the script cannot catch, except that
/// it can recover from a refused allocation.
///
/// ```
/// let budget = ecs_lua::Budget::default().instructions(50_000).time(None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Budget {
    instructions: u64,
    pub(crate) memory: usize,
    time: Option<Duration>,
}

impl Budget {
    /// Sets the Lua instructions for one call of `update`, or for a file's top level. Work that the
    /// host does for the script is charged as instructions too. The default is 1,000,000.
    pub const fn instructions(self, instructions: u64) -> Self {
        Self { instructions, ..self }
    }

    /// Sets the bytes for one file's Lua state. The default is 16 MiB.
    pub const fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Sets the real time for one call, since an instruction that copies or compares a huge string
    /// counts only once. The default is five seconds. Unlike the others, it depends on the machine.
    pub const fn time(self, time: Option<Duration>) -> Self {
        Self { time, ..self }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { instructions: 1_000_000, memory: 16 << 20, time: Some(Duration::from_secs(5)) }
    }
}

/// What the current call has used.
pub(crate) struct Meter {
    pub budget: Budget,
    spent: Cell<u64>,
    started: Cell<Instant>,
    /// The script's line at the last reading. Lua gives none for a refused allocation.
    pub line: Cell<Option<usize>>,
}

impl Meter {
    pub fn new(budget: Budget) -> Rc<Self> {
        let started = Cell::new(Instant::now());
        Rc::new(Self { budget, spent: Cell::new(0), started, line: Cell::new(None) })
    }

    /// Begins a call with the whole budget.
    pub fn start(&self, lua: &Lua) -> Result<()> {
        self.spent.set(0);
        self.started.set(Instant::now());
        self.line.set(None);
        hook::restart(lua)
    }

    /// Fails once the budget is used up, and from then on.
    pub fn charge(&self, instructions: u64) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(instructions));
        let Budget { instructions, time, .. } = self.budget;
        if self.spent.get() > instructions {
            return Err(Error::runtime(format!("over the budget of {instructions} instructions")));
        }
        match time {
            Some(time) if self.started.get().elapsed() >= time => {
                Err(Error::runtime(format!("over the time budget of {time:?}")))
            }
            _ => Ok(()),
        }
    }

    /// Charges for the instructions that `lua` runs.
    pub fn watch(self: &Rc<Self>, lua: &Lua) -> Result<()> {
        let meter = Rc::clone(self);
        let check = lua.create_function(move |lua, ()| {
            lua.inspect_stack(1, |frame| {
                if frame.source().source.is_some_and(|name| name.starts_with('@')) {
                    meter.line.set(frame.current_line());
                }
            });
            meter.charge(hook::STRIDE.into())
        })?;
        hook::set_check(lua, check)
    }
}
