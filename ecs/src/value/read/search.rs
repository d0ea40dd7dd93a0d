//! Finds the readings of doubted values, one value and one pass at a time.
//!
//! A reading is right if the type gets past it: to the next marker, or to the end. So nothing
//! depends on the words of a complaint.

use std::collections::BTreeMap;
use std::string::String;
use std::vec::Vec;

use super::buffered::{Offer, Reading};
use super::failure::{Failure, blame, mismatch};
use super::view::{Shape, ViewId};
use super::{Lessons, Pass};
use crate::codec::Problem;
use crate::value::names;

#[derive(Default)]
pub(super) struct Search<'a> {
    /// The values that have a reading, in the order in which the type looked at them.
    trials: Vec<Trial<'a>>,
    /// The failure that came after the most trials: the best account, if nothing succeeds.
    furthest: Option<Setback<'a>>,
}

struct Trial<'a> {
    offer: Offer<'a>,
    /// What the type said that it wants.
    expected: String,
    /// The next is last.
    untried: Vec<Reading>,
    /// The first failure that was not the mere refusal of a reading.
    setback: Option<Setback<'a>>,
}

struct Setback<'a> {
    trials: usize,
    failure: Failure<'a>,
    readings: BTreeMap<ViewId, Reading>,
}

impl<'a> Search<'a> {
    /// Changes the lessons, and says whether to try again. If not, `pass` has the final outcome.
    pub fn revise(&mut self, pass: &mut Pass<'a>, lessons: &mut Lessons) -> bool {
        let marked = || pass.offers.iter().filter(|offer| offer.reading.is_none());
        if let Some((number, expected)) = pass.complaint.take()
            && let Some(&offer) = pass.offers.get(number).filter(|offer| offer.reading.is_none())
        {
            let untried = Reading::all(offer.view).into_iter().rev().collect();
            self.trials.push(Trial { offer, expected, untried, setback: None });
        } else if let Some(failure) =
            pass.failure.take_if(|f| f.is_doubted && !self.trials.is_empty())
        {
            self.note(failure, lessons);
        } else {
            // The type took these markers without a word, or never came to them.
            lessons.readings.extend(marked().map(|offer| (offer.view.id(), Reading::Plain)));
            return marked().next().is_some();
        }
        if self.try_next(lessons) {
            return true;
        }
        if let Some(Setback { failure, readings, .. }) = self.furthest.take() {
            (pass.failure, lessons.readings) = (Some(failure), readings);
        }
        false
    }

    /// Learns from the failure of the last trial's reading.
    fn note(&mut self, mut failure: Failure<'a>, lessons: &Lessons) {
        let trials = self.trials.len();
        let Some(trial) = self.trials.last_mut() else { return };
        let view = trial.offer.view;
        match (&*failure.fault.0, view.shape()) {
            (Problem::Mismatch { .. }, _) => return,
            (Problem::UnknownVariant { name, valid }, Shape::Text(text)) if name == text => {
                let spelling = names::position(name, valid).map(|position| valid[position]);
                trial
                    .untried
                    .extend(spelling.filter(|&spelling| spelling != text).map(Reading::Name));
                failure.fault = blame(failure.fault.to_error(), view);
            }
            _ => {}
        }
        trial.setback.get_or_insert_with(|| Setback {
            trials,
            failure,
            readings: lessons.readings.clone(),
        });
    }

    /// Gives the last trial its next reading. If it has none left, the value around it was misread.
    fn try_next(&mut self, lessons: &mut Lessons) -> bool {
        loop {
            let trials = self.trials.len();
            let Some(Trial { offer, expected, untried, setback }) = self.trials.last_mut() else {
                return false;
            };
            let Offer { view, parent, .. } = *offer;
            if let Some(reading) = untried.pop() {
                lessons.readings.insert(view.id(), reading);
                return true;
            }
            if self.furthest.as_ref().is_none_or(|furthest| furthest.trials < trials) {
                let failure = Failure { fault: mismatch(view, expected), view, is_doubted: true };
                let refusal = || Setback { trials, failure, readings: BTreeMap::new() };
                self.furthest = Some(setback.take().unwrap_or_else(refusal));
            }
            while let Some(trial) =
                self.trials.pop_if(|trial| Some(trial.offer.view.id()) != parent)
            {
                lessons.readings.remove(&trial.offer.view.id());
            }
        }
    }
}
