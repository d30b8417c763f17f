//! The valid manifests that mutations start from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::Value;

use super::api::{Api, str_or_empty};
use super::cluster::Cluster;

/// Larger manifests are nearly all CRDs, which keep the server busy for seconds.
const MAX_SEED_BYTES: usize = 20_000;
const MAX_SEEDS_PER_KIND: usize = 25;

pub struct Seed {
    pub object: Value,
    /// The object with the server's defaults applied.
    pub with_defaults: Value,
    /// Whether the object comes from outside `testdata/seeds`.
    pub is_external: bool,
}

/// Returns the bundled seeds and a sample of each kind in `directories`, omitting those that the server rejects.
pub fn collect_seeds(directories: &[PathBuf], api: &Api, cluster: &Cluster, rng: &mut Rng) -> Result<Vec<Seed>> {
    let bundled = load_objects(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../testdata/seeds")))?;
    let mut external = Vec::new();
    for directory in directories {
        ensure!(directory.is_dir(), "{} is not a directory", directory.display());
        external.extend(load_objects(directory)?);
    }
    rng.shuffle(&mut external);

    let (mut seeds, mut paths, mut counts) = (Vec::new(), BTreeSet::new(), BTreeMap::<String, usize>::new());
    let candidates =
        bundled.into_iter().map(|object| (object, false)).chain(external.into_iter().map(|object| (object, true)));
    for (object, is_external) in candidates {
        let Some(kind) = api.find_kind(&object).filter(|_| object["metadata"]["name"].is_string()) else { continue };
        let count = counts.entry(str_or_empty(&object["kind"]).to_owned()).or_default();
        if *count >= MAX_SEEDS_PER_KIND
            || object.to_string().len() > MAX_SEED_BYTES
            || !paths.insert(kind.format_object_path(&object))
        {
            continue;
        }
        match cluster.apply_defaults(&object)? {
            Ok(with_defaults) => {
                *count += 1;
                seeds.push(Seed { object, with_defaults, is_external });
            }
            Err(reason) if !is_external => eprintln!("skipping a seed that the server rejects: {reason}"),
            Err(_) => {}
        }
    }
    Ok(seeds)
}

/// Loads the YAML documents under `directory`, skipping those that do not parse, such as templates.
fn load_objects(directory: &Path) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    for entry in ignore::WalkBuilder::new(directory).sort_by_file_path(Ord::cmp).build() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
            && !path.iter().any(|component| component == "vendor")
        {
            let content = fs::read_to_string(&path).unwrap_or_default();
            let documents = serde_yaml::Deserializer::from_str(&content);
            objects.extend(documents.map_while(|document| Value::deserialize(document).ok()));
        }
    }
    Ok(objects)
}
