//! Spans for profilers.

/// Opens a profiler's span around some work. It is empty without the feature `profiling`.
///
/// It is a function, since profilers keep a span's name in a `static` where the span is opened. So
/// the macros write one for each name.
#[derive(Clone, Copy)]
pub struct ProfilerSpan(#[cfg(feature = "profiling")] pub fn(&mut dyn FnMut()));

#[cfg(feature = "profiling")]
impl ProfilerSpan {
    /// Opens none.
    pub const NONE: Self = Self(|work| work());

    pub(crate) fn around(self, mut work: impl FnMut()) {
        self.0(&mut work);
    }
}

#[cfg(not(feature = "profiling"))]
impl ProfilerSpan {
    /// Opens none.
    pub const NONE: Self = Self();

    #[inline(always)]
    pub(crate) fn around(self, mut work: impl FnMut()) {
        work();
    }
}
