// Bundles each entry into the Python package, or into the folder given as an argument.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const source = fileURLToPath(new URL(".", import.meta.url));
const outdir = process.argv[2] ?? join(source, "../mdswidgets/static");
const entries = readdirSync(join(source, "entries")).map((name) => join(source, "entries", name));
const shared = { outdir, entryNames: "[name]", bundle: true, minify: true, target: "es2022", charset: "utf8" };

await build({ ...shared, entryPoints: [...entries, join(source, "style.css")], format: "esm" });
// A page opened from disk may not load modules, so the host is a classic script.
await build({ ...shared, entryPoints: [join(source, "host.js")], format: "iife" });
