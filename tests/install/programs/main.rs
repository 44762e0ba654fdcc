use bookie_core::{MeaningRequest, Memory, MemoryOptions};

fn main() -> bookie_core::Result<()> {
    let args: Vec<String> = std::env::args().collect();
    if let Some(model) = args.get(3) {
        Memory::open(MemoryOptions::folder("."))?.set_meaning(MeaningRequest::on(model))?;
    }
    Memory::open(MemoryOptions::folder("."))?.remember(args[1].as_str())?;

    let found = Memory::open(MemoryOptions::folder("."))?.search(args[2].as_str())?;
    println!("{}", found.results[0].excerpt);
    Ok(())
}
