//! [`Rollback`] and [`EntityFields`] for the types of glam, in each version that has a feature.

use super::bitwise::Bitwise;
use super::digest::Digest;
use super::rollback::Rollback;
use crate::component::EntityFields;

/// Each type is hashed as what its method gives. That leaves out padding lanes, and is the same
/// whichever instructions glam was built for.
macro_rules! hashed_as {
    ($glam:ident: $($method:ident: $($name:ident)+;)+) => {$($(
        impl Rollback for $glam::$name {
            const BITWISE: Bitwise<Self> = Bitwise::YES;

            #[inline]
            fn duplicate(&self) -> Self {
                *self
            }

            #[inline]
            fn digest(&self, digest: &mut Digest<'_>) {
                self.$method().digest(digest);
            }
        }

        impl EntityFields for $glam::$name {}
    )+)+};
}

macro_rules! version {
    ($glam:ident) => {
        hashed_as! { $glam:
            to_array: Vec2 Vec3 Vec3A Vec4 Quat DVec2 DVec3 DVec4 DQuat
                I8Vec2 I8Vec3 I8Vec4 U8Vec2 U8Vec3 U8Vec4
                I16Vec2 I16Vec3 I16Vec4 U16Vec2 U16Vec3 U16Vec4
                IVec2 IVec3 IVec4 UVec2 UVec3 UVec4
                I64Vec2 I64Vec3 I64Vec4 U64Vec2 U64Vec3 U64Vec4
                ISizeVec2 ISizeVec3 ISizeVec4 USizeVec2 USizeVec3 USizeVec4;
            to_cols_array: Mat2 Mat3 Mat3A Mat4 Affine2 Affine3 Affine3A
                DMat2 DMat3 DMat4 DAffine2 DAffine3;
            bitmask: BVec2 BVec3 BVec3A BVec4 BVec4A;
        }
    };
}

#[cfg(feature = "glam-0-33")]
version!(glam_0_33);
#[cfg(feature = "glam-0-34")]
version!(glam_0_34);
