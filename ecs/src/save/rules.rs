//! What a load accepts.

use std::string::String;
use std::vec::Vec;

use super::FORMAT_VERSION;
use super::error::LoadErrorKind;
use crate::entity::BLOCK;

/// What the caller allows a save to contain.
#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub(super) max_slots: usize,
    pub(super) skips_unknown: bool,
    pub(super) skipped: Vec<String>,
    /// Names in the file, and what to take them for.
    pub(super) renamed: Vec<(String, String)>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { max_slots: 1 << 24, skips_unknown: false, skipped: Vec::new(), renamed: Vec::new() }
    }
}

impl Rules {
    /// To be called before memory is taken for that many blocks.
    pub(super) fn check_blocks(&self, count: usize) -> Result<(), LoadErrorKind> {
        let limit = self.max_slots.min(u32::MAX as usize / BLOCK * BLOCK);
        if count > limit.div_ceil(BLOCK) {
            Err(LoadErrorKind::TooLarge { what: "slots", limit })
        } else {
            Ok(())
        }
    }
}

pub(super) fn check_version(version: u32) -> Result<(), LoadErrorKind> {
    match version {
        1..=FORMAT_VERSION => Ok(()),
        _ => Err(LoadErrorKind::FormatVersion { version }),
    }
}
