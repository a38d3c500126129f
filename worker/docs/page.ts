/** The API reference as one page that runs no script and loads nothing. */
import { html, raw } from "hono/html";
import { placeOf, type RoutedOperation, routedOperations, type Schema, schemaOf, whoMay } from "./openapi.ts";

const style = `
  :root { color-scheme: light dark; --line: light-dark(#dfe3ea, #2b303a); --soft: light-dark(#566072, #9aa4b5) }
  body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 0 auto; padding: 1rem 1rem 4rem }
  a { color: light-dark(#1d5bd6, #8ab4ff) }
  nav { display: flex; flex-wrap: wrap; gap: .5rem 1rem }
  h2 { margin-top: 2.5rem } h3 { font-size: .9rem; margin: 1rem 0 .25rem }
  details { border-top: 1px solid var(--line); padding: .6rem 0; overflow-wrap: anywhere }
  summary { cursor: pointer } summary b { display: inline-block; width: 4.2rem; font-size: .8rem }
  summary span { display: block; margin-left: 1rem }
  code { font: .87rem ui-monospace, monospace } span, i { color: var(--soft); font-style: normal }
  ul { margin: 0; padding-left: 1.2rem }`;

type Html = ReturnType<typeof html>;
const isSchema = (value: unknown): value is Schema => typeof value === "object" && value !== null;
const alternativesOf = (schema: Schema) => (schema.anyOf ?? schema.oneOf ?? []).filter(isSchema);

function typeOf(schema: Schema): string {
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (isSchema(schema.items)) return `array of ${typeOf(schema.items)}`;
  const alternatives = [...new Set(alternativesOf(schema).map(typeOf))];
  return alternatives.join(" | ") || String(schema.format ?? schema.type ?? "any");
}

function fieldsOf(schema: Schema, placeName?: (field: string) => string): Html | Html[] {
  if (isSchema(schema.items)) return fieldsOf(schema.items);
  if (!schema.properties) return alternativesOf(schema).flatMap((alternative) => fieldsOf(alternative));

  const items = Object.entries(schema.properties).map(([field, definition]) => {
    const inner = isSchema(definition) ? definition : {};
    const notes = [
      typeOf(inner),
      placeName?.(field),
      !schema.required?.includes(field) && "optional",
      inner.default !== undefined && `default ${JSON.stringify(inner.default)}`,
    ];
    return html`<li><code>${field}</code> <i>${notes.filter(Boolean).join(", ")}</i> ${inner.description}${fieldsOf(inner)}</li>`;
  });
  return html`<ul>${items}</ul>`;
}

function entry(operation: RoutedOperation): Html {
  const { name, route, summary, tool, input, reply } = operation;
  const replied = schemaOf(reply);
  return html`<details id="${name}">
    <summary><b>${route.method}</b><code>${route.path}</code><span>${summary}</span></summary>
    <p>Roles: ${whoMay(operation)}. ${tool && html`MCP tool: <code>${tool}</code>.`}</p>
    <h3>Input</h3>${fieldsOf(schemaOf(input), (field) => `in the ${placeOf(field, route)}`)}
    <h3>Reply ${replied.type === "null" ? 204 : (route.status ?? 200)}</h3>${route.raw === "reply" ? "The file." : fieldsOf(replied)}
  </details>`;
}

export function referencePage(): Html {
  const sections = [...Map.groupBy(routedOperations(), ({ section }) => section)];
  return html`<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Signalbox API</title>
  <style>${raw(style)}</style>
  <main>
    <h1>Signalbox API</h1>
    <p>JSON under <code>/api/v1</code>, with <code>Authorization: Bearer &lt;token&gt;</code>. Errors are RFC 9457 problem
      details. Also as an <a href="/api/v1/openapi.json">OpenAPI document</a>. Back to the <a href="/">dashboard</a>.</p>
    <nav>${sections.map(([section], index) => html`<a href="#section-${index}">${section}</a>`)}</nav>
    ${sections.map(([section, all], index) => html`<h2 id="section-${index}">${section}</h2>${all.map(entry)}`)}
  </main>
</html>`;
}
