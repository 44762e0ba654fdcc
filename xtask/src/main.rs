//! Writes the C header and the JSON Schema, from the repository's root. `xtask surface FILE` instead lists the public
//! items in rustdoc's JSON.

use std::{env, error::Error, fs};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => generate(),
        [task, file] if task == "surface" => list_surface(file),
        _ => Err("usage: xtask [surface FILE]".into()),
    }
}

fn generate() -> Outcome {
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("bookie-ffi/cbindgen.toml")?)
        .with_src("bookie-ffi/src/lib.rs")
        .generate()?
        .write_to_file("include/bookie.h");
    fs::write("include/bookie.schema.json", format!("{:#}\n", bookie_core::wire::schemas()))?;
    Ok(())
}

fn list_surface(file: &str) -> Outcome {
    let api = public_api::Builder::from_rustdoc_json(file).omit_blanket_impls(true).build()?;
    api.items().for_each(|item| println!("{item}"));
    Ok(())
}
