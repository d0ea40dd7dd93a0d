//! The kinds and the systems. They are drawn at compile time, because they become types.

const COMPONENTS: usize = 128;

/// The components of each kind. Kind `k` has `5 + k % 8`, and the rest of its row is unused.
pub const KINDS: [[usize; 12]; 40] = kinds();

/// The systems, in the order of running.
pub const SYSTEMS: [System; 300] = systems();

/// A system of two terms and a filter, on three different components.
#[derive(Clone, Copy, Debug)]
pub struct System {
    /// The component that it writes.
    pub written: usize,
    /// The component that it reads.
    pub read: usize,
    /// The component in its filter.
    pub filtered: usize,
    /// Whether the filter is `With` rather than `Without`.
    pub is_with: bool,
    /// Whether it writes under a condition.
    pub branches: bool,
}

/// An entity to be spawned.
#[derive(Clone, Copy, Debug)]
pub struct Birth {
    /// An index into [`KINDS`].
    pub kind: usize,
    pub(super) number: u64,
}

impl Birth {
    /// What one of its components starts as.
    pub fn value<const WIDTH: usize>(self, component: usize) -> [f32; WIDTH] {
        let mut rng = fastrand::Rng::with_seed(self.number * COMPONENTS as u64 + component as u64);
        std::array::from_fn(|_| 1.0 + rng.f32())
    }
}

/// How many `f32`s a component holds.
pub const fn width(component: usize) -> usize {
    1 + component % 4
}

const fn length(kind: usize) -> usize {
    5 + kind % 8
}

/// A linear congruential generator, since `fastrand` is not `const`.
struct Draws(u64);

impl Draws {
    const fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    /// A few components are in many kinds, as a transform is, and most are in few.
    const fn component(&mut self) -> usize {
        let bound = if self.below(3) == 0 { 8 } else { COMPONENTS };
        self.below(bound)
    }

    const fn component_outside(&mut self, taken: &[usize]) -> usize {
        loop {
            let (component, mut slot) = (self.component(), 0);
            while slot < taken.len() && taken[slot] != component {
                slot += 1;
            }
            if slot == taken.len() {
                return component;
            }
        }
    }
}

const fn kinds() -> [[usize; 12]; 40] {
    let (mut kinds, mut draws) = ([[COMPONENTS; 12]; 40], Draws(1));
    let mut kind = 0;
    while kind < kinds.len() {
        let mut slot = 0;
        while slot < length(kind) {
            kinds[kind][slot] = draws.component_outside(&kinds[kind]);
            slot += 1;
        }
        kind += 1;
    }
    kinds
}

/// Each system is written for one kind, and matches whichever others happen to fit.
const fn systems() -> [System; 300] {
    let blank = System { written: 0, read: 0, filtered: 0, is_with: false, branches: false };
    let (mut systems, mut draws) = ([blank; 300], Draws(2));
    let mut index = 0;
    while index < systems.len() {
        let kind = draws.below(KINDS.len());
        let (own, length) = (&KINDS[kind], length(kind));
        let first = draws.below(length);
        let gap = 1 + draws.below(length - 2);
        let is_with = index % 2 == 0;
        systems[index] = System {
            written: own[first],
            read: own[(first + gap) % length],
            filtered: if is_with {
                own[(first + gap + 1) % length]
            } else {
                draws.component_outside(own)
            },
            is_with,
            branches: index % 3 == 0,
        };
        index += 1;
    }
    systems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_has_three_components_and_matches_some_kind() {
        for system @ System { written, read, filtered, is_with, .. } in SYSTEMS {
            assert!(written != read && written != filtered && read != filtered, "{system:?}");
            let matches = |kind: &[usize; 12]| {
                kind.contains(&written)
                    && kind.contains(&read)
                    && kind.contains(&filtered) == is_with
            };
            assert!(KINDS.iter().any(matches), "{system:?}");
        }
    }
}
