use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use xtask::{median, workspace};

/// What `work` gives, and the seconds that it takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let value = std::hint::black_box(work());
    (value, start.elapsed().as_secs_f64())
}

/// Runs each of `rivals` in turn, `repeats` times over, and gives the median seconds that each reports.
pub fn alternate<const N: usize>(
    repeats: usize,
    mut rivals: [&mut dyn FnMut() -> Result<f64>; N],
) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..repeats {
        for (times, rival) in times.iter_mut().zip(&mut rivals) {
            times.push(rival()?);
        }
    }
    Ok(times.map(|times| median(&times)))
}

/// The wall time of a whole process, once `check` has accepted its stdout.
pub fn process(command: &mut Command, check: impl FnOnce(&str) -> bool) -> Result<f64> {
    let (stdout, seconds) = timed(|| workspace::stdout(command));
    anyhow::ensure!(check(&stdout?), "{command:?} gave a wrong answer");
    Ok(seconds)
}

/// The peak resident memory of `command`. A child of this large process would inherit its peak, so
/// GNU time stands between them.
pub fn peak_megabytes(command: &Command) -> Result<f64> {
    let report = tempfile::NamedTempFile::new()?;
    let mut time = Command::new("time");
    time.args(["--format=%M", "--output"]).arg(report.path());
    time.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    workspace::stdout(time.arg(command.get_program()).args(command.get_args()))
        .context("is GNU time installed?")?;
    Ok(std::fs::read_to_string(report.path())?.trim().parse::<f64>()? * 1024.0 / 1e6)
}

pub fn show(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}
