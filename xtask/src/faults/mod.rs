#[allow(dead_code)]
pub mod seeder;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("`faults` is not built yet")
}
