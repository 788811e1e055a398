// Times one compiler's WebAssembly build on one program, and prints [ms to the first result, median ms after an edit].
// Arguments: `slangpad` or `reference`, the folder that holds it, and the program.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** Translates a text to HLSL; the result is empty if it fails. */
type Compile = (text: string) => string;

/** Reads a build from the disk. What it returns instantiates the build, and is the part that is timed. */
type Load = (folder: string) => Promise<() => Promise<Compile>>;

interface Slangpad {
  initSync(options: { module: Uint8Array }): void;
  compile(request: { files: { name: string; text: string }[]; args: string[] }): { code: string };
}

interface Component {
  link(): Component;
  getEntryPointCode(entryPoint: number, target: number): string;
  findAndCheckEntryPoint(name: string, stage: number): Component;
}

interface Session {
  loadModuleFromSource(text: string, name: string, path: string): Component;
  createCompositeComponentType(parts: Component[]): Component;
  delete(): void;
}

interface Reference {
  default(options: { wasmBinary: Uint8Array }): Promise<{
    getCompileTargets(): { name: string; value: number }[];
    createGlobalSession(): { createSession(target: number | undefined): Session };
  }>;
}

const ENTRY_POINT = "computeMain";
const COMPUTE_STAGE = 6;
const EDITS = 21;

/** The one file under `folder` whose name ends so. */
function find(folder: string, ending: string): string {
  const name = readdirSync(folder, { recursive: true, encoding: "utf8" }).find((each) => each.endsWith(ending));
  if (name === undefined) throw new Error(`there is no ${ending} in ${folder}`);
  return join(folder, name);
}

const loadSlangpad: Load = async (folder) => {
  const slangpad: Slangpad = await import(pathToFileURL(find(folder, "slangpad_web.js")).href);
  const module = readFileSync(find(folder, "slangpad_web_bg.wasm"));
  const args = ["-target", "hlsl", "-entry", ENTRY_POINT, "-stage", "compute"];
  return async () => {
    slangpad.initSync({ module });
    return (text) => slangpad.compile({ files: [{ name: "main.slang", text }], args }).code;
  };
};

const loadReference: Load = async (folder) => {
  const reference: Reference = await import(pathToFileURL(find(folder, "slang-wasm.js")).href);
  const wasmBinary = readFileSync(find(folder, "slang-wasm.wasm"));
  return async () => {
    const slang = await reference.default({ wasmBinary });
    const hlsl = slang.getCompileTargets().find(({ name }) => name === "HLSL")?.value;
    const shared = slang.createGlobalSession();
    return (text) => {
      const session = shared.createSession(hlsl);
      const main = session.loadModuleFromSource(text, "main", "/main.slang");
      const parts = [main, main.findAndCheckEntryPoint(ENTRY_POINT, COMPUTE_STAGE)];
      const code = session.createCompositeComponentType(parts).link().getEntryPointCode(0, 0);
      session.delete();
      return code;
    };
  };
};

const [compiler, folder = "", program = ""] = process.argv.slice(2);
const source = readFileSync(program, "utf8");
const instantiate = await (compiler === "slangpad" ? loadSlangpad : loadReference)(folder);

let start = performance.now();
const compile = await instantiate();
const times: number[] = [];
for (let edit = 0; edit <= EDITS; edit++) {
  if (!compile(`${source}\nstatic const int edit = ${edit};\n`)) throw new Error(`${compiler} refused ${program}`);
  times.push(performance.now() - start);
  start = performance.now();
}
const [first, ...later] = times;
console.log(JSON.stringify([first, later.toSorted((a, b) => a - b)[EDITS >> 1]]));
