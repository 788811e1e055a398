//! The command as a user runs it: files on a disk, exit codes, stdout and stderr.

use std::process::Command;

const SQUARES: &str = "//TEST_INPUT: set result = out ubuffer(data=[0 0 0 0], stride=4)\n\
                       RWStructuredBuffer<int> result; // größe\n\
                       [numthreads(4, 1, 1)]\n\
                       void main(uint id: SV_DispatchThreadID) { result[id] = 2 * id * id; }\n";

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        Folder(folder)
    }

    /// The exit code, stdout and stderr.
    fn run(&self, line: &str) -> (i32, String, String) {
        let output =
            Command::new(env!("CARGO_BIN_EXE_slangpad")).args(line.split(' ')).current_dir(&self.0).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn compile_writes_code_and_reflection() {
    let folder = Folder::with(&[("a.slang", SQUARES.as_bytes())]);
    assert_eq!(folder.run("compile a.slang"), (0, String::new(), String::new()));
    let (status, code, _) = folder.run("compile -target cuda a.slang -entry main -stage compute");
    assert!(status == 0 && code.contains("__global__"));
    assert_eq!(folder.run("compile a.slang -o a.cu -reflection-json a.json"), (0, String::new(), String::new()));
    assert_eq!(folder.read("a.cu"), code);
    let reflection: serde_json::Value = serde_json::from_str(&folder.read("a.json")).unwrap();
    assert_eq!(reflection["parameters"][0]["name"], "result");
}

#[test]
fn run_takes_its_options_anywhere_among_slangcs() {
    let folder = Folder::with(&[("a.slang", SQUARES.as_bytes())]);
    assert_eq!(folder.run("run a.slang --backend cpu -O2 --format slang-test").1, "0\n2\n8\n12\n");
    assert_eq!(folder.run("run --format=slang-test -output-using-type a.slang").1, "type: int32_t\n0\n2\n8\n18\n");
    assert!(folder.run("run a.slang").1.starts_with("result: int[4]"));
}

#[test]
fn files_from_any_editor_give_the_same_result() {
    let windows = format!("\u{feff}{}", SQUARES.replace('\n', "\r\n"));
    let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin1: Vec<u8> = SQUARES.chars().map(|character| character as u8).collect();
    let run = |bytes: &[u8]| Folder::with(&[("a.slang", bytes)]).run("run a.slang --format json");
    let buffers = |bytes: &[u8]| serde_json::from_str::<serde_json::Value>(&run(bytes).1).unwrap()["buffers"].take();
    let clean = buffers(SQUARES.as_bytes());
    assert!(clean.to_string().contains("18"));
    for bytes in [windows.as_bytes(), &little, &big, &latin1] {
        assert_eq!(buffers(bytes), clean);
    }
    assert!(run(&little[2..]).2.contains("UTF-16 without a byte order mark"));
}

#[test]
fn imports_are_found_beside_the_file_and_on_the_include_path() {
    let folder = Folder::with(&[
        ("src/a.slang", b"import near; import far_away; void main() { printf(\"%d\\n\", near() + far()); }"),
        ("src/near.slang", b"int near() { return 40; }"),
        ("lib/far-away.slang", b"int far() { return 2; }"),
    ]);
    assert_eq!(folder.run("run src/a.slang -I lib -entry main"), (0, "42\n".to_owned(), String::new()));
    assert_eq!(folder.run("run src/a.slang -entry main").0, 1);
}

#[test]
fn the_exit_code_says_whose_fault_it_is() {
    let folder = Folder::with(&[("a.slang", b"int f() { return y; }")]);
    let (status, code, messages) = folder.run("compile a.slang -target hlsl");
    assert_eq!((status, &*code), (1, ""));
    assert!(messages.starts_with("error[E30015]: ") && messages.contains("\n --> a.slang:1:18\n"), "{messages}");
    for (line, cause) in
        [("compile b.slang", "b.slang"), ("compile a.slang -obfuscate", "-obfuscate"), ("run a.slang --fast", "--fast")]
    {
        let (status, _, messages) = folder.run(line);
        assert!(status == 2 && messages.contains(cause), "{line}: {messages}");
    }
}

#[test]
fn completions_know_the_options() {
    assert!(Folder::with(&[]).run("completions bash").1.contains("--backend"));
}

#[test]
fn run_traces_a_thread_and_writes_a_picture() {
    let picture = "import playground; import rendering;\n\
                   [playground::CALL(1, 1, 1)] [numthreads(1, 1, 1)]\n\
                   void draw() { drawPixel(uint2(0, 0), (int2 size) => float4(1, 0, 0, 1)); }";
    let folder = Folder::with(&[("a.slang", SQUARES.as_bytes()), ("b.slang", picture.as_bytes())]);
    assert!(folder.run("run a.slang --trace 3").2.contains("a.slang:4: result[3] = 18\n"));
    assert_eq!(folder.run("run a.slang --image a.png").0, 2);
    assert_eq!(folder.run("run b.slang --image b.png --frame 2").0, 0);
    let bytes = std::fs::read(folder.0.path().join("b.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    assert_eq!(reader.next_row().unwrap().unwrap().data()[..8], [255, 0, 0, 255, 0, 0, 0, 0]);
}

#[test]
fn the_deepest_source_compiles_and_deeper_or_larger_is_refused() {
    let sum = |terms| SQUARES.replace("2 * id * id", &vec!["id"; terms].join(" + "));
    let (deep, deeper, large) = (sum(1000), sum(100_000), " ".repeat(17 << 20));
    let folder =
        Folder::with(&[("a.slang", deep.as_bytes()), ("b.slang", deeper.as_bytes()), ("c.slang", large.as_bytes())]);
    assert!(folder.run("run a.slang").1.contains("3000"));
    assert_eq!(folder.run("compile a.slang -target cuda").0, 0);
    for name in ["b.slang", "c.slang"] {
        let (status, _, messages) = folder.run(&format!("compile {name}"));
        assert!(status == 1 && messages.starts_with("error[E90002]"), "{messages}");
    }
}
