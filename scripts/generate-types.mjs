// Writes the TypeScript request and result types from the JSON Schema.
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

/** The generator would make a numbered copy of a type for each `$ref` that has a description beside it. */
function isolateRef(schema) {
  if (!schema?.$ref || Object.keys(schema).length === 1) return schema;
  const { $ref, ...rest } = schema;
  return { ...rest, allOf: [{ $ref }] };
}

/** The generator would type a schema that has only a description as an object, though it allows any value. */
function allowAny(schema) {
  const isAny = typeof schema?.description === "string" && Object.keys(schema).length === 1;
  return isAny ? { ...schema, tsType: "unknown" } : schema;
}

const revive = (_key, schema) => allowAny(isolateRef(schema));
const { $defs } = JSON.parse(readFileSync("include/bookie.schema.json", "utf8"), revive);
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
