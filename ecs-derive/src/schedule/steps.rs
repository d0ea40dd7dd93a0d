//! The two forms of a list of steps: a constant that describes them, and the calls that run them.
//!
//! So the compiler meets each system twice. It reports a mistake once only if all the code around
//! the system has one span, which is why that code says `__Private`, and not `$crate`.

use std::slice;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ExprPath;

use super::condition::Condition;
use super::model::{Action, Step, span_of};
use crate::tokens::{display, located, profiled};

/// What the steps are checked against.
pub struct Scope<'a> {
    pub ecs: &'a TokenTree,
    pub world: TokenStream,
    pub context: TokenStream,
}

impl Scope<'_> {
    fn system(&self, path: &ExprPath) -> TokenStream {
        let span = span_of(path);
        let (world, context) = (located(&self.world, span), located(&self.context, span));
        quote_spanned!(span=> __Private::system::<#world, #context, _, _>({ #path }))
    }

    fn set(&self, path: &ExprPath) -> TokenStream {
        let Self { ecs, world, context } = self;
        quote!(<#path as #ecs::SystemSet<#world, #context>>)
    }

    /// A slice of `Step`s.
    pub fn describe(&self, steps: &[Step], is_batched: bool) -> TokenStream {
        let steps = steps.iter().map(|step| {
            let (attributes, step) = (&step.attributes, self.describe_one(step, is_batched));
            quote!(#(#attributes)* #step)
        });
        quote!(&[#(#steps),*])
    }

    fn describe_one(&self, step: &Step, is_batched: bool) -> TokenStream {
        let (ecs, name) = (self.ecs, step.name());
        let (new, is_batched) =
            (quote!(#ecs::__private::Step), is_batched || step.parallel.is_some());
        let mut tokens = match &step.action {
            Action::System(path) => {
                let system = self.system(path);
                if is_batched {
                    quote_spanned!(step.span=> __Private::Step::batched_system(#name, #system))
                } else {
                    quote_spanned!(step.span=> __Private::Step::system(#name, #system))
                }
            }
            Action::Nested(path) => {
                let set = self.set(path);
                quote!(#new::group(#name, #set::STEPS))
            }
            Action::Block(steps) => {
                let steps = self.describe(steps, false);
                quote!(#new::group(#name, #steps))
            }
            Action::Fuse(members) => {
                let members = self.describe(members, is_batched);
                quote!(#new::fuse(#name, #members))
            }
            Action::Flush => quote!(#new::FLUSH),
        };
        if matches!(step.action, Action::System(_) | Action::Fuse(_)) {
            tokens.extend(profiled(ecs, &name));
        }
        if let Some(parallel) = &step.parallel {
            let settings = parallel.settings.iter().map(|(name, value)| quote!(.#name(#value)));
            tokens.extend(quote!(.parallel(#ecs::__private::Split::DEFAULT #(#settings)*)));
        }
        for (after, inserted) in &step.splices {
            let (after, inserted) =
                (display(after), self.describe(slice::from_ref(inserted), false));
            tokens = quote!(#new::spliced(#name, &[#tokens], #after, #inserted));
        }
        if let Some(condition) = &step.repeat {
            let head = self.describe_condition(condition, quote!(#tokens, #new::AGAIN));
            tokens = quote!(#new::group(#name, &[#new::FLUSH, #head]));
        }
        // The first condition is outermost, so that conditions run in written order.
        for condition in step.conditions.iter().rev() {
            tokens = self.describe_condition(condition, tokens);
        }
        if !step.after.is_empty() {
            let names = step.after.iter().map(display);
            tokens.extend(quote!(.after(&[#(#names),*])));
        }
        tokens
    }

    /// The step that runs the steps `inside` if the condition holds.
    fn describe_condition(&self, condition: &Condition, inside: TokenStream) -> TokenStream {
        let (name, span) = (condition.name(), condition.span());
        let (world, context) = (located(&self.world, span), located(&self.context, span));
        let system = match condition {
            Condition::Named(path) => self.system(path),
            Condition::Made(expression) => {
                quote_spanned!(span=> __Private::made::<#world, #context, _, _, _>(|| #expression))
            }
            Condition::Transition(_) => {
                quote_spanned!(span=> __Private::system::<#world, #context, _, _>(__Private::transition::<#world>))
            }
            Condition::Combined(how, parts, _) => {
                let how = Ident::new(how, span);
                let parts =
                    parts.iter().map(|part| self.describe_condition(part, TokenStream::new()));
                let test =
                    quote!(__Private::Step::combine(__Private::Combination::#how, &[#(#parts),*]));
                return if inside.is_empty() {
                    test
                } else {
                    quote!(__Private::Step::when(#name, &[#test, #inside]))
                };
            }
        };
        let profiled = profiled(self.ecs, &name);
        quote_spanned!(span=> __Private::Step::condition(#name, #system, &[#inside]) #profiled)
    }

    /// An expression that runs the condition. Only a name can safely be written a second time.
    fn test(&self, condition: &Condition) -> TokenStream {
        let Condition::Named(path) = condition else { return quote!(__runner.step()?) };
        let system = self.system(path);
        quote_spanned!(span_of(path)=> __runner.condition(#system)?)
    }

    /// Statements that drive `__runner`, one call for each node of the description.
    pub fn run(&self, steps: &[Step]) -> TokenStream {
        steps.iter().map(|step| self.run_one(step)).collect()
    }

    fn run_one(&self, step: &Step) -> TokenStream {
        let mut tokens = match &step.action {
            _ if !step.splices.is_empty() => quote!(__runner.step_over()?;),
            Action::System(path) if step.parallel.is_none() => {
                let system = self.system(path);
                quote_spanned!(step.span=> __runner.system(#system)?;)
            }
            Action::System(_) | Action::Fuse(_) | Action::Flush => quote!(__runner.step()?;),
            Action::Nested(path) => {
                let set = self.set(path);
                quote!(__runner.enter(); #set::run_steps(__runner)?;)
            }
            Action::Block(steps) => {
                let steps = self.run(steps);
                quote!(__runner.enter(); #steps)
            }
        };
        if let Some(test) = step.repeat.as_ref().map(|condition| self.test(condition)) {
            tokens = quote!(__runner.enter(); __runner.step()?; while #test { #tokens __runner.step()?; });
        }
        for test in step.conditions.iter().rev().map(|condition| self.test(condition)) {
            tokens = quote!(if #test { #tokens });
        }
        let attributes = &step.attributes;
        if attributes.is_empty() { tokens } else { quote!(#(#attributes)* { #tokens }) }
    }
}
