// Writes the TypeScript request and result types from the JSON Schema.
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

/** The generator would make a numbered copy of a type for each `$ref` that has a description beside it. */
function isolateRef(_key, schema) {
  if (!schema?.$ref || Object.keys(schema).length === 1) return schema;
  const { $ref, ...rest } = schema;
  return { ...rest, allOf: [{ $ref }] };
}

const { $defs } = JSON.parse(readFileSync("include/bookie.schema.json", "utf8"), isolateRef);
const types = await compile({ type: "object", $defs }, "SchemaRoot", {
  additionalProperties: false,
  bannerComment: "// Generated from include/bookie.schema.json by scripts/generate. Do not edit.",
  unreachableDefinitions: true,
});

// The root only carries the definitions, so it and the generator's remarks about it are dropped.
const withoutRoot = types
  .replace("export interface SchemaRoot {}\n", "")
  .replace(/( \*\n)? \* This interface was referenced by `SchemaRoot`.*\n.*\n/g, "")
  .replaceAll("/**\n */\n", "");
writeFileSync("bookie-node/src/types.ts", withoutRoot);
