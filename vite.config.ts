import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

/** Writes the service worker with its list of files, and the compressed copies that the server sends. */
function finishBuild(): Plugin {
  return {
    name: "finish-build",
    apply: "build",
    writeBundle({ dir }): void {
      const assets = readdirSync(`${dir}/assets`).map((name) => `assets/${name}`);
      const files = JSON.stringify(["./", "icon.svg", ...assets]);
      const version = createHash("sha256")
        .update(files)
        .update(readFileSync(`${dir}/index.html`))
        .digest("hex");
      const worker = readFileSync("web/service-worker.js", "utf8");
      writeFileSync(`${dir}/sw.js`, `const VERSION = "${version}";\nconst FILES = ${files};\n${worker}`);

      for (const name of ["index.html", ...assets.filter((asset) => /\.(js|css|wasm)$/.test(asset))]) {
        const contents = readFileSync(`${dir}/${name}`);
        writeFileSync(`${dir}/${name}.br`, brotliCompressSync(contents));
        writeFileSync(`${dir}/${name}.gz`, gzipSync(contents));
      }
    },
  };
}

export default defineConfig({
  base: "./",
  publicDir: "web/public",
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 700,
    modulePreload: false,
    target: "es2023",
    cssTarget: "chrome123",
    // CodeMirror's C-like mode also defines a dozen languages, which would otherwise stay in the bundle.
    rolldownOptions: { checks: { pluginTimings: false }, treeshake: { manualPureFunctions: ["clike", "words"] } },
  },
  worker: { format: "es" },
  // `npm run dev` passes the API on to a `slangpad serve --port 8080` beside it.
  server: { proxy: { "/api": { target: "http://127.0.0.1:8080" } }, watch: { ignored: ["**/target/**"] } },
  plugins: [finishBuild()],
});
