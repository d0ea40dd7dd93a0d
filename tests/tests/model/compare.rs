//! What must be equal in a world and in its model.

use std::collections::{BTreeMap, BTreeSet};

use ecs::{QueryFilter, SystemParamIn, prelude::*};

use crate::components::{Dense, Fields, FieldsRef, Flag, Kind, Plain, Reports, Sparse, Tag};
use crate::components::{Value, with_type};
use crate::links::Link;
use crate::model::{Model, Part, Record, Time};
use crate::teams::TEAMS;
use crate::trial::Subject;

/// Returns the number of tokens that the world holds.
pub fn everything(world: &impl Subject, model: &Model) -> usize {
    entities(world, model);
    joins(world, model);
    filters(world, model);
    relations(world, model);
    teams(world, model);
    columns(world, model)
}

fn entities(world: &impl Subject, model: &Model) {
    assert_eq!(world.len(), model.live.len());
    for dead in model.issued.iter().filter(|entity| !model.live.contains_key(entity)) {
        assert_eq!(world.signature(*dead), None);
    }
    for (&entity, record) in &model.live {
        assert_eq!(world.is_disabled(entity), record.is_disabled);
        let signature = world.signature(entity).expect("the entity is alive");
        let teams = usize::from(record.team.is_some());
        assert_eq!(signature.len(), record.parts.len() + record.links.len() + teams);
        for &kind in record.parts.keys() {
            assert!(with_type!(kind, T => signature.has::<T>()), "{entity} lacks {kind:?}");
        }
    }
}

fn columns(world: &impl Subject, model: &Model) -> usize {
    let mut tokens = 0;
    for kind in Kind::ALL {
        let value = |(&entity, record): (_, &Record)| Some((entity, record.value(kind)?));
        let expected: Vec<_> = model.live.iter().filter_map(value).collect();
        assert_eq!(model.ordered(with_type!(kind, T => T::read_all(world))), expected, "{kind:?}");
        tokens += if kind.has_value() { expected.len() } else { 0 };
    }
    tokens
}

fn joins(world: &impl Subject, model: &Model) {
    let mut found = Vec::new();
    let mut query =
        world.query_ref::<(Entity, &Dense, Option<&Sparse>, Option<(&Plain, FieldsRef)>)>();
    query.for_each(|(entity, dense, sparse, both)| {
        let both = both.map(|(plain, fields)| (plain.value(), fields.value()));
        found.push((entity, dense.value(), sparse.map(Sparse::value), both));
    });
    let enabled = model.live.iter().filter(|(_, record)| !record.is_disabled);
    let expected = enabled.filter_map(|(&entity, record)| {
        let both = record.value(Kind::Plain).zip(record.value(Kind::Fields));
        Some((entity, record.value(Kind::Dense)?, record.value(Kind::Sparse), both))
    });
    assert_eq!(model.ordered(found), expected.collect::<Vec<_>>());
}

fn filters<W: Subject>(world: &W, model: &Model) {
    filter::<W, ()>(world, model, |_| true);
    filter::<W, (With<Dense>, With<Fields>)>(world, model, |r| {
        r.has(Kind::Dense) && r.has(Kind::Fields)
    });
    filter::<W, (With<Sparse>, Without<Tag>)>(world, model, |r| {
        r.has(Kind::Sparse) && !r.has(Kind::Tag)
    });
    filter::<W, Or<(With<Flag>, Without<Plain>)>>(world, model, |r| {
        r.has(Kind::Flag) || !r.has(Kind::Plain)
    });
}

#[track_caller]
fn filter<W: Subject, F: QueryFilter + SystemParamIn<W>>(
    world: &W,
    model: &Model,
    passes: fn(&Record) -> bool,
) {
    let query = world.query_filtered_ref::<Entity, F>();
    let expected = model.select(|record| !record.is_disabled && passes(record));
    assert_eq!(model.ordered(query.iter().collect()), expected);
    assert_eq!((query.count(), query.single().is_ok()), (expected.len(), expected.len() == 1));
    assert!(model.live.keys().filter_map(|&entity| query.get(entity)).eq(expected));
}

fn relations<W: Subject>(world: &W, model: &Model) {
    for (link, links) in Link::ALL.into_iter().zip(W::LINKS) {
        let targets: BTreeSet<_> = model.live.values().filter_map(|r| r.target(link)).collect();
        let mut sources: BTreeMap<_, _> =
            targets.into_iter().map(|target| (target, model.sources(link, target))).collect();
        for (&entity, record) in &model.live {
            assert_eq!((links.target)(world, entity), record.target(link));
            assert_eq!((links.sources)(world, entity), sources.remove(&entity).unwrap_or_default());
        }
    }
}

fn teams<W: Subject>(world: &W, model: &Model) {
    let Some(teams) = W::TEAMS else { return };
    for team in 0..TEAMS {
        assert_eq!((teams.members)(world, team), model.select(|r| r.team == Some(team)));
    }
    let expected = model.live.iter().filter_map(|(&entity, record)| Some((entity, record.team?)));
    assert_eq!(*(teams.census)(world), expected.collect());
}

/// Checks the reports of a watcher whose last run was at `since`.
pub fn changes(reports: &Reports, model: &Model, since: Time) {
    assert_eq!(reports.0.len(), Kind::TRACKED.len());
    for (kind, report) in Kind::TRACKED.into_iter().zip(&reports.0) {
        let recent = |time: fn(&Part) -> Time| {
            model.select(|record| record.parts.get(&kind).is_some_and(|part| time(part) > since))
        };
        assert_eq!(
            model.ordered(report.added.clone()),
            recent(|part| part.added),
            "{kind:?} added"
        );
        assert_eq!(
            model.ordered(report.changed.clone()),
            recent(|part| part.changed),
            "{kind:?} changed"
        );

        // The order within a cascade or a clear is not promised.
        let removals = model.removals.iter().filter(|&&(time, of, _)| time > since && of == kind);
        let mut expected: Vec<_> = removals.map(|&(.., entity)| entity).collect();
        let mut removed = report.removed.clone();
        expected.sort();
        removed.sort();
        assert_eq!(removed, expected, "{kind:?} removed");
    }
}
