// A tool's own schema, in whichever form its framework holds it: Zod 3 or 4, another Standard
// Schema, Vercel AI's wrapper, a function that gives one of those, or plain JSON Schema.
import { UnsafeValueError, messageOf } from "./errors.js";
import { copyJson, isPlainObject, sameJson } from "./json.js";
import type { JsonObject } from "./json.js";
import { OWN } from "./own-schemas.js";

/** `input` is what a model writes. `output` is what the tool's function gets, after defaults and transforms. */
export type Side = "input" | "output";

interface Issue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[];
}

interface Forms {
  "~standard"?: {
    vendor: string;
    validate(value: unknown): Promise<{ value?: unknown; issues?: readonly Issue[] }>;
    jsonSchema?: Record<Side, (options: object) => unknown>;
  };
  jsonSchema?: unknown;
  validate?(value: unknown): Promise<{ success: boolean; value?: unknown; error?: unknown }>;
}

const VERCEL_WRAPPER = Symbol.for("vercel.ai.schema");

/** The `args_schema` to attach. It gives nothing if there is no JSON form, and `parseEdit` is then the only check. */
export async function jsonSchemaOf(schema: unknown, side: Side = "input"): Promise<JsonObject | undefined> {
  try {
    // As text, since libraries hang hidden keys on a schema.
    const text = JSON.stringify(await convert(formOf(schema), side));
    return { ...(JSON.parse(text) as JsonObject), [OWN]: true };
  } catch {
    return undefined;
  }
}

async function convert(schema: Forms, side: Side): Promise<unknown> {
  const standard = schema["~standard"];
  if (VERCEL_WRAPPER in schema) return schema.jsonSchema;
  if (!standard) return isPlainObject(schema) ? schema : undefined;
  const libraryOptions = { unrepresentable: "any" } as const;
  if (standard.jsonSchema) return standard.jsonSchema[side]({ target: "draft-2020-12", libraryOptions });
  if (standard.vendor !== "zod") return undefined;
  if ("_zod" in schema) {
    return (await import("zod/v4/core")).toJSONSchema(schema as never, { io: side, ...libraryOptions });
  }
  const { zodToJsonSchema } = await import("zod-to-json-schema");
  return zodToJsonSchema(schema as never, { pipeStrategy: side });
}

/**
 * Treats an edit as the framework treats a model's arguments, and gives what the tool's function
 * would get. It is for a reviewer who was shown the `input` side. It throws `UnsafeValueError`.
 */
export async function parseEdit(schema: unknown, edit: unknown): Promise<unknown> {
  if (schema == null) return edit;
  try {
    return await parse(formOf(schema), copyJson(edit));
  } catch (error) {
    throw new UnsafeValueError(`The edit does not fit the tool's schema: ${messageOf(error)}`);
  }
}

/**
 * For a reviewer who was shown the `output` side. The edit must run as it is written, so it also
 * throws if the schema would change it, as by a transform that has been applied once already.
 */
export async function checkParsedEdit(schema: unknown, edit: unknown): Promise<void> {
  if (!isSame(await parseEdit(schema, edit), edit)) {
    throw new UnsafeValueError("The tool's schema would change the edit, so it cannot run as it was approved.");
  }
}

/** Whether edits of these `output` arguments can be checked. If not, do not offer one. */
export function canCheckEditsOf(schema: unknown, parsed: unknown): Promise<boolean> {
  return checkParsedEdit(schema, parsed).then(
    () => true,
    () => false,
  );
}

async function parse(schema: Forms, value: unknown): Promise<unknown> {
  if (VERCEL_WRAPPER in schema && schema.validate) {
    const result = await schema.validate(value);
    if (!result.success) throw result.error;
    return result.value;
  }
  if (schema["~standard"]) {
    const result = await schema["~standard"].validate(value);
    if (result.issues) throw new Error(result.issues.map(describe).join("; "));
    return result.value;
  }
  const plain = VERCEL_WRAPPER in schema ? await schema.jsonSchema : schema;
  if (!isPlainObject(plain)) throw new Error("it is of no known kind");
  const { validate } = await import("@cfworker/json-schema");
  const { valid, errors } = validate(value, JSON.parse(JSON.stringify(plain)) as object);
  if (!valid) throw new Error(errors.map(({ error }) => error).join(" "));
  return value;
}

function formOf(schema: unknown): Forms {
  // Some Standard Schemas are functions themselves.
  return (typeof schema === "function" && !("~standard" in schema) ? (schema as () => unknown)() : schema) as Forms;
}

function describe({ path = [], message }: Issue): string {
  const place = path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
  return place ? `${place}: ${message}` : message;
}

function isSame(a: unknown, b: unknown): boolean {
  try {
    return sameJson(a, b);
  } catch {
    return false; // A transform made something that is not JSON.
  }
}
