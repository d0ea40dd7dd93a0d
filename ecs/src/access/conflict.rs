//! Finding two uses that cannot be live together.

use super::{Access, Effect, Mode, Placed, Presence, Target, Traits, Use};

/// Two uses in conflict, in written order.
#[derive(Clone, Copy)]
pub(crate) struct Clash {
    pub(crate) first: Placed,
    pub(crate) second: Placed,
}

impl Clash {
    /// Whether both are terms on the same entity.
    pub(crate) const fn is_in_one_query(&self) -> bool {
        match (self.first.query, self.second.query) {
            (Some((_, first)), Some((_, second))) => first == second,
            (None, None) => true,
            _ => false,
        }
    }
}

/// The first conflict among the uses of one system, query or bundle.
pub(crate) const fn clash_within(access: &Access) -> Option<Clash> {
    if !access.has(Traits::SUSPECT) {
        return None;
    }
    let mut seen = [false; 1024];
    let mut later = 0;
    while later < access.len() {
        let second = access.get(later);
        // The first use of a component is compared with nothing, which keeps large bundles linear.
        let is_first = match second.what {
            Use::Component(index, _) => !core::mem::replace(&mut seen[index % seen.len()], true),
            _ => false,
        };
        let mut earlier = if is_first && !access.has(Traits::EXCLUSIVE) { later } else { 0 };
        while earlier < later {
            let clash = Clash { first: access.get(earlier), second };
            if aliases(clash.first.what, second.what) && !is_kept_apart(access, &clash) {
                return Some(clash);
            }
            earlier += 1;
        }
        later += 1;
    }
    None
}

/// The first pair of uses whose order matters across entities, which rules out fusing the two
/// systems.
pub(crate) const fn clash_between(first: &Access, second: &Access) -> Option<Clash> {
    let mut pair = 0;
    while pair < first.len() * second.len() {
        let clash = Clash {
            first: first.get(pair / second.len()),
            second: second.get(pair % second.len()),
        };
        if depends(clash.first.what, clash.second.what)
            && !(is_own_term(&clash.first) && is_own_term(&clash.second))
        {
            return Some(clash);
        }
        pair += 1;
    }
    None
}

/// Whether the use reaches only the entity that a per-entity system is called for.
const fn is_own_term(placed: &Placed) -> bool {
    placed.query.is_none() && placed.what.presence().is_some()
}

/// Whether holding both at once could alias.
const fn aliases(a: Use, b: Use) -> bool {
    match (a, b) {
        // Neither change ticks nor the allocator are ever borrowed for longer than a call.
        (Use::Component(_, Mode::Write), Use::Component(_, Mode::Marks))
        | (Use::Component(_, Mode::Marks), Use::Component(_, Mode::Write))
        | (Use::Ids, Use::Ids) => false,
        _ => depends(a, b),
    }
}

/// Whether swapping the two could change a result.
const fn depends(a: Use, b: Use) -> bool {
    if let (Use::World, other) | (other, Use::World) = (a, b) {
        return !matches!(other, Use::Local | Use::Context);
    }
    let ([a0, a1], [b0, b1]) = (a.effects(), b.effects());
    contend(a0, b0) || contend(a0, b1) || contend(a1, b0) || contend(a1, b1)
}

const fn contend(a: Option<Effect>, b: Option<Effect>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return false };
    let is_same = match (a.target, b.target) {
        (Target::Values(a), Target::Values(b))
        | (Target::Masks(a), Target::Masks(b))
        | (Target::Shared(a), Target::Shared(b)) => a == b,
        (Target::Ids, Target::Ids) | (Target::Context, Target::Context) => true,
        _ => false,
    };
    is_same && (a.writes || b.writes)
}

/// Whether filters prove that two terms never meet on one entity.
const fn is_kept_apart(system: &Access, clash: &Clash) -> bool {
    const fn terms<'a>(system: &'a Access, placed: &Placed) -> &'a Access {
        match placed.query {
            Some((terms, _)) => terms,
            None => system,
        }
    }
    if clash.is_in_one_query()
        || clash.first.what.presence().is_none()
        || clash.second.what.presence().is_none()
    {
        return false;
    }
    let (first, second) = (terms(system, &clash.first), terms(system, &clash.second));
    let mut position = 0;
    while position < first.len() {
        let placed = first.get(position);
        if let (true, None, Some((component, presence))) =
            (placed.certain, placed.query, placed.what.presence())
        {
            let opposite = match presence {
                Presence::Required => Presence::Excluded,
                Presence::Excluded => Presence::Required,
            };
            if second.demands(component, opposite) {
                return true;
            }
        }
        position += 1;
    }
    false
}
