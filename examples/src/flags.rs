//! Reading flags and reporting failure.

use std::io;
use std::process::ExitCode;

use clap::builder::RangedU64ValueParser;

/// Parses a flag's value as a number from 1 to `most`.
pub fn count_up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

/// Prints an error in the form that a bad flag's has, where `main` would print its `Debug`.
pub fn exit_code(outcome: io::Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::{Arg, Command};

    use super::*;

    #[test]
    fn counts_outside_the_range_are_refused() {
        let command = Command::new("example").arg(Arg::new("count").value_parser(count_up_to(8)));
        let accepts = |value| command.clone().try_get_matches_from(["example", value]).is_ok();
        assert_eq!(["1", "8"].map(accepts), [true; 2]);
        assert_eq!(["0", "9", "1.5", "many"].map(accepts), [false; 4]);
    }
}
