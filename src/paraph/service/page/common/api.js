// Calls the service. Every failure becomes a Refusal whose message a person can act on.

const PATIENCE_MS = 120_000;

export class Refusal extends Error {
  constructor(status, message, wait = 0) {
    super(message);
    Object.assign(this, { status, wait });
  }
}

// `body` is a FormData, or anything to send as JSON. `wait` in the reply has seconds of a lockout.
export async function call(secret, method, path, { body, retryKey } = {}) {
  // A header cannot carry other characters, and no secret has any.
  if (!/^[ -~]+$/.test(secret ?? "")) throw new Refusal(401, "the key is not valid");
  const headers = { Authorization: `Bearer ${secret}` };
  if (retryKey) headers["Idempotency-Key"] = retryKey;
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let reply, content;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    reply = await fetch(`v1/${path}`, { method, headers, body, signal });
    const isJson = reply.headers.get("Content-Type")?.includes("json") && reply.status !== 204;
    content = isJson ? await reply.json() : {};
  } catch {
    throw new Refusal(0, "the service cannot be reached. Nothing is lost, so try again");
  }
  const wait = Number(reply.headers.get("Retry-After"));
  if (reply.ok) return { ...content, wait: content.wait ?? wait };
  // A last clause that ends in a query parameter is a remedy which the pages do not have.
  const cause = content.detail?.replace(/; [^;]*`$/, "") ?? `the service answered ${reply.status}`;
  throw new Refusal(reply.status, cause, wait);
}

// Unlike crypto.randomUUID, this also works on a page that is served without TLS.
export function newRetryKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
