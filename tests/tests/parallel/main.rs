//! Threads change how soon a result comes, and nothing else.

#![forbid(unsafe_code)]

mod fusion;
mod locks;
mod loops;
mod mermaid;
mod overlap;
mod panics;
mod pinning;
mod promise;
mod simulation;
mod threads;
mod timings;
