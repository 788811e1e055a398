//! Reading source files and writing output.

use std::io::{self, ErrorKind, Read, Write};

use slangpad_compiler::launch::Image;
use slangpad_compiler::{Compiler, File, MAX_SOURCE_BYTES, Options, Request};

use crate::outcome::{Failure, Outcome};

/// Reads UTF-8, or UTF-16 with a byte order mark. It stops just past the compiler's limit, which then refuses it.
fn read(path: &str) -> io::Result<String> {
    let source: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(2 * MAX_SOURCE_BYTES as u64 + 4).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A compiler that finds imports and includes on the disk.
pub fn compiler() -> Compiler {
    Compiler::with_loader(|path| read(path).ok())
}

/// The request for a command line of files and slangc's flags.
pub fn request(args: Vec<String>) -> Result<(Request, Options), Failure> {
    let options = Options::parse(&args)?;
    if options.inputs.is_empty() {
        return Err(Failure::Usage("no input file is named".to_owned()));
    }
    let files = options.inputs.iter().map(|name| match read(name) {
        Ok(text) => Ok(File { name: name.clone(), text }),
        Err(error) => Err(Failure::Usage(format!("cannot read `{name}`: {error}"))),
    });
    Ok((Request { files: files.collect::<Result<_, _>>()?, args, ..Request::default() }, options))
}

/// Writes to a file, or to stdout for `None` and `-`.
pub fn write(path: Option<&str>, bytes: &[u8]) -> Outcome {
    let path = path.filter(|&path| path != "-");
    match path.map_or_else(|| io::stdout().write_all(bytes), |path| std::fs::write(path, bytes)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Usage(format!("cannot write to `{}`: {error}", path.unwrap_or("stdout"))))
        }
        _ => Ok(()),
    }
}

pub fn write_json(path: Option<&str>, value: &impl serde::Serialize) -> Outcome {
    let json = serde_json::to_string_pretty(value).map_err(Failure::usage)?;
    write(path, (json + "\n").as_bytes())
}

pub fn write_png(path: &str, image: &Image) -> Outcome {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&image.pixels)).map_err(Failure::usage)?;
    write(Some(path), &bytes)
}
