//! No macro panics or emits broken syntax, whatever it is given.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

use crate::{
    Expansion, bundle, component, data, query_data, rollback, schedule, system_param, world,
};

/// `tokens` with one token at any depth left out, doubled, or replaced by something odd.
fn mutations(tokens: &TokenStream) -> Vec<TokenStream> {
    let oddities = [quote!(r#fn), quote!(_), quote!(Self), quote!(größe), quote!(0), quote!(())];
    let tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
    let mut all = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        let mut replacements = vec![quote!(), quote!(#token #token)];
        match token {
            TokenTree::Group(group) => replacements.extend(
                (mutations(&group.stream()).into_iter().chain([quote!()]))
                    .map(|inner| TokenTree::from(Group::new(group.delimiter(), inner)).into()),
            ),
            TokenTree::Ident(_) => replacements.extend(oddities.clone()),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
        let (before, after) = (&tokens[..position], &tokens[position + 1..]);
        all.extend(replacements.iter().map(|new| quote!(#(#before)* #new #(#after)*)));
    }
    all
}

fn assert_copes(valid: &TokenStream, expand: impl Fn(TokenStream) -> Expansion) {
    let output = expand(valid.clone()).unwrap().to_string();
    assert!(!output.contains("compile_error"), "{output}");
    for input in mutations(valid) {
        // syn takes `_` for a name in places where the compiler has already refused it.
        if let Ok(output) = expand(input.clone())
            && !input.to_string().contains(" _ ")
            && let Err(error) = syn::parse2::<syn::File>(output)
        {
            panic!("the output for `{input}` does not parse: {error}");
        }
    }
}

fn assert_derive_copes(valid: &str, derive: fn(&syn::DeriveInput) -> Expansion) {
    assert_copes(&valid.parse().unwrap(), |input| derive(&syn::parse2(input)?));
}

#[test]
fn worlds_and_groups() {
    let world = quote!(struct G { components: [#[cfg(a)] A], resources: [b: B], groups: [P] });
    assert_copes(&world, |input| world::world(quote!(ecs #input)));
    let group = quote!(struct G { resources: [Option<B> = None], events: [#[keep(1)] E] });
    assert_copes(&group, |input| world::group(quote!(ecs #input)));
}

#[test]
fn schedules_and_sets() {
    let schedule = quote! {
        struct S for G with C<'_> { a, { T }.run_if(c), fuse { b }.after(a).parallel(threshold = 1) }
    };
    assert_copes(&schedule, |input| schedule::schedule(quote!(ecs #input)));
    let set =
        quote!(#[cfg_attr(x, doc = "")] struct S for W where W: I { #[cfg(x)] m::a::<W>, flush });
    assert_copes(&set, |input| schedule::systems(quote!(ecs #input)));
}

#[test]
fn components() {
    for component in [
        "#[component(soa, requires(A = a))] struct C<T> { x: T }",
        "#[ecs(crate = e)] #[component(relation, hooks)] struct C(#[component(target)] E);",
        "#[component(index)] enum C<const N: usize = 1> { A }",
        "union C { a: u8 }",
    ] {
        assert_derive_copes(component, component::derive);
    }
}

#[test]
fn other_derives() {
    assert_derive_copes("struct B<T = A>(T) where T: X;", bundle::derive);
    assert_derive_copes("struct Q<'w> { a: &'w mut A }", query_data::derive);
    assert_derive_copes("struct P<'w, T: 'w>(Res<'w, T>);", system_param::derive);
    assert_derive_copes(r#"#[data(name = "d")] enum D<T> { A(T) }"#, data::derive);
    assert_derive_copes("enum R<T> { A(#[rollback(digest = f)] T) }", rollback::derive);
}
