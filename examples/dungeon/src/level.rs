//! Filling the world from `level.txt` and the templates.

use std::collections::BTreeMap;

use ecs::prelude::*;
use ecs::template::{Template, Templates};

use crate::components::{Acting, Charge, Glyph, Hero, Loot, Mounted, Pack, Quarry, Spent, Wounds};
use crate::grid::Tile;
use crate::resources::{Map, Terrain};
use crate::{Game, Result};

/// The templates that have a [`Glyph`], by that.
pub struct Legend(BTreeMap<char, Template<Game>>);

/// What play has made of a thing, as opposed to what its template says.
#[derive(Bundle)]
struct Progress {
    tile: Option<Tile>,
    acting: Option<Acting>,
    wounds: Option<Wounds>,
    pack: Option<Pack>,
    quarry: Option<Quarry>,
    charge: Option<Charge>,
}

impl Legend {
    /// Also checks what the library cannot know: that glyphs are distinct, and that loot exists.
    pub fn new(templates: &Templates<Game>) -> Result<Self> {
        let mut legend = BTreeMap::new();
        for template in templates.iter() {
            let instance = template.instance()?;
            let (name, parts) = (template.name(), instance.builder());
            for loot in parts.get::<Loot>().into_iter().flat_map(|loot| &loot.0) {
                templates.get(loot).map_err(|error| format!("the loot of `{name}`: {error}"))?;
            }
            if let Some(&Glyph(glyph)) = parts.get()
                && let Some(other) = legend.insert(glyph, template.clone())
            {
                return Err(
                    format!("`{}` and `{name}` share the glyph `{glyph}`", other.name()).into()
                );
            }
        }
        Ok(Self(legend))
    }

    /// Lays out the terrain that `plan` draws, and spawns a thing for each glyph in it.
    pub fn build(&self, plan: &str, game: &mut Game) -> Result<()> {
        for (line, y) in plan.lines().zip(0..i16::MAX) {
            for (glyph, x) in line.chars().zip(0..i16::MAX) {
                let tile = Tile::new(x, y);
                let terrain = match glyph {
                    '#' | ' ' => Terrain::Wall,
                    '.' => Terrain::Floor,
                    '=' => Terrain::Carpet,
                    '~' => Terrain::Water,
                    _ => self.place(glyph, tile, game)?,
                };
                game.resource_mut::<Map>().0.set(tile, terrain);
            }
        }
        let hero = game.query_filtered::<Entity, With<Hero>>().single();
        game.insert(hero.map_err(|_| "level.txt must have exactly one hero")?, Acting)?;
        Ok(())
    }

    /// Spawns a thing, and returns the terrain under it, which the plan cannot show.
    fn place(&self, glyph: char, tile: Tile, game: &mut Game) -> Result<Terrain> {
        let unknown = || format!("level.txt:{}: no template has the glyph `{glyph}`", tile.y + 1);
        let thing = self.0.get(&glyph).ok_or_else(unknown)?.instance()?.with(tile).spawn(game);
        let terrain = |x, y| game.resource::<Map>().0.get(tile.offset(x, y));
        Ok(match terrain(-1, 0) {
            _ if game.has::<Mounted>(thing) => Terrain::Wall,
            west @ (Terrain::Carpet | Terrain::Water) if west == terrain(0, -1) => west,
            _ => Terrain::Floor,
        })
    }

    /// Makes every thing anew from its template, and keeps its [`Progress`].
    pub fn refresh(&self, game: &mut Game) -> Result<()> {
        let things = game.query_filtered::<(Entity, &Glyph), Without<Spent>>();
        let things: Vec<_> = things.iter().map(|(thing, glyph)| (thing, glyph.0)).collect();
        for (thing, glyph) in things {
            let Some(template) = self.0.get(&glyph) else { continue };
            let fresh = template.instance()?.with(Progress {
                tile: game.remove(thing),
                acting: game.remove(thing),
                wounds: game.remove(thing),
                pack: game.remove(thing),
                quarry: game.remove(thing),
                charge: game.remove(thing),
            });
            game.despawn(thing)?;
            fresh.spawn(game);
        }
        Ok(())
    }
}
