//! Prints a file of generated programs, one for each seed from FIRST on: `generate FIRST COUNT`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers = std::env::args().skip(1).map(|argument| argument.parse()).collect::<Result<Vec<u64>, _>>()?;
    let [first, count] = numbers[..] else { return Err("usage: generate FIRST COUNT".into()) };
    print!("{}", slangpad_fuzz::generate::typed::file(first..first + count));
    Ok(())
}
