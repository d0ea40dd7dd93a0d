//! The data and the arithmetic, which are the same for every library.

/// A position, velocity, acceleration or boost.
pub type Vec3 = [f32; 3];

/// The value of every boost.
pub const BOOST: Vec3 = [0.5, 0.25, -1.0];

/// The four components of a moving entity, as plain arrays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Mover {
    pub matrix: [f32; 16],
    pub position: Vec3,
    pub velocity: Vec3,
    pub acceleration: Vec3,
}

impl Mover {
    /// A mover that differs from all others, and takes next to no time to compute.
    #[inline]
    pub fn numbered(number: u32) -> Self {
        Self {
            matrix: [1.0; 16],
            position: [number as f32, 1.0, 2.0],
            velocity: [1.0, 0.5, -0.25],
            acceleration: [0.125, -0.5, 0.25],
        }
    }

    pub(crate) fn floats(self) -> impl Iterator<Item = f32> {
        let vectors = [self.position, self.velocity, self.acceleration];
        self.matrix.into_iter().chain(vectors.into_iter().flatten())
    }
}

/// Folds positions that were read into one number, so that the reads cannot be optimised away.
#[inline]
pub fn digest(positions: impl Iterator<Item = Vec3>) -> u32 {
    positions.fold(0, |sum, position| sum.wrapping_add(position[0].to_bits()))
}

/// Declares the components, each with the given attributes, and the passes over them.
///
/// The orphan rule makes each adapter declare its own types.
#[macro_export]
macro_rules! components {
    ($(#[$attribute:meta])*) => {
        $crate::components!(@declare [$(#[$attribute])*]
            Matrix([f32; 16]) Position($crate::Vec3) Velocity($crate::Vec3)
            Acceleration($crate::Vec3) Boost($crate::Vec3)
            Flag0(u8) Flag1(u8) Flag2(u8) Flag3(u8) Flag4(u8)
            Flag5(u8) Flag6(u8) Flag7(u8) Flag8(u8) Flag9(u8)
        );

        #[inline]
        fn bundle(number: u32) -> (Matrix, Position, Velocity, Acceleration) {
            let mover = $crate::Mover::numbered(number);
            (
                Matrix(mover.matrix),
                Position(mover.position),
                Velocity(mover.velocity),
                Acceleration(mover.acceleration),
            )
        }

        fn unbundle(parts: (&Matrix, &Position, &Velocity, &Acceleration)) -> $crate::Mover {
            $crate::Mover {
                matrix: parts.0.0,
                position: parts.1.0,
                velocity: parts.2.0,
                acceleration: parts.3.0,
            }
        }

        $crate::components!(@pass accelerate(Velocity, Acceleration) |v, a| v + a);
        $crate::components!(@pass advance(Position, Velocity) |p, v| p + v);
        $crate::components!(@pass attract(Velocity, Position) |v, p| v - 0.001 * p);
        $crate::components!(@pass drag(Acceleration, Velocity) |_a, v| -0.01 * v);
        $crate::components!(@pass boost(Position, Boost) |p, b| p + b);

        #[inline]
        fn place(matrix: &mut Matrix, position: &Position) {
            [matrix.0[12], matrix.0[13], matrix.0[14]] = position.0;
        }
    };
    (@declare $attributes:tt $($name:ident($value:ty))*) => {
        $($crate::components!(@struct $attributes $name($value));)*
    };
    (@struct [$($attribute:tt)*] $name:ident($value:ty)) => {
        #[derive(Clone, Copy)]
        $($attribute)*
        #[allow(dead_code, reason = "flags are never read")]
        pub struct $name($value);
    };
    (@pass $name:ident($written:ty, $read:ty) |$old:ident, $input:ident| $new:expr) => {
        #[inline]
        #[allow(dead_code, reason = "not every library takes part in every workload")]
        fn $name(written: &mut $written, read: &$read) {
            // Unrolled: in a debug build, a loop here would cost more than the library does.
            $crate::components!(@axes [0 1 2] written read |$old, $input| $new);
        }
    };
    (@axes [$($axis:tt)*] $written:ident $read:ident |$old:ident, $input:ident| $new:expr) => {$(
        let ($old, $input) = ($written.0[$axis], $read.0[$axis]);
        $written.0[$axis] = $new;
    )*};
}

/// Makes an array of ten, evaluating the expression with `$flag` naming each flag type in turn.
#[macro_export]
macro_rules! map_flags {
    ($flag:ident => $each:expr) => {
        $crate::map_flags!(
            [Flag0 Flag1 Flag2 Flag3 Flag4 Flag5 Flag6 Flag7 Flag8 Flag9] $flag => $each
        )
    };
    ([$($name:ident)*] $flag:ident => $each:expr) => {
        [$({ use $name as $flag; $each }),*]
    };
}

/// Evaluates the expression for each flag type whose element of `$chosen` is `true`.
#[macro_export]
macro_rules! for_flags {
    ($flag:ident in $chosen:expr => $each:expr) => {{
        let mut chosen = $chosen.into_iter();
        $crate::map_flags!($flag => if chosen.next() == Some(true) { $each; });
    }};
}
