//! Reads the names of spans back from the profiler.

#[cfg(feature = "puffin")]
pub use with_puffin::Recorder;
#[cfg(feature = "tracing")]
pub use with_tracing::Recorder;

#[cfg(feature = "puffin")]
mod with_puffin {
    use profiling::puffin::{GlobalFrameView, Reader, ScopeCollection, Stream, set_scopes_on};

    pub struct Recorder(GlobalFrameView);

    impl Recorder {
        pub fn start() -> Self {
            set_scopes_on(true);
            Self(GlobalFrameView::default())
        }

        /// The spans since the last call.
        pub fn take(&self) -> Vec<String> {
            profiling::finish_frame!();
            let view = self.0.lock();
            let frame = view.latest_frame().unwrap().unpacked().ok().unwrap();
            let threads = frame.thread_streams.values();
            threads.flat_map(|thread| names(&thread.stream, 0, view.scope_collection())).collect()
        }
    }

    fn names(stream: &Stream, offset: u64, scopes: &ScopeCollection) -> Vec<String> {
        let mut found = Vec::new();
        for scope in Reader::with_offset(stream, offset).unwrap().map(Result::unwrap) {
            found.push(scopes.fetch_by_id(&scope.id).unwrap().name().to_string());
            found.extend(names(stream, scope.child_begin_position, scopes));
        }
        found
    }
}

#[cfg(feature = "tracing")]
mod with_tracing {
    use std::sync::{Arc, Mutex};

    use profiling::tracing::span::Id;
    use profiling::tracing::subscriber::set_global_default;
    use tracing_subscriber::Registry;
    use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

    #[derive(Clone, Default)]
    pub struct Recorder(Arc<Mutex<Vec<String>>>);

    impl Recorder {
        pub fn start() -> Self {
            let recorder = Self::default();
            set_global_default(Registry::default().with(recorder.clone())).unwrap();
            recorder
        }

        /// The spans since the last call.
        pub fn take(&self) -> Vec<String> {
            std::mem::take(&mut self.0.lock().unwrap())
        }
    }

    impl Layer<Registry> for Recorder {
        fn on_enter(&self, id: &Id, context: Context<'_, Registry>) {
            self.0.lock().unwrap().push(context.span(id).unwrap().name().into());
        }
    }
}
