//! The plan as types and arithmetic. The orphan rule makes each adapter declare its own types.

/// Small enough that no value overflows in the longest run, and large enough to change its bits.
const RATE: f32 = 1.0 / 16_384.0;

/// The work of a system on one entity.
#[inline]
pub fn update<const A: usize, const B: usize>(
    written: &mut [f32; A],
    read: &[f32; B],
    branches: bool,
) {
    if !branches || written[0] < read[0] {
        for lane in 0..A {
            written[lane] += read[lane % B] * RATE;
        }
    }
}

/// `A` if `FIRST`, and otherwise `B`.
pub type Either<const FIRST: bool, A, B> = <(A, B) as Choose<FIRST>>::Chosen;

pub trait Choose<const FIRST: bool> {
    type Chosen;
}

impl<A, B> Choose<true> for (A, B) {
    type Chosen = A;
}

impl<A, B> Choose<false> for (A, B) {
    type Chosen = B;
}

/// Declares the component `Part<ID, WIDTH>` with the given attributes, and for each system `N`:
///
/// - its components `WrittenN`, `ReadN` and `FilteredN`,
/// - `FilterN<With, Without>`, which is the one of the two that it has, and
/// - `updateN`, its work on one entity.
#[macro_export]
macro_rules! parts {
    ($(#[$attribute:meta])*) => {
        $(#[$attribute])*
        pub struct Part<const ID: usize, const WIDTH: usize>(pub [f32; WIDTH]);

        $crate::seq!(N in 0..300 {
            pub type Written~N = $crate::part!($crate::many_systems::SYSTEMS[N].written);
            pub type Read~N = $crate::part!($crate::many_systems::SYSTEMS[N].read);
            pub type Filtered~N = $crate::part!($crate::many_systems::SYSTEMS[N].filtered);
            pub type Filter~N<With, Without> = $crate::many_systems::Either<
                { $crate::many_systems::SYSTEMS[N].is_with },
                With,
                Without,
            >;

            #[inline]
            pub fn update~N(written: &mut Written~N, read: &Read~N) {
                let branches = const { $crate::many_systems::SYSTEMS[N].branches };
                $crate::many_systems::update(&mut written.0, &read.0, branches);
            }
        });
    };
}

/// The type of the component with this number.
#[macro_export]
macro_rules! part {
    ($id:expr) => { Part<{ $id }, { $crate::many_systems::width($id) }> };
}

/// Evaluates the expression with `$bundle` bound to the tuple of a birth's components.
#[macro_export]
macro_rules! with_bundle {
    ($bundle:ident of $birth:ident => $each:expr) => {
        $crate::with_bundle!(@kinds $bundle $birth $each;
            5: [0 8 16 24 32] 6: [1 9 17 25 33] 7: [2 10 18 26 34] 8: [3 11 19 27 35]
            9: [4 12 20 28 36] 10: [5 13 21 29 37] 11: [6 14 22 30 38] 12: [7 15 23 31 39]
        )
    };
    (@kinds $bundle:ident $birth:ident $each:expr; $($length:tt: [$($kind:tt)*])*) => {
        match $birth.kind {
            $($($kind => {
                let $bundle = $crate::seq!(SLOT in 0..$length {
                    (#($crate::with_bundle!(@part $birth $crate::many_systems::KINDS[$kind][SLOT]),)*)
                });
                $each
            })*)*
            kind => panic!("there is no kind {kind}"),
        }
    };
    (@part $birth:ident $id:expr) => {
        Part::<{ $id }, { $crate::many_systems::width($id) }>($birth.value($id))
    };
}

/// Collects an entity's numbers. The expression gets its component `$part`, as an `Option`.
#[macro_export]
macro_rules! values {
    ($part:ident => $get:expr) => {{
        let mut values = Vec::new();
        $crate::seq!(ID in 0..128 {{
            type $part = $crate::part!(ID);
            if let Some(part) = $get {
                values.extend_from_slice(&part.0);
            }
        }});
        values
    }};
}
