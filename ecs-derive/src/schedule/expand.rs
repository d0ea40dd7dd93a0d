//! The output of `schedule!` and `systems!`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::model::{Action, Declaration, Step};
use super::steps::Scope;
use crate::tokens::rename_lifetime;

pub fn systems(declaration: &Declaration, world: &Ident) -> TokenStream {
    let Declaration { ecs, attributes, visibility, name, .. } = declaration;
    let system_set = system_set(declaration, quote!(#world), &quote!(#world: #ecs::World,));
    quote! {
        #(#attributes)*
        #visibility struct #name;

        const _: () = {
            #system_set
        };
    }
}

pub fn schedule(declaration: &Declaration) -> TokenStream {
    let Declaration { ecs, attributes, visibility, name, world, context, .. } = declaration;
    let private = quote!(#ecs::__private);
    let system_set = system_set(declaration, quote!(__World), &quote!());
    let context = context.as_ref().map_or_else(|| quote!(()), |context| quote!(#context));
    let checks = checks(&declaration.steps);
    quote! {
        #(#attributes)*
        #visibility struct #name {
            state: #private::ScheduleState<#name>,
        }

        const _: () = {
            type __World = #world;
            #system_set

            const __WORLD: &#private::WorldInfo = <#world as #ecs::Schema>::INFO;
            const __STEPS: &[#private::Step] = <#name as #ecs::SystemSet<#world, #context>>::STEPS;
            const __NODES: &[#private::Node] = &#private::flatten::<{ #private::node_count(__STEPS) }>(__STEPS);
            #checks

            impl #ecs::Schedule for #name {}

            unsafe impl #ecs::Planned for #name {
                type World = #world;
                type Failure = #private::Failure<{ #private::may_fail(__NODES) }>;
                type Output = <Self::Failure as #private::RunOutput>::Output;
                const NODES: &'static [#private::Node] = __NODES;
                const GRAPH: #private::Graph<'static> = #private::GraphBuilder::finish(
                    &#private::GraphBuilder::<{ __NODES.len() }, { #private::edge_bound(__NODES) }>
                        ::new::<{ #private::key_count(__WORLD) }>(__NODES, __WORLD),
                );

                fn state(&self) -> &#private::ScheduleState<Self> {
                    &self.state
                }

                fn state_mut(&mut self) -> &mut #private::ScheduleState<Self> {
                    &mut self.state
                }
            }

            impl #name {
                /// The systems in written order, with the signatures that they require and exclude.
                pub const SYSTEMS: &'static [#ecs::SystemInfo<#world>] =
                    &#private::system_infos::<#world, { #private::system_count(__NODES) }>(__NODES);

                /// A schedule whose systems have not run yet.
                #[must_use]
                pub fn new() -> Self {
                    Self { state: ::core::default::Default::default() }
                }
            }

            impl ::core::default::Default for #name {
                fn default() -> Self {
                    Self::new()
                }
            }
        };
    }
}

/// Implements `SystemSet`: for the declared context, or else for any, so that it nests anywhere.
fn system_set(
    declaration: &Declaration,
    world: TokenStream,
    world_parameter: &TokenStream,
) -> TokenStream {
    let Declaration { ecs, name, context, where_clause, steps, .. } = declaration;
    let (parameters, context) = match context {
        Some(context) => {
            let context = rename_lifetime(quote!(#context), &format_ident!("_"), "__context");
            (quote!('__context, #world_parameter), context)
        }
        None => (quote!(#world_parameter __Context: ?::core::marker::Sized), quote!(__Context)),
    };
    let scope = Scope { ecs, world: world.clone(), context: context.clone() };
    let predicates = where_clause.as_ref().map(|clause| &clause.predicates);
    let (described, calls) = (scope.describe(steps, false), scope.run(steps));
    quote! {
        use #ecs::__private as __Private;

        unsafe impl<#parameters> #ecs::SystemSet<#world, #context> for #name
        where
            // The steps would infer an elided lifetime anew, even as `'static`. Here it is an error.
            ::core::marker::PhantomData<#context>: ::core::marker::Sized,
            #predicates
        {
            const STEPS: &'static [#ecs::__private::Step] = #described;

            fn run_steps(
                __runner: &mut #ecs::__private::Runner<'_>,
            ) -> ::core::result::Result<(), #ecs::SystemError> {
                #calls
                ::core::result::Result::Ok(())
            }
        }
    }
}

/// A constant for each of `__STEPS`, so that `cargo check` shows a mistake at that step.
fn checks(steps: &[Step]) -> TokenStream {
    let (variants, checks): (Vec<_>, Vec<_>) = (steps.iter().enumerate())
        .map(|(position, step)| {
            let (cfg, variant) = (&step.attributes, format_ident!("Step{position}"));
            let described = quote!(&__STEPS[__StepIndex::#variant as ::core::primitive::usize]);
            let check = check(step, &described);
            (quote!(#(#cfg)* #variant), quote!(#(#cfg)* #check))
        })
        .unzip();
    quote! {
        enum __StepIndex { #(#variants),* }
        #(#checks)*
    }
}

fn check(step: &Step, described: &TokenStream) -> TokenStream {
    let Action::Block(inside) = &step.action else {
        return quote_spanned!(step.span=> const _: () = __Private::check_step(#described, __WORLD););
    };
    let checks = checks(inside);
    quote_spanned! {step.span=>
        const _: () = {
            const __BLOCK: &[__Private::Step] = __Private::check_block(#described, __WORLD);
            const _: () = {
                const __STEPS: &[__Private::Step] = __BLOCK;
                #checks
            };
        };
    }
}
