//! Repeats an implementation for every tuple length.

/// Calls `$each!` with the type parameters and field numbers of tuples of 0 to 16 members.
macro_rules! for_tuples {
    ($each:ident) => {
        $crate::util::tuples::for_tuples!(
            @ $each []
            T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7
            T8 8 T9 9 T10 10 T11 11 T12 12 T13 13 T14 14 T15 15
        );
    };
    (@ $each:ident [$($done:tt)*]) => {
        $each!($($done)*);
    };
    (@ $each:ident [$($done:tt)*] $name:ident $field:tt $($rest:tt)*) => {
        $each!($($done)*);
        $crate::util::tuples::for_tuples!(@ $each [$($done)* $name $field] $($rest)*);
    };
}

pub(crate) use for_tuples;

/// The first of the members' constants that is set.
pub(crate) const fn first_some<T: Copy>(mut members: &[Option<T>]) -> Option<T> {
    while let [None, rest @ ..] = members {
        members = rest;
    }
    if let [first, ..] = members { *first } else { None }
}
