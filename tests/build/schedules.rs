//! Writes the random schedules that `tests/parallel/promise.rs` runs. The seed is fixed.

use std::fmt::{self, Write};

const SCHEDULES: usize = 8;

/// In a step, `I` and `J` stand for different cells, `R` for a resource and `E` for an event type.
const FUSABLE: [&str; 5] =
    ["blend::<I, J>", "nudge::<I, R>", "react::<I, J>", "drift::<I>", "cull::<I>"];
const SHOUT: &str = "shout::<I, E>";
const ONCE: [&str; 7] = [
    "watch::<I, R>",
    "listen::<E, R>",
    "weigh::<R>",
    "scatter::<I, E>",
    "tally::<R>",
    "audit::<R>",
    "overhaul",
];

/// Neighbours with only one thing between them, so that a missing edge is not hidden by others.
const RIVALS: [&str; 4] = [
    "breed::<I, 0>, breed::<I, 1>",
    "nudge::<I, R>, react::<J, I>",
    "restructure::<I, J>, census::<J, R>",
    "shout::<I, E>, listen::<E, R>",
];

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }

    fn fill_in(&mut self, system: &str) -> String {
        let cell = self.below(4);
        let other = (cell + 1 + self.below(3)) % 4;
        [("I", cell), ("J", other), ("R", self.below(3)), ("E", self.below(2))]
            .iter()
            .fold(system.to_owned(), |text, (letter, n)| text.replace(letter, &n.to_string()))
    }

    fn split(&mut self) -> &'static str {
        [
            "",
            ".parallel(threshold = 0)",
            ".parallel(threshold = 0, batch_size = 1)",
            ".parallel(batch_size = 300)",
        ][self.below(4)]
    }

    /// Every kind of step, in random order.
    fn deck(&mut self) -> Vec<String> {
        let mut steps: Vec<String> =
            ONCE.iter().chain(&RIVALS).map(|step| self.fill_in(step)).collect();
        for system in FUSABLE.iter().chain(&[SHOUT]) {
            steps.push(self.fill_in(system) + self.split());
        }
        let mut members = FUSABLE;
        self.shuffle(&mut members);
        let members = [members[0], SHOUT, members[1]].map(|system| self.fill_in(system));
        steps.push(format!("fuse {{ {} }}{}", members.join(", "), self.split()));
        steps.push("flush".to_owned());
        self.shuffle(&mut steps);
        steps
    }

    /// Lists the steps, some with a condition and some waiting for an earlier one.
    fn list(&mut self, mut steps: Vec<String>) -> String {
        for position in 0..steps.len() {
            if self.below(6) == 0 {
                steps[position] += &self.fill_in(".run_if(often::<R>)");
            }
            let earlier = self.below(steps.len());
            if earlier < position && self.below(3) == 0 && !steps[earlier].contains('{') {
                let name = steps[earlier].split('.').next().unwrap_or_default().to_owned();
                steps[position] += &format!(".after({name})");
            }
        }
        steps.join(", ")
    }
}

pub fn code() -> Result<String, fmt::Error> {
    let (mut dice, mut code, mut runs) = (Dice(2024), String::new(), String::new());
    for number in 0..SCHEDULES {
        let mut steps = dice.deck();
        let (nested, block) = (steps.drain(..4).collect(), steps.drain(..3).collect());
        let (nested, block) = (dice.list(nested), dice.list(block));
        steps.push(format!("Part{number}"));
        steps.push(format!("{{ {block} }}") + &dice.fill_in(".run_if(often::<R>)"));
        dice.shuffle(&mut steps);
        let steps = dice.list(steps);
        writeln!(code, "schedule! {{ struct Part{number} for Game {{ {nested} }} }}")?;
        writeln!(code, "schedule! {{ struct Frame{number} for Game {{ {steps} }} }}")?;
        write!(runs, "history::<Frame{number}>, ")?;
    }
    writeln!(code, "const GENERATED: &[fn(Mode) -> Vec<Observation>] = &[{runs}];")?;
    Ok(code)
}
