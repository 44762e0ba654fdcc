/**
 * @param {string} snapshot
 * @param {string[]} lines Today's surface.
 * @returns {{ gone: string[], added: string[], text: string }} `text` is the snapshot with what was added.
 */
export function compare(snapshot, lines) {
  const [promised, now] = [new Set(snapshot.split(/\r?\n/).filter(Boolean)), new Set(lines)];
  const added = [...now].filter((line) => !promised.has(line));
  const gone = [...promised].filter((line) => !now.has(line));
  return { gone, added, text: `${[...promised, ...added].sort().join("\n")}\n` };
}

/**
 * A JSON Schema as one line for each field, type and allowed value. Descriptions promise nothing.
 * @param {string} path
 * @param {any} schema
 * @param {boolean} isInput A caller breaks when one more field is required, so all that are share a line.
 * @returns {string[]}
 */
export function schemaLines(path, schema, isInput) {
  if (typeof schema !== "object") return [`${path}: ${schema}`];
  const { description, title, properties = {}, required = [], items, additionalProperties, ...rest } = schema;
  const { anyOf = [], oneOf = [], enum: values = [], ...facts } = rest;
  const isMap = typeof additionalProperties === "object";
  return [
    path,
    ...Object.entries(facts).map(([key, value]) => `${path}: ${key} ${JSON.stringify(value)}`),
    ...values.map((value) => `${path}: const ${JSON.stringify(value)}`),
    ...(isInput && schema.properties ? [`${path}: requires [${[...required].sort()}]`] : []),
    ...(isInput ? [] : required.map((name) => `${path}.${name}: always there`)),
    ...Object.entries(properties).flatMap(([name, field]) => schemaLines(`${path}.${name}`, field, isInput)),
    ...[...anyOf, ...oneOf].flatMap((variant) => schemaLines(path, variant, isInput)),
    ...(items ? schemaLines(`${path}[]`, items, isInput) : []),
    ...(isMap ? schemaLines(`${path}.*`, additionalProperties, isInput) : []),
  ];
}
