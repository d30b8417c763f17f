use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    // These directories are embedded, so a new file in one must trigger a rebuild.
    println!("cargo::rerun-if-changed=policies");
    println!("cargo::rerun-if-changed=docs/rules");
    compile_packs()
}

/// Converts the packs to JSON, which parses ten times faster than YAML at run time.
fn compile_packs() -> Result<(), Box<dyn Error>> {
    let mut files = fs::read_dir("policies")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();
    let (mut packs, mut fallback_schemas) = (Vec::new(), Vec::new());
    for file in files {
        let mut pack = read_yaml(&fs::read(&file)?).map_err(|error| format!("{}: {error}", file.display()))?;
        pack["name"] = file.file_stem().and_then(|name| name.to_str()).into();
        if let Some(pack_schemas) = pack.as_object_mut().and_then(|fields| fields.remove("outlines")) {
            fallback_schemas.extend(serde_json::from_value::<Vec<serde_json::Value>>(pack_schemas)?);
        }
        packs.push(pack);
    }
    for (name, content) in [("packs.json", packs), ("outlines.json", fallback_schemas)] {
        fs::write(Path::new(&env::var("OUT_DIR")?).join(name), serde_json::to_vec(&content)?)?;
    }
    Ok(())
}

fn read_yaml(bytes: &[u8]) -> Result<serde_json::Value, Box<dyn Error>> {
    let mut value: serde_yaml::Value = serde_yaml::from_slice(bytes)?;
    // One `apply_merge` pass does not resolve the merge keys inside a merged map.
    while serde_json::to_string(&value)?.contains(r#""<<":"#) {
        value.apply_merge()?;
    }
    Ok(serde_json::to_value(value)?)
}
