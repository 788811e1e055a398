/** Projects to and from addresses, as docs/link-format.md describes. Decoding touches no network. */

import { parseProject, type Project, singleFile, SIZE_LIMIT } from "./project";

const VERSION = "v1";
const DAMAGED = "It is cut off or damaged. Ask for the whole link again; chat programs often shorten long ones.";
const TOO_LARGE = `The project is over ${SIZE_LIMIT >> 20} MiB, which is the most that a link may hold.`;

/** The fragment, with its `#`, that holds `project`. */
export async function encodeLink(project: Project): Promise<string> {
  const json = new Blob([JSON.stringify(project)]);
  if (json.size > SIZE_LIMIT) throw new Error(TOO_LARGE);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  return `#${VERSION}=${new Uint8Array(packed).toBase64({ alphabet: "base64url", omitPadding: true })}`;
}

/** The project in one of our links or one of the official playground's, or `undefined` if `url` is neither. */
export async function decodeLink(url: URL): Promise<Project | undefined> {
  const [, version, payload = ""] = /^#(v\d+)(?:=(.*))?$/.exec(url.hash) ?? [];
  if (version === VERSION) return parseProject(parseJson(await unpack(payload)));
  if (version) throw new Error(`It is in link format ${version}, and this slangpad reads ${VERSION}.`);

  const code = url.searchParams.get("code");
  if (code === null) return undefined;
  const project = singleFile(await unpack(code));
  const target = url.searchParams.get("target")?.toLowerCase();
  return target ? { ...project, view: { ...project.view, outputs: [target] } } : project;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error("It does not hold a project (its contents are not JSON).", { cause });
  }
}

/** Inflates base64url text. It stops at the size limit, so a small link cannot fill the memory. */
async function unpack(payload: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > SIZE_LIMIT) throw new Error(TOO_LARGE);
      stream.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.fromBase64(payload, { alphabet: "base64url" });
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(inflated.pipeThrough(limit)).text();
  } catch (cause) {
    throw new Error(size > SIZE_LIMIT ? TOO_LARGE : DAMAGED, { cause });
  }
}
