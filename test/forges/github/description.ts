/** GitHub's published OpenAPI description, as the judge of what the stand-in is asked and what it answers. */
import { readFileSync } from "node:fs";
import { Ajv } from "ajv";

interface Schema {
  type?: string;
  nullable?: boolean;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}
type Content = { content?: { "application/json"?: { schema: Schema } } };
interface Operation {
  operationId: string;
  parameters?: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

const description = JSON.parse(readFileSync(new URL("description.json", import.meta.url), "utf8"));

/** GitHub's guide says that any operation may answer with these, and few list them. */
const GENERAL_STATUSES = [304, 401, 403, 429, 502];

const options = { strict: false, validateFormats: false, validateSchema: false } as const;
const [forBodies, forAddresses] = [new Ajv(options), new Ajv({ ...options, coerceTypes: true })];

/** Follows references, and respells the one use of `nullable` that Ajv does not take. */
function resolve(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(resolve);
  if (typeof node !== "object" || node === null) return node;
  if ("$ref" in node) {
    return resolve(
      String(node.$ref)
        .split("/")
        .slice(1)
        .reduce((at, key) => at[key], description),
    );
  }
  const { nullable, ...rest } = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, resolve(value)]));
  if (!nullable) return rest;
  return rest.type && !rest.enum
    ? { ...rest, nullable }
    : { nullable, type: ["null", "object", "string", "array"], anyOf: [rest, { type: "null" }] };
}

/** Adds the blandest value for each required field that is not given. */
function complete(schema: Schema, given?: unknown): unknown {
  if (given === null || (given === undefined && schema.nullable)) return null;
  if (schema.allOf) return complete(schema.allOf[0], given);
  const variants = schema.anyOf ?? schema.oneOf ?? [];
  const fits = ({ properties = {} }: Schema) => Object.keys(given ?? {}).every((name) => name in properties);
  const variant = variants.find(fits) ?? variants[0];
  if (variant && !schema.properties) return complete(variant, given);
  if (schema.type === "array") return ((given ?? []) as unknown[]).map((item) => complete(schema.items ?? {}, item));
  if (!schema.properties)
    return given ?? schema.enum?.[0] ?? { string: "", boolean: false, object: {} }[String(schema.type)] ?? 0;

  const { properties, required = [] } = schema;
  const fields = (given ?? {}) as Record<string, unknown>;
  const names = new Set([...required, ...Object.keys(fields)]);
  return Object.fromEntries(
    [...names].map((name) => {
      if (!properties[name]) throw new Error(`GitHub describes no field "${name}" there`);
      return [name, complete(properties[name], fields[name])];
    }),
  );
}

function check(ajv: Ajv, schema: Schema, value: unknown, what: string): void {
  if (!ajv.validate(schema, value)) throw new Error(`${what}: ${ajv.errorsText()}`);
}

const closed = (schema: Schema) => ({ ...schema, additionalProperties: false });

/** Each method throws where the description is not kept to. */
export function describeOperation(id: string) {
  const paths = Object.entries<Record<string, Operation>>(description.paths);
  const all = paths.flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, raw]) => ({ path, method, raw })),
  );
  const found = all.find(({ raw }) => raw.operationId === id);
  if (!found) throw new Error(`GitHub describes no operation ${id}, or the excerpt needs renewing: see excerpt.ts`);

  const { parameters = [], requestBody, responses } = resolve(found.raw) as Operation;
  const addressSchema = closed({
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  });
  const described = requestBody?.content?.["application/json"]?.schema ?? {};
  const bodySchema = described.oneOf ? described : closed(described);

  return {
    method: found.method.toUpperCase(),
    pattern: new RegExp(`^${found.path.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
    checkRequest(address: object, body: object): void {
      check(forAddresses, addressSchema, address, `The address of ${id}`);
      check(forBodies, bodySchema, body, `The body of ${id}`);
    },
    reply(status: number, given: unknown): unknown {
      if (!responses[status] && !GENERAL_STATUSES.includes(status)) throw new Error(`${id} never answers ${status}`);
      const schema = responses[status]?.content?.["application/json"]?.schema;
      if (!schema) return given;
      const body = complete(schema, given);
      check(forBodies, schema, body, `The answer to ${id}`);
      return body;
    },
  };
}
