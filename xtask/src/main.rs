//! Development tasks: `cargo xtask --help` lists them.

mod bench;
mod compare;
mod go_objects;
mod schemas;
mod server;
mod templates;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Task {
    /// Benchmark kubevet against kubeconform, `cat` and git
    Bench(bench::Options),
    /// Send mutated manifests to a real API server, and list where kubevet disagrees with it
    Compare(compare::Options),
    /// Regenerate the table of feature gates
    FeatureGates(schemas::gates::Options),
    /// Measure how many faults are detected after injection into typed Go literals
    GoObjects(go_objects::Options),
    /// Regenerate the built-in schemas
    Schemas(schemas::Options),
    /// Measure how many templates are checked, and how many injected errors are detected
    Templates(templates::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::run(&options),
        Task::Compare(options) => compare::run(&options),
        Task::FeatureGates(options) => schemas::gates::run(&options),
        Task::GoObjects(options) => go_objects::run(&options),
        Task::Schemas(options) => schemas::run(&options),
        Task::Templates(options) => templates::run(&options),
    }
}
