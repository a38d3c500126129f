import * as z from "zod";
import { version } from "../../package.json";
import type { Operation, Route } from "../../protocol/operation.ts";
import { sections } from "../../protocol/operations.ts";

export type Schema = z.core.JSONSchema.BaseSchema;
export type RoutedOperation = Operation & { name: string; section: string; route: NonNullable<Operation["route"]> };

const Problem = z.object({
  type: z.string().describe("Stable, such as urn:signalbox:problem:invalid-input"),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
  reason: z.string().optional().describe("For lease-lost: expired, cancelled, completed or stale-fence"),
});

export function routedOperations(): RoutedOperation[] {
  return Object.entries(sections).flatMap(([section, declared]) =>
    Object.entries<Operation>(declared).flatMap(([name, { route, ...operation }]) =>
      route ? [{ ...operation, name, section, route }] : [],
    ),
  );
}

/** Replies too are described as inputs, which leaves them open to the fields that later releases add. */
export function schemaOf(type: z.ZodType): Schema {
  const { $schema: _, ...schema } = z.toJSONSchema(type, { io: "input", unrepresentable: "any" });
  return schema;
}

export function placeOf(field: string, { method, path, raw }: Route): "path" | "query" | "body" {
  if (path.includes(`{${field}}`)) return "path";
  if (raw === "request") return field === "content" ? "body" : "query";
  return method === "GET" || method === "DELETE" ? "query" : "body";
}

export const whoMay = ({ roles }: Operation) => (roles === "anyone" ? "anyone" : roles.join(", "));

const json = (schema: Schema) => ({ content: { "application/json": { schema } } });
const bytes = { content: { "*/*": {} } };
const header = (name: string, description: string) => ({ name, in: "header", description, schema: { type: "string" } });

/** Only a store keeps a record of a request. */
const takesKey = ({ route, roles, store }: RoutedOperation) =>
  route.method === "POST" && roles !== "anyone" && store !== "everywhere";

function describeInput(operation: RoutedOperation) {
  const { input, route, versioned } = operation;
  const { properties = {}, required = [], ...rest } = schemaOf(input);
  const isInBody = (field: string) => placeOf(field, route) === "body";
  const fields = Object.entries(properties);

  const parameters: object[] = fields
    .filter(([field]) => !isInBody(field))
    .map(([name, schema]) => ({ name, in: placeOf(name, route), required: required.includes(name), schema }));
  if (takesKey(operation)) {
    parameters.push(header("Idempotency-Key", "The same key and body again has no second effect"));
  }
  if (versioned && "ifRevision" in properties) parameters.push(header("If-Match", "The ETag that you read"));

  const bodyFields = fields.filter(([field]) => isInBody(field));
  const body = { ...rest, properties: Object.fromEntries(bodyFields), required: required.filter(isInBody) };
  return {
    parameters,
    ...(bodyFields.length > 0 && {
      requestBody: { required: body.required.length > 0, ...(route.raw ? bytes : json(body)) },
    }),
  };
}

function describeReplies({ reply, route }: RoutedOperation) {
  const content = reply instanceof z.ZodNullable ? (reply.unwrap() as z.ZodType) : reply;
  return {
    ...(!(reply instanceof z.ZodNull) && {
      [route.status ?? 200]: { description: "Done", ...(route.raw === "reply" ? bytes : json(schemaOf(content))) },
    }),
    ...(reply.safeParse(null).success && { 204: { description: "Done, with nothing to return" } }),
    default: { $ref: "#/components/responses/Problem" },
  };
}

export function openApiDocument() {
  const paths: Record<string, Record<string, object>> = {};
  for (const operation of routedOperations()) {
    const { name, summary, section, route, roles } = operation;
    paths[route.path] = {
      ...paths[route.path],
      [route.method.toLowerCase()]: {
        operationId: name,
        summary,
        description: `Roles: ${whoMay(operation)}.`,
        tags: [section],
        ...(roles === "anyone" && { security: [] }),
        ...describeInput(operation),
        responses: describeReplies(operation),
      },
    };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Signalbox", version, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: "/api/v1" }],
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      responses: {
        Problem: {
          description: "A refusal or a failure, as RFC 9457 problem details",
          content: { "application/problem+json": { schema: schemaOf(Problem) } },
        },
      },
    },
  };
}
