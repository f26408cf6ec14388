//! Turns a grid or a mutation report into a subject folder, to which coverage can then be added.
//!
//! `cargo run --example grid_to_folder -- grid.xlsx my-subject`

use std::error::Error;

use prio_formats::{read_subject, write_subject};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [file, folder] = &arguments[..] else { return Err("give a file and a new folder".into()) };

    let subject = read_subject(file)?.warn(|warning| eprintln!("warning: {warning}"));
    write_subject(&subject, folder)?;

    let release = subject.latest_release();
    println!("wrote {} tests and {} faults", release.tests().len(), release.fault_ids().len());
    Ok(())
}
