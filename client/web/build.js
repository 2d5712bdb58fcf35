// Generates the protocol's types from proto/, and builds the model and the two pages into dist/.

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
  "proto/chains.proto",
  "proto/display.proto",
  "proto/protocol.proto",
  "proto/value.proto",
);

const common = { bundle: true, format: "esm", target: "es2022", logLevel: "warning" };
const buildPage = (folder, name) =>
  build({
    ...common,
    entryPoints: [
      `${folder}/${name}.ts`,
      `${folder}/${name}.css`,
      `${folder}/index.html`,
      "page/icon.svg",
    ],
    entryNames: "[name]",
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: `dist/${folder}`,
    minify: true,
  });
await Promise.all([
  build({
    ...common,
    entryPoints: {
      model: "model/index.ts",
      node: "model/node.ts",
      interaction: "model/interaction/index.ts",
      protocol: "generated/proto/protocol_pb.ts",
    },
    outdir: "dist",
    packages: "external",
  }),
  buildPage("page", "game"),
  buildPage("status", "status"),
]);
run("tsc", "-p", "model", "--noCheck", "--noEmit", "false", "--emitDeclarationOnly");
