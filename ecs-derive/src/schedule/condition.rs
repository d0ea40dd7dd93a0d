//! The argument of `run_if` or `run_while`.

use proc_macro2::Span;
use syn::parse::ParseStream;
use syn::{BinOp, Expr, ExprPath, Token, UnOp};

use super::model::span_of;
use crate::tokens::{at, display};

pub enum Condition {
    /// A system, by its name.
    Named(ExprPath),
    /// A closure, or a call that gives one.
    Made(Box<Expr>),
    /// What `transitions { .. }` repeats for.
    Transition(Span),
    /// The name of a `Combination`, what it combines, and how it was written.
    Combined(&'static str, Vec<Self>, Box<Expr>),
}

impl Condition {
    pub fn parse_alone(input: ParseStream<'_>) -> syn::Result<Self> {
        let expression = input.parse().map_err(|error| {
            syn::Error::new(error.span(), "expected a system that returns `bool`")
        })?;
        input.parse::<Option<Token![,]>>()?;
        if !input.is_empty() {
            return Err(input.error("this takes one condition: combine several with `&&` or `||`"));
        }
        Self::of(expression)
    }

    fn of(expression: Expr) -> syn::Result<Self> {
        let (how, parts) = match &expression {
            Expr::Path(path) => return Ok(Self::Named(path.clone())),
            Expr::Paren(inner) => return Self::of((*inner.expr).clone()),
            Expr::Group(inner) => return Self::of((*inner.expr).clone()),
            Expr::Unary(not) if matches!(not.op, UnOp::Not(_)) => ("None", vec![&not.expr]),
            Expr::Binary(and) if matches!(and.op, BinOp::And(_)) => {
                ("All", vec![&and.left, &and.right])
            }
            Expr::Binary(or) if matches!(or.op, BinOp::Or(_)) => ("Any", vec![&or.left, &or.right]),
            Expr::Call(call) if display(&call.func) == "not" => return Err(misspelt(&expression)),
            Expr::MethodCall(call)
                if ["and", "or", "and_then", "or_else"].iter().any(|word| call.method == word) =>
            {
                return Err(misspelt(&expression));
            }
            _ => return Ok(Self::Made(Box::new(expression))),
        };
        let parts =
            parts.into_iter().map(|part| Self::of((**part).clone())).collect::<Result<_, _>>()?;
        Ok(Self::Combined(how, parts, Box::new(expression)))
    }

    /// What errors and timings call it.
    pub fn name(&self) -> String {
        match self {
            Self::Named(path) => display(path),
            Self::Made(expression) if matches!(**expression, Expr::Closure(_)) => "|..| ..".into(),
            Self::Made(expression) | Self::Combined(.., expression) => display(expression),
            Self::Transition(_) => "transitions".into(),
        }
    }

    /// Where errors about it are shown.
    pub fn span(&self) -> Span {
        match self {
            Self::Named(path) => span_of(path),
            Self::Made(expression) | Self::Combined(.., expression) => at(expression),
            Self::Transition(span) => Span::call_site().located_at(*span),
        }
    }
}

fn misspelt(expression: &Expr) -> syn::Error {
    syn::Error::new_spanned(
        expression,
        "conditions combine with operators: write `!a`, `a && b` or `a || b`",
    )
}
