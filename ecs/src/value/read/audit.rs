//! Finds what serde's buffer dropped or bent without a word.
//!
//! A field is unused if the type reads just as well with a value in it that no type accepts.

use std::collections::BTreeSet;
use std::vec::Vec;

use super::buffered::Reading;
use super::failure::{Failure, blame, mismatch};
use super::view::View;
use super::{Lessons, Pass, lists, scalar};
use crate::codec::token::are_same;
use crate::codec::{Encoder, Fault, Problem, Token, Values};
use crate::value::{TEXT_KEY, Value, ValueError, names};

/// Passes the outcome of `pass` on, unless such a value spoils it or explains why it failed.
pub(super) fn check<'a>(
    pass: Pass<'a>,
    layers: &[&'a Value],
    lessons: &Lessons,
    values: &mut dyn Values,
) -> Result<(), Failure<'a>> {
    let offers = || pass.offers.iter().filter(|offer| !offer.view.inherited);
    let fields = || offers().filter_map(|offer| Some((offer.key?, offer.view)));
    let read = match pass.failure {
        None if offers().next().is_some() => {
            Encoder::record(values.last(), true).unwrap_or_default()
        }
        None => return Ok(()),
        Some(_) => Vec::new(),
    };
    // What the type writes if it is given this in place of `view`.
    let mut reread = |view: View<'_>, reading| {
        let mut lessons = lessons.clone();
        lessons.readings.insert(view.id(), reading);
        match Pass::run(layers, &lessons, values).failure {
            None => Ok(values.pop_tokens(true).unwrap_or_default()),
            Some(failure) => Err(failure.fault),
        }
    };
    let fail = |fault: Fault, view| Err(Failure { fault, view, is_doubted: false });
    let unknown = |key, view, valid: &[&str]| match key {
        TEXT_KEY => fail(mismatch(view, "only fields"), view),
        _ => fail(blame(ValueError::unknown("field", key, valid.iter().copied()), view), view),
    };

    if let Some(failure) = &pass.failure {
        if let Problem::Missing(missing) = *failure.fault.0 {
            let is_unchanged =
                |fault: Fault| matches!(*fault.0, Problem::Missing(field) if field == missing);
            let mut near =
                fields().filter(|&(key, _)| key != missing && names::is_near(key, missing));
            if let Some((key, view)) =
                near.find(|&(_, view)| reread(view, Reading::Poison).is_err_and(is_unchanged))
            {
                return unknown(key, view, &[missing]);
            }
        }
        return Err(failure.clone());
    }

    let mut known: BTreeSet<&str> = keys(&read).collect();
    for (key, view) in fields() {
        let Ok(other) = reread(view, Reading::Poison) else { continue };
        // An untagged enum can answer a spoilt field by moving on to another variant.
        if !known.contains(key) || are_same(&other, &read) {
            known.remove(key);
            return unknown(key, view, &Vec::from_iter(known));
        }
    }
    for (view, reading) in offers().map(|offer| (offer.view, offer.reading)) {
        let shape = view.unwrapped().shape();
        if let Some(number) = scalar::float(shape).filter(|_| scalar::overflows_single(shape))
            && reread(view, Reading::Float(number * f64::INFINITY))
                .is_ok_and(|other| are_same(&other, &read))
        {
            return fail(mismatch(view, "f32"), view);
        }
        if let Some(word) = lists::decimal_comma(view).filter(|_| reading == Some(Reading::List))
            && reread(view, Reading::Fraction).is_ok()
        {
            return fail(lists::one_number_or_two(view, word), view);
        }
    }
    Ok(())
}

/// The names of the fields and variants, and any text that may be a key.
fn keys<'t>(tokens: &'t [Token<'_>]) -> impl Iterator<Item = &'t str> {
    let maps = (0..tokens.len()).filter(|&at| matches!(tokens[at], Token::Map | Token::Struct(_)));
    let keys = maps
        .flat_map(|at| crate::codec::token::entries(tokens, at))
        .map(|(key, _)| &tokens[key.start]);
    keys.chain(tokens.iter().filter(|token| matches!(token, Token::Variant(..)))).filter_map(
        |key| match key {
            Token::Text(text) => Some(&**text),
            other => other.name(),
        },
    )
}
