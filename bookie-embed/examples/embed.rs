//! Prints the vector of each text as a line of JSON, and the time that each step took on standard error.
//!
//! `cargo run --release -p bookie-embed --example embed -- FOLDER TEXT...`

use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or("usage: embed FOLDER TEXT...")?;
    let start = Instant::now();
    let model = bookie_embed::Model::load(folder.as_ref())?;
    eprintln!("load: {:.1?}", start.elapsed());
    for text in arguments {
        let start = Instant::now();
        let vector = model.embed(&text)?;
        eprintln!("embed: {:.1?}", start.elapsed());
        println!("{vector:?}");
    }
    Ok(())
}
