//! Writing to the terminal. Messages go to standard error and results to standard output.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::Outcome;
use crate::diagnostic::Diagnostic;
use crate::files;

/// A closed standard error leaves nowhere to complain to, so failures are dropped.
pub fn line(message: impl std::fmt::Display) {
    _ = anstream::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn problems(problems: &[Diagnostic]) {
    problems.iter().for_each(|problem| line(format_args!("{}\n", problem.render(true))));
}

pub fn written(paths: &[PathBuf]) {
    paths.iter().for_each(|path| line(format_args!("wrote {}", files::shown(path))));
}

/// A reader that stops early, such as `head`, is not an error.
pub fn result(bytes: &[u8]) -> Outcome {
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write the result: {error}")).into())
        }
        _ => Ok(()),
    }
}

pub fn json(value: serde_json::Value) -> Outcome {
    result(format!("{value:#}\n").as_bytes())
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
