//! Parameters for the world's resources.

use super::reference::reference_like;

/// Read access to the resource `T`.
pub struct Res<'w, T>(&'w T);

/// Write access to the resource `T`.
pub struct ResMut<'w, T>(&'w mut T);

reference_like!(Res);
reference_like!(&mut ResMut);

/// For a test that calls a system directly.
impl<'w, T> From<&'w T> for Res<'w, T> {
    #[inline(always)]
    fn from(value: &'w T) -> Self {
        Self(value)
    }
}
