// Keeps a tool's own schema, which nobody wrote for the service, from failing a request.
import { ApiError } from "./errors.js";
import { isPlainObject, mapValues } from "./json.js";
import type { ApprovalRequest } from "./types.js";

/** Marks a schema that was attached by default. It is a key, so that it lasts through a checkpoint. It is never sent. */
export const OWN = "x-approvald-own";

/**
 * Only the service can tell which schemas it takes, so a refused request is sent again without them.
 * That is safe, since whoever attaches one also checks an edit against it.
 */
export async function sendWithOwnSchemas<Reply>(
  request: ApprovalRequest,
  send: (request: ApprovalRequest) => Promise<Reply>,
): Promise<Reply> {
  let hasOwn = false;
  const whole = replaceOwn(request, (schema) => {
    hasOwn = true;
    return Object.fromEntries(Object.entries(schema).filter(([key]) => key !== OWN));
  });
  try {
    return await send(whole);
  } catch (error) {
    if (!hasOwn || !(error instanceof ApiError) || ![400, 413, 422].includes(error.status)) throw error;
    return send(replaceOwn(request, () => ({ type: "object" })));
  }
}

/** It looks only where schemas are, and never in a call's arguments. */
function replaceOwn(request: ApprovalRequest, replace: (schema: object) => object): ApprovalRequest {
  const anywhere = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(anywhere);
    if (!isPlainObject(value)) return value;
    return value[OWN] === true ? replace(value) : mapValues(value, anywhere);
  };
  const onTheWay = (value: unknown): unknown => {
    if (!isPlainObject(value)) return value;
    return mapValues(value, (member, key) => {
      if (["review_configs", "reviewConfigs", "response_schema"].includes(key)) return anywhere(member);
      return ["interrupt", "value"].includes(key) ? onTheWay(member) : member;
    });
  };
  return onTheWay(request) as ApprovalRequest;
}
