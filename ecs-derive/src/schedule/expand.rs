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
                const __STEPS: &'static [#private::Step] = __STEPS;
                const NODES: &'static [#private::Node] = __NODES;
                const GRAPH: #private::Graph<'static> = #private::GraphBuilder::finish(
                    &#private::GraphBuilder::<{ __NODES.len() }, { #private::edge_bound(__NODES) }>
                        ::new::<{ #private::key_count(__WORLD) }>(__NODES, __WORLD),
                );

                fn nodes_for<__C: ?::core::marker::Sized>() -> &'static [#private::Node]
                where
                    Self: #ecs::SystemSet<Self::World, __C>,
                {
                    const { &#private::flatten::<{ __NODES.len() }>(<Self as #ecs::SystemSet<Self::World, __C>>::STEPS) }
                }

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
    let predicates = where_clause.as_ref().map(|clause| &clause.predicates);
    let (parameters, context, context_in_steps, alias) = match context {
        Some(context) => {
            let context = rename_lifetime(quote!(#context), &format_ident!("_"), "__context");
            // An expression would infer lifetimes anew, so the steps name the context through this.
            // It is spelt in a `where` clause, which has the clearest error for an elided one.
            let marker = quote!(::core::marker::PhantomData);
            let alias = quote! {
                trait __Declared<'__context, __W> {
                    type Context: ?::core::marker::Sized;
                }

                impl<'__context, #world_parameter __C: ?::core::marker::Sized> __Declared<'__context, #world> for #name
                where
                    __Private::IfValid<true>: __Private::Gate<#marker<#context>, Type = #marker<__C>>,
                    #predicates
                {
                    type Context = __C;
                }
            };
            let in_steps = quote!(<Self as __Declared<'__context, #world>>::Context);
            (quote!('__context, #world_parameter), context, in_steps, Some(alias))
        }
        None => {
            let parameters = quote!(#world_parameter __Context: ?::core::marker::Sized);
            (parameters, quote!(__Context), quote!(__Context), None)
        }
    };
    let scope = Scope { ecs, world: world.clone(), context: context_in_steps };
    let (described, calls) = (scope.describe(steps, false), scope.run(steps));
    quote! {
        use #ecs::__private as __Private;

        #alias

        unsafe impl<#parameters> #ecs::SystemSet<#world, #context> for #name where #predicates {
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
