//! A fingerprint of a simulation's state.

use std::fmt;
use std::hash::{Hash, Hasher};

use fnv::FnvHasher;

/// A hash of everything that is added, in order. It prints as 16 hexadecimal digits.
#[derive(Default)]
pub struct Checksum(FnvHasher);

impl Checksum {
    /// Adds a value.
    pub fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.0);
    }

    /// Adds the bits of some floats. All NaNs count as one, since instruction sets differ on them.
    pub fn add_floats(&mut self, floats: impl IntoIterator<Item = f32>) {
        for float in floats {
            self.add(if float.is_nan() { f32::NAN } else { float }.to_bits());
        }
    }
}

impl PartialEq for Checksum {
    fn eq(&self, other: &Self) -> bool {
        self.0.finish() == other.0.finish()
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0.finish())
    }
}

impl fmt::Debug for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(floats: [f32; 2]) -> Checksum {
        let mut checksum = Checksum::default();
        checksum.add_floats(floats);
        checksum
    }

    #[test]
    fn order_and_every_bit_count() {
        assert_ne!(of([1.0, 2.0]), of([2.0, 1.0]));
        assert_ne!(of([1.0, 2.0]), of([1.0, 2.0_f32.next_up()]));
    }

    #[test]
    fn all_nans_are_alike() {
        assert_eq!(of([1.0, f32::NAN]), of([1.0, -f32::NAN]));
    }
}
