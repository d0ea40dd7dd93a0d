//! The scripts of a game: loading, running and reloading.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, io};

use ecs::data::{Data, DataWorld};
use ecs::template::Templates;
use ecs::{Entity, EventIn, In};

use crate::api::{Host, Outlet};
use crate::folder::Folder;
use crate::program::Program;
use crate::{Budget, Script, ScriptError};

/// Runs the Lua files of one folder on a world `W`.
///
/// A file is loaded when it is first needed, into a Lua state of its own. The methods that run
/// scripts carry on after an error, and return all the errors. A file that does not load is
/// reported once, and skipped until a [`reload`](Self::reload) finds it changed.
///
/// It is not `Send`. Keep it beside the world, or lend it to a schedule as its `RunContext`.
pub struct Scripts<W: DataWorld> {
    library: Library<W>,
    outlets: Vec<Outlet<W>>,
}

struct Library<W> {
    folder: Folder,
    budget: Budget,
    files: BTreeMap<String, File<W>>,
}

struct File<W> {
    /// What the last read gave.
    source: Result<Vec<u8>, ScriptError>,
    /// The last version that loaded.
    program: Option<Program<W>>,
}

impl<W: DataWorld> Scripts<W> {
    /// Takes scripts from this folder and those below it, and from nowhere else.
    ///
    /// # Errors
    ///
    /// If there is no such folder.
    pub fn open(folder: impl AsRef<Path>) -> io::Result<Self> {
        let folder = Folder::open(folder.as_ref())?;
        let library = Library { folder, budget: Budget::default(), files: BTreeMap::new() };
        Ok(Self { library, outlets: Vec::new() })
    }

    /// Lets scripts send and read the event `E`.
    #[must_use]
    pub fn with_event<E: Data + EventIn<W>>(mut self) -> Self {
        self.outlets.push(Outlet::of::<E>());
        self
    }

    /// Replaces the default budget. Files that were loaded are [`reset`](Self::reset).
    #[must_use]
    pub fn with_budget(mut self, budget: Budget) -> Self {
        self.library.budget = budget;
        self.reset();
        self
    }

    /// Runs the [`Script`] of every enabled entity, in slot order. An entity that gains its
    /// script meanwhile waits for the next run.
    #[must_use = "these are the scripts' errors"]
    pub fn run_attached(&mut self, world: &mut W, templates: &Templates<W>) -> Vec<ScriptError>
    where
        Script: In<W>,
    {
        let scripted = world.query_ref::<(Entity, &Script)>();
        let entities: Vec<_> = scripted.iter().map(|(entity, _)| entity).collect();
        self.run_entities(world, templates, entities)
    }

    /// Runs the [`Script`]s of these entities: whoever's turn it is, say. One that is dead,
    /// disabled or without a script is skipped.
    #[must_use = "these are the scripts' errors"]
    pub fn run_entities(
        &mut self,
        world: &mut W,
        templates: &Templates<W>,
        entities: impl IntoIterator<Item = Entity>,
    ) -> Vec<ScriptError>
    where
        Script: In<W>,
    {
        let attached = |entity| Some((entity, world.get::<Script>(entity)?.clone()));
        let due: Vec<_> = entities.into_iter().filter_map(attached).collect();
        let host = Host { world: RefCell::new(world), templates, outlets: &self.outlets };
        let mut errors = Vec::new();
        // Lending the world to a state has a cost, which neighbours with one script share.
        for batch in due.chunk_by(|a, b| a.1 == b.1) {
            let script = &batch[0].1;
            let is_due = |world: &W, entity| {
                world.get::<Script>(entity) == Some(script) && !world.is_disabled(entity)
            };
            if let Some(program) = self.library.program(&script.file, &mut errors) {
                program.run(&host, batch.iter().map(|due| due.0), is_due, &mut errors);
            }
        }
        errors
    }

    /// Runs `file` as a system: its `update` for each entity that matches its `query`.
    #[must_use = "these are the script's errors"]
    pub fn run_system(
        &mut self,
        world: &mut W,
        templates: &Templates<W>,
        file: &str,
    ) -> Vec<ScriptError> {
        let mut errors = Vec::new();
        let Some(program) = self.library.program(file, &mut errors) else { return errors };
        let Some(query) = &program.query else {
            return vec![ScriptError::new(file, "a script that is a system must define `query`")];
        };
        let entities = query.entities(world);
        let host = Host { world: RefCell::new(world), templates, outlets: &self.outlets };
        program.run(&host, entities, |world, entity| query.matches(world, entity), &mut errors);
        errors
    }

    /// Reads the files in use again, and loads each that has changed into a new state. The result
    /// has an entry for each of those: its name, or why its last good version stays.
    #[must_use = "this has the errors of the changed files"]
    pub fn reload(&mut self) -> Vec<Result<String, ScriptError>> {
        let Library { folder, budget, files } = &mut self.library;
        let changes = files.iter_mut().filter_map(|(name, file)| {
            let source = read(folder, name);
            (source != file.source).then(|| {
                file.source = source;
                file.load(name, *budget).map(|()| name.clone())
            })
        });
        changes.collect()
    }

    /// Forgets every file, and with it all that scripts keep in Lua variables.
    pub fn reset(&mut self) {
        self.library.files.clear();
    }
}

impl<W: DataWorld> Library<W> {
    fn program(&mut self, name: &str, errors: &mut Vec<ScriptError>) -> Option<&Program<W>> {
        let file = self.files.entry(name.into()).or_insert_with(|| {
            let mut file = File { source: read(&self.folder, name), program: None };
            errors.extend(file.load(name, self.budget).err());
            file
        });
        file.program.as_ref()
    }
}

impl<W: DataWorld> File<W> {
    fn load(&mut self, name: &str, budget: Budget) -> Result<(), ScriptError> {
        let source = self.source.as_ref().map_err(Clone::clone)?;
        self.program = Some(Program::load(name, source, budget)?);
        Ok(())
    }
}

fn read(folder: &Folder, name: &str) -> Result<Vec<u8>, ScriptError> {
    folder.read(name).map_err(|why| ScriptError::new(name, format_args!("cannot be read: {why}")))
}

impl<W: DataWorld> fmt::Debug for Scripts<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scripts")
            .field("folder", &self.library.folder)
            .field("budget", &self.library.budget)
            .field("files", &self.library.files.keys())
            .finish_non_exhaustive()
    }
}
