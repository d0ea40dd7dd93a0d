//! A schedule or a set of systems, as it was written.

use proc_macro2::{Span, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Expr, ExprPath, Ident, Token, Type, Visibility, WhereClause, braced, parenthesized,
    token,
};

use super::condition::Condition;
use crate::errors::{expect_end, given_twice};
use crate::tokens::{at, display};

mod keyword {
    syn::custom_keyword!(fuse);
    syn::custom_keyword!(transitions);
    syn::custom_keyword!(with);
}

pub struct Declaration {
    /// The `$crate` of `ecs`.
    pub ecs: TokenTree,
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    pub world: Type,
    pub context: Option<Type>,
    pub where_clause: Option<WhereClause>,
    pub steps: Vec<Step>,
}

pub struct Step {
    /// Only `#[cfg]` is allowed.
    pub attributes: Vec<Attribute>,
    pub action: Action,
    /// Where errors about the step are shown.
    pub span: Span,
    pub conditions: Vec<Condition>,
    /// The condition of `run_while`.
    pub repeat: Option<Condition>,
    /// The arguments of each `insert_after`.
    pub splices: Vec<(ExprPath, Self)>,
    pub after: Vec<ExprPath>,
    pub parallel: Option<Parallel>,
}

pub enum Action {
    System(ExprPath),
    /// Another schedule, or a set.
    Nested(ExprPath),
    Block(Vec<Step>),
    Fuse(Vec<Step>),
    Flush,
}

pub struct Parallel {
    pub word: Ident,
    pub settings: Vec<(Ident, Expr)>,
}

impl Parse for Declaration {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        const SHAPE: &str = "expected `struct Name for World { systems }`";
        let ecs = input.parse()?;
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        input.parse::<Token![struct]>().map_err(|error| syn::Error::new(error.span(), SHAPE))?;
        let name = input.parse()?;
        input.parse::<Token![for]>().map_err(|error| syn::Error::new(error.span(), SHAPE))?;
        let world = input.parse()?;
        let context = input.parse::<Option<keyword::with>>()?.map(|_| input.parse()).transpose()?;
        let where_clause = input.parse()?;
        if !input.peek(token::Brace) {
            return Err(input.error(SHAPE));
        }
        let steps = parse_steps(input)?;
        expect_end(input)?;
        Ok(Self { ecs, attributes, visibility, name, world, context, where_clause, steps })
    }
}

/// Where errors about a system are shown: at its own name, after any modules.
pub fn span_of(system: &ExprPath) -> Span {
    system.path.segments.last().map_or_else(|| at(system), |last| at(&last.ident))
}

fn parse_steps(input: ParseStream<'_>) -> syn::Result<Vec<Step>> {
    let steps;
    braced!(steps in input);
    Ok(steps.parse_terminated(Step::parse, Token![,])?.into_iter().collect())
}

impl Parse for Step {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let mut span = Span::call_site().located_at(input.span());
        let mut repeat = None;
        let action = if input.peek(token::Brace) {
            Action::Block(parse_steps(input)?)
        } else if input.peek(keyword::fuse) && input.peek2(token::Brace) {
            input.parse::<keyword::fuse>()?;
            Action::Fuse(parse_steps(input)?)
        } else if input.peek(keyword::transitions) && input.peek2(token::Brace) {
            repeat = Some(Condition::Transition(input.parse::<keyword::transitions>()?.span));
            Action::Block(parse_steps(input)?)
        } else {
            let path: ExprPath = input.parse().map_err(|error| {
                syn::Error::new(
                    error.span(),
                    "expected a system, a schedule, `flush`, `fuse { .. }` or `{ .. }`",
                )
            })?;
            let last = path.path.segments.last().map(|segment| &segment.ident);
            span = span_of(&path);
            if path.path.is_ident("flush") {
                Action::Flush
            } else if last.is_some_and(|name| name.to_string().starts_with(char::is_uppercase)) {
                Action::Nested(path)
            } else {
                Action::System(path)
            }
        };
        if input.peek(token::Paren) {
            return Err(input.error("name the system without calling it"));
        }
        let mut step = Self {
            attributes,
            action,
            span,
            conditions: Vec::new(),
            repeat,
            splices: Vec::new(),
            after: Vec::new(),
            parallel: None,
        };
        while input.parse::<Option<Token![.]>>()?.is_some() {
            step.parse_modifier(input)?;
        }
        Ok(step)
    }
}

impl Step {
    fn parse_modifier(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let word: Ident = input.parse()?;
        if !input.peek(token::Paren) {
            return Err(syn::Error::new(word.span(), format!("expected `{word}(..)`")));
        }
        let arguments;
        parenthesized!(arguments in input);
        match word.to_string().as_str() {
            "run_if" => self.conditions.push(Condition::parse_alone(&arguments)?),
            "run_while" if self.repeat.is_some() => return Err(given_twice(&word)),
            "run_while" => self.repeat = Some(Condition::parse_alone(&arguments)?),
            "insert_after" if !matches!(self.action, Action::Nested(_)) => {
                return Err(syn::Error::new(
                    word.span(),
                    "`insert_after` applies to another schedule or set",
                ));
            }
            "insert_after" => {
                let after = arguments.parse()?;
                arguments.parse::<Token![,]>()?;
                self.splices.push((after, arguments.parse()?));
                arguments.parse::<Option<Token![,]>>()?;
            }
            "after" => self.after.extend(arguments.parse_terminated(ExprPath::parse, Token![,])?),
            "parallel" if self.parallel.is_some() => return Err(given_twice(&word)),
            "parallel" => {
                self.parallel = Some(Parallel { word, settings: parse_settings(&arguments)? });
            }
            _ => {
                let message = format!(
                    "unknown modifier `{word}`: expected `run_if`, `run_while`, `after`, `insert_after` or `parallel`"
                );
                return Err(syn::Error::new(word.span(), message));
            }
        }
        Ok(())
    }

    /// What errors, timings and `after` call the step.
    pub fn name(&self) -> String {
        let list = |steps: &[Self]| steps.iter().map(Self::name).collect::<Vec<_>>().join(", ");
        match &self.action {
            Action::System(path) | Action::Nested(path) => display(path),
            Action::Block(_) => "{ .. }".to_owned(),
            Action::Fuse(members) => format!("fuse {{ {} }}", list(members)),
            Action::Flush => "flush".to_owned(),
        }
    }

    pub fn inside(&self) -> &[Self] {
        match &self.action {
            Action::Block(steps) | Action::Fuse(steps) => steps,
            Action::System(_) | Action::Nested(_) | Action::Flush => &[],
        }
    }
}

fn parse_settings(input: ParseStream<'_>) -> syn::Result<Vec<(Ident, Expr)>> {
    let mut settings: Vec<(Ident, Expr)> = Vec::new();
    for (name, value) in input.parse_terminated(parse_setting, Token![,])? {
        if settings.iter().any(|(earlier, _)| *earlier == name) {
            return Err(given_twice(&name));
        }
        settings.push((name, value));
    }
    Ok(settings)
}

fn parse_setting(input: ParseStream<'_>) -> syn::Result<(Ident, Expr)> {
    const EXPECTED: &str = "expected `batch_size = slots` or `threshold = entities`";
    let name: Ident = input.parse().map_err(|error| syn::Error::new(error.span(), EXPECTED))?;
    if name != "batch_size" && name != "threshold" {
        return Err(syn::Error::new(name.span(), EXPECTED));
    }
    input.parse::<Token![=]>()?;
    Ok((name, input.parse()?))
}
