//! A small dungeon crawler.
