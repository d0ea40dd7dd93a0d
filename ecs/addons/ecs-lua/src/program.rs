//! One file, loaded into a Lua state of its own.

use std::rc::Rc;

use ecs::Entity;
use ecs::data::DataWorld;
use mlua::chunk::ChunkMode;
use mlua::{Error, Function, Lua, Table, Value as LuaValue};

use crate::api::{self, Host, Marks};
use crate::budget::{Budget, Meter};
use crate::convert::{Handle, from_lua};
use crate::error::{ScriptError, label};
use crate::query::NamedQuery;
use crate::sandbox;

pub(crate) struct Program<W> {
    file: String,
    lua: Lua,
    meter: Rc<Meter>,
    /// What the functions of the `world` table call.
    lent: Table,
    marks: Marks,
    update: Function,
    pub query: Option<NamedQuery<W>>,
}

impl<W: DataWorld> Program<W> {
    /// Runs the file's top level, which cannot reach the world: a reload must not change that.
    pub fn load(file: &str, source: &[u8], budget: Budget) -> Result<Self, ScriptError> {
        let meter = Meter::new(budget);
        let load = || {
            let (lua, lent) = sandbox::new(&meter)?;
            let globals = lua.globals();

            let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
            // Lua does not verify bytecode.
            let chunk = lua.load(source).set_mode(ChunkMode::Text);
            meter.start(&lua)?;
            chunk.set_name(format!("@{}", label(file))).exec()?;
            meter.charge(0)?;
            meter.start(&lua)?;

            let LuaValue::Function(update) = globals.raw_get("update")? else {
                return Err(Error::runtime("the script defines no function `update`"));
            };
            let query = match globals.raw_get("query")? {
                LuaValue::Nil => None,
                terms => Some(NamedQuery::new(&from_lua(&meter, &terms)?)?),
            };
            Ok(Self {
                file: file.into(),
                lua,
                meter: meter.clone(),
                lent,
                marks: Marks::default(),
                update,
                query,
            })
        };
        load().map_err(|error| ScriptError::from_lua(file, &error, &meter))
    }

    /// Calls `update` for each entity that is still due when its turn comes.
    pub fn run(
        &self,
        host: &Host<'_, W>,
        entities: impl IntoIterator<Item = Entity>,
        is_due: impl Fn(&W, Entity) -> bool,
        errors: &mut Vec<ScriptError>,
    ) {
        let explain = |error| {
            let error = ScriptError::from_lua(&self.file, &error, &self.meter);
            ScriptError { line: error.line.or_else(|| self.update.info().line_defined), ..error }
        };
        let lent = self.lua.scope(|scope| {
            self.meter.start(&self.lua)?;
            api::lend(scope, &self.lent, host, &self.meter, &self.marks)?;
            for entity in entities {
                let is_due = is_due(&host.world.borrow(), entity);
                if is_due && let Err(error) = self.call(entity) {
                    errors.push(ScriptError { entity: Some(entity), ..explain(error) });
                }
            }
            Ok(())
        });
        errors.extend(lent.err().map(explain));
        self.marks.forget_the_dead(&**host.world.borrow());
    }

    fn call(&self, entity: Entity) -> mlua::Result<()> {
        self.meter.start(&self.lua)?;
        self.marks.reader.set(Some(entity));
        self.update.call::<()>(Handle(entity))?;
        // The script may have caught the budget's error just before it returned.
        self.meter.charge(0)
    }
}
