// Pi checks arguments against the schema before the core sees them, and would refuse forms that the core takes.

export interface Schema {
  type?: string;
  description?: string;
  enum?: string[];
  maximum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Covers what Pi's own coercion does not. What makes no sense is left for Pi to refuse. */
export function fitted(given: unknown, schema: Schema = {}): unknown {
  if (schema.description?.startsWith("JSON text")) return typeof given === "string" ? given : JSON.stringify(given);
  let value = given;
  if (typeof given === "string") {
    if (schema.enum) return schema.enum.find((name) => name.toLowerCase() === given.trim().toLowerCase()) ?? given;
    if (schema.type === "boolean") return parsed(given.toLowerCase());
    if (schema.type === "integer" || schema.type === "object") value = parsed(given);
    if (schema.type === "array" && typeof parsed(given) === "object") value = parsed(given);
  }
  if (typeof value === "number") return Math.min(value, schema.maximum ?? value);
  if (schema.type === "array") return [value ?? []].flat().map((item) => fitted(item, schema.items));
  if (schema.type !== "object" || typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const isLeftOut = (field: unknown, { type, enum: names }: Schema = {}) =>
    field === null || field === undefined || (field === "" && (type !== "string" || names !== undefined));
  const fields = Object.entries(value).filter(([name, field]) => !isLeftOut(field, schema.properties?.[name]));
  return Object.fromEntries(fields.map(([name, field]) => [name, fitted(field, schema.properties?.[name])]));
}
