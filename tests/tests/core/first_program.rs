//! The program that fixes the core interface.

use std::process::Command;

#[test]
#[cfg_attr(miri, ignore = "starts a process")]
fn passes() {
    let output = Command::new(env!("CARGO_BIN_EXE_first_program")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.stdout, b"ok\n");
}
