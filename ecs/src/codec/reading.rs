//! Reads values from tokens, and finds the fields that a type dropped without a word.
//!
//! serde copies a tagged, untagged or flattened type into a buffer, and reads that out of sight. A
//! field is *unread* if the type reads just as well with a value in it that no type accepts.

use std::borrow::Cow;
use std::boxed::Box;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::string::String;
use std::vec::Vec;

use super::replay::{Habits, Replay};
use super::token::{are_same, digest, entries, parts};
use super::{Decoder, Dialect, Encoder, Fault, Token, Values};
use crate::value::ValueError;

/// The most fields of one value to put to that test, which reads the whole value each time.
const MAX_PROBES: usize = 256;

type Convert = dyn Fn(&[Token<'_>], Dialect) -> Result<Vec<Token<'static>>, Fault>;

/// The migration of a type that lies inside the one that is being read.
pub(crate) struct Upgrade {
    pub(crate) name: &'static str,
    /// From `type_name`.
    pub(crate) type_name: &'static str,
    /// Turns an old value's tokens into a new one's.
    pub(crate) run: Box<Convert>,
}

impl Upgrade {
    pub(crate) fn out_of_reach(&self) -> Fault {
        Fault::new(format_args!(
            "`{}` cannot be migrated where serde hides it, as it may beside a tagged, untagged or \
             flattened type: migrate the type around it instead",
            self.name
        ))
    }
}

/// Reads the values of one type.
pub(crate) struct Reading<'a> {
    dialect: Dialect,
    upgrades: &'a [Upgrade],
    /// Whether a field is unread, by a hash of its name and its neighbours'.
    verdicts: HashMap<u64, bool>,
}

/// A field, or an entry of a map, at any depth.
struct Entry<'t> {
    name: Cow<'t, str>,
    value: Range<usize>,
    /// The entry that it lies in.
    parent: Option<usize>,
    context: u64,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(dialect: Dialect, upgrades: &'a [Upgrade]) -> Self {
        Self { dialect, upgrades, verdicts: HashMap::new() }
    }

    fn is_readable(&self) -> bool {
        self.dialect != Dialect::Compact
    }

    fn decode(
        &self,
        tokens: &[Token<'_>],
        values: &mut dyn Values,
        is_probing: bool,
    ) -> Result<Habits, ValueError> {
        let (mut replay, len) = (Replay::new(tokens, self.dialect, self.upgrades), values.len());
        replay.is_probing = is_probing;
        match values.decode(&mut Decoder::of_source(&mut replay, self.is_readable())) {
            Ok(()) => Ok(replay.habits),
            Err(fault) => {
                values.truncate(len);
                Err(replay.explain(&fault))
            }
        }
    }

    /// Whether the type only copies this value in, so that it takes all others of the same shape.
    pub(crate) fn is_direct(&self, tokens: &[Token<'_>], values: &mut dyn Values) -> bool {
        let len = values.len();
        let habits = self.decode(tokens, values, true);
        values.truncate(len);
        habits.is_ok_and(|habits| !habits.converts)
    }

    /// Appends one value. A field that the type neither reads nor writes is an error.
    pub(crate) fn read(
        &mut self,
        tokens: &[Token<'_>],
        values: &mut dyn Values,
    ) -> Result<Habits, ValueError> {
        let habits = self.decode(tokens, values, false)?;
        if habits.may_drop_fields
            && let Ok(written) = Encoder::record(values.last(), self.is_readable())
        {
            self.check_fields(tokens, &written, values)?;
        }
        Ok(habits)
    }

    fn check_fields(
        &mut self,
        tokens: &[Token<'_>],
        written: &[Token<'_>],
        values: &mut dyn Values,
    ) -> Result<(), ValueError> {
        let (given, kept) = (all_entries(tokens), all_entries(written));
        let mut surplus = BTreeMap::<&str, isize>::new();
        for (entries, count) in [(&given, 1), (&kept, -1)] {
            entries.iter().for_each(|entry| *surplus.entry(&entry.name).or_default() += count);
        }
        let is_suspect = |entry: &&Entry<'_>| surplus[&*entry.name] > 0;
        let mut probes = MAX_PROBES;
        for entry in given.iter().filter(is_suspect) {
            let mut is_unread = |entry| self.is_unread(entry, tokens, written, values, &mut probes);
            let ancestors =
                || std::iter::successors(Some(entry), |entry| Some(&given[entry.parent?]));
            // A field that is written but never read takes all that is in it along.
            if is_unread(entry) && !ancestors().filter(|entry| !is_suspect(entry)).any(is_unread) {
                let valid = kept.iter().map(|kept| &*kept.name).filter(|&name| name != entry.name);
                let error = ValueError::unknown("field", &entry.name, valid);
                return Err(ancestors()
                    .skip(1)
                    .fold(error, |error, entry| error.inside(&entry.name)));
            }
        }
        Ok(())
    }

    /// Says where the last of `values`, which was read from `tokens`, differs from the `original`
    /// in more than the fields that the type does not read. The name is empty if no field is at fault.
    pub(crate) fn difference(
        &mut self,
        original: &[Token<'_>],
        tokens: &[Token<'_>],
        values: &mut dyn Values,
    ) -> Result<Option<String>, Fault> {
        let copy = Encoder::record(values.last(), self.is_readable())?;
        if are_same(original, &copy) {
            return Ok(None);
        }
        let mut balance = BTreeMap::<String, u64>::new();
        for (mut tokens, sign) in [(original, 1), (&copy[..], u64::MAX)] {
            digest(&mut tokens, &mut |key, value| {
                let sum = balance.entry(key.as_key().unwrap_or_default().into()).or_default();
                *sum = sum.wrapping_add(value.wrapping_mul(sign));
                true
            });
        }
        let (given, mut probes) = (all_entries(tokens), MAX_PROBES);
        let differing =
            || given.iter().filter(|e| balance.get(&*e.name).is_some_and(|&sum| sum != 0));
        let unread: BTreeSet<&str> = differing()
            .filter(|entry| self.is_unread(entry, tokens, &copy, values, &mut probes))
            .map(|entry| &*entry.name)
            .collect();
        let mut counts =
            |key: &Token<'_>, _| !key.as_key().is_some_and(|key| unread.contains(&*key));
        let is_same = digest(&mut &*original, &mut counts) == digest(&mut &copy[..], &mut counts);
        let culprit = differing().rfind(|entry| !unread.contains(&*entry.name));
        Ok((!is_same).then(|| culprit.map(|entry| String::from(&*entry.name)).unwrap_or_default()))
    }

    /// `written` is what the type writes after it has read `tokens`.
    fn is_unread(
        &mut self,
        entry: &Entry<'_>,
        tokens: &[Token<'_>],
        written: &[Token<'_>],
        values: &mut dyn Values,
        probes: &mut usize,
    ) -> bool {
        if let Some(&verdict) = self.verdicts.get(&entry.context) {
            return verdict;
        }
        let Some(left) = probes.checked_sub(1) else { return false };
        *probes = left;
        // No struct, map or enum takes a unit for a key.
        let poison = [Token::Map, Token::Unit, Token::Unit, Token::End];
        let spoilt =
            tokens[..entry.value.start].iter().chain(&poison).chain(&tokens[entry.value.end..]);
        let spoilt: Vec<_> = spoilt.map(Token::borrowed).collect();
        // An untagged enum can answer a spoilt field by moving on to another variant.
        let verdict = self.decode(&spoilt, values, false).is_ok()
            && values.pop_tokens(self.is_readable()).is_ok_and(|other| are_same(&other, written));
        self.verdicts.insert(entry.context, verdict);
        verdict
    }
}

/// Outer entries come before those inside them.
fn all_entries<'t>(tokens: &'t [Token<'_>]) -> Vec<Entry<'t>> {
    fn collect<'t>(
        tokens: &'t [Token<'_>],
        value: Range<usize>,
        parent: Option<usize>,
        all: &mut Vec<Entry<'t>>,
    ) {
        let is_wrapper = |&at: &usize| {
            matches!(tokens[at], Token::Some | Token::Newtype(_) | Token::Variant(..))
        };
        let Some(start) = value.clone().find(|at| !is_wrapper(at)) else { return };
        match tokens[start] {
            Token::List | Token::Tuple => {
                parts(tokens, start).for_each(|item| collect(tokens, item, parent, all));
            }
            Token::Map | Token::Struct(_) => {
                let fields: Vec<_> = entries(tokens, start).collect();
                let mut neighbours = DefaultHasher::new();
                parent.map(|parent| all[parent].context).hash(&mut neighbours);
                tokens[value.start..start]
                    .iter()
                    .for_each(|token| token.name().hash(&mut neighbours));
                fields.iter().for_each(|(key, _)| tokens[key.start].as_key().hash(&mut neighbours));
                // The first text may be a tag, which says what type the others belong to.
                let texts = fields.iter().map(|(_, value)| &tokens[value.start]);
                texts
                    .into_iter()
                    .find(|t| matches!(t, Token::Text(_)))
                    .map(Token::as_key)
                    .hash(&mut neighbours);
                for (key, value) in fields {
                    let name = tokens[key.start].as_key().unwrap_or_default();
                    let mut context = neighbours.clone();
                    name.hash(&mut context);
                    all.push(Entry {
                        name,
                        value: value.clone(),
                        parent,
                        context: context.finish(),
                    });
                    collect(tokens, value, Some(all.len() - 1), all);
                }
            }
            _ => {}
        }
    }
    let mut all = Vec::new();
    collect(tokens, 0..tokens.len(), None, &mut all);
    all
}

/// Lets `read` take one value from what a type wrote.
pub(crate) fn decode_one<R>(
    tokens: &[Token<'_>],
    read: &mut dyn FnMut(&mut Decoder<'_, '_>) -> Result<R, Fault>,
) -> Result<R, Fault> {
    let mut replay = Replay::new(tokens, Dialect::Readable, &[]);
    let mut decoder = Decoder::of_source(&mut replay, true);
    decoder.next_item(1, "")?;
    let value = read(&mut decoder)?;
    decoder.next_item(1, "").map(|_| value)
}
