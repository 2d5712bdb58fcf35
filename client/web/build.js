// Generates the protocol's types from proto/, and builds the model and the page into dist/.

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { build } from "esbuild";

const run = (program, ...words) => execFileSync(program, words, { stdio: "inherit" });

mkdirSync("generated", { recursive: true });
run(
  process.env.PROTOC ?? "protoc",
  "-I../..",
  "--es_out=generated",
  "--es_opt=target=ts,import_extension=js",
  "proto/protocol.proto",
  "proto/value.proto",
);

const common = { bundle: true, format: "esm", target: "es2022", logLevel: "warning" };
await Promise.all([
  build({
    ...common,
    entryPoints: {
      model: "model/index.ts",
      node: "model/node.ts",
      protocol: "generated/proto/protocol_pb.ts",
    },
    outdir: "dist",
    packages: "external",
  }),
  build({
    ...common,
    entryPoints: ["page/game.ts", "page/game.css", "page/index.html", "page/icon.svg"],
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: "dist/page",
    minify: true,
  }),
]);
run("tsc", "-p", "model", "--noCheck", "--noEmit", "false", "--emitDeclarationOnly");
