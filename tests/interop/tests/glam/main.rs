//! glam's types in snapshots, checksums and saves. Each version gets the same tests.

mod v0_33 {
    use glam_0_33::*;
    include!("version.rs");
}

mod v0_34 {
    use glam_0_34::*;
    include!("version.rs");
}
