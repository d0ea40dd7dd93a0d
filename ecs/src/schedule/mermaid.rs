//! Drawing a schedule's graph as a Mermaid flowchart.

use alloc::string::String;
use core::fmt::{self, Write};

use super::graph::{Graph, Reason};
use super::node::Node;
use super::step::Action;
use crate::access::Use;
use crate::storage::WorldInfo;

pub(super) fn draw(nodes: &[Node], graph: Graph<'_>, world: &WorldInfo) -> String {
    let mut chart = String::new();
    write_chart(&mut chart, nodes, graph, world).expect("writing to a string cannot fail");
    chart
}

fn write_chart(
    out: &mut String,
    nodes: &[Node],
    graph: Graph<'_>,
    world: &WorldInfo,
) -> fmt::Result {
    writeln!(out, "flowchart TD")?;
    let drawn = || (0..nodes.len()).filter(|&node| !graph.vertices[node].is_fused);
    for node in drawn() {
        let (open, close) = match nodes[node].step.action {
            Action::System(_) | Action::Fuse => ("[", "]"),
            Action::Condition(_) | Action::When | Action::Combine(_) => ("{", "}"),
            Action::Group | Action::Flush | Action::Again => ("([", "])"),
        };
        let pinned = if graph.vertices[node].is_pinned { " (calling thread)" } else { "" };
        writeln!(out, "    n{node}{open}\"{}{pinned}\"{close}", escape(nodes[node].step.name))?;
    }
    let mut connect =
        |from, to, reason| writeln!(out, "    n{from} -->|\"{}\"| n{to}", escape(reason));
    for (from, edge) in
        drawn().flat_map(|from| graph.edges_from(from).map(move |edge| (from, edge)))
    {
        let reason = match edge.reason {
            Reason::Conflict(what) => contested(what, world),
            Reason::After => "after",
            Reason::Inside if matches!(nodes[from].step.action, Action::Group) => "contains",
            Reason::Inside if nodes[from].step.repeats() => "run_while",
            Reason::Inside => "run_if",
            Reason::MayFail => "may fail",
        };
        connect(from, edge.to, reason)?;
    }

    // Barriers have no edges of their own, so the ends of the segments between them are joined.
    let barrier_reason =
        |node: usize| if nodes[node].step.routine().is_some() { "exclusive" } else { "flush" };
    let mut barrier = None;
    for node in drawn() {
        let vertex = &graph.vertices[node];
        if !nodes[node].is_barrier() {
            if let Some(barrier) = barrier.filter(|_| vertex.waits_for == 0) {
                connect(barrier, node, barrier_reason(barrier))?;
            }
            continue;
        }
        let first =
            barrier.map_or(0, |barrier| if barrier + 1 == node { barrier } else { barrier + 1 });
        for earlier in first..node {
            if graph.edges_from(earlier).next().is_none() && !graph.vertices[earlier].is_fused {
                connect(earlier, node, barrier_reason(node))?;
            }
        }
        barrier = Some(node);
    }
    Ok(())
}

fn contested(what: Use, world: &WorldInfo) -> &'static str {
    match what {
        Use::Component(index, _) => world.components[index].name,
        Use::ReadShared(index)
        | Use::WriteResource(index)
        | Use::SharedMarks(index)
        | Use::Send(index)
        | Use::Take(index) => world.shared[index].name,
        Use::Context => "context",
        _ => "entity ids",
    }
}

fn escape(label: &str) -> String {
    label.replace('<', "#lt;").replace('>', "#gt;").replace('"', "#quot;")
}
