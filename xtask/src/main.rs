//! Writes the C header and the JSON Schema. `scripts/generate` runs it from the repository's root.

use std::{error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("bookie-ffi/cbindgen.toml")?)
        .with_src("bookie-ffi/src/lib.rs")
        .generate()?
        .write_to_file("include/bookie.h");
    fs::write("include/bookie.schema.json", format!("{:#}\n", bookie_core::wire::schemas()))?;
    Ok(())
}
