import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";
import signatures from "./signatures.json" with { type: "json" };

type Signature = components["schemas"]["Signature"];

// @ts-expect-error: it has no y
export const lacking: Signature = { format: "paraph", version: 1, x: [0] };
// @ts-expect-error: its times are text
export const mistyped: Signature = { format: "paraph", version: 1, x: [0], y: [0], t: ["0"] };

export async function run(baseUrl: string, authorization: string): Promise<string> {
  const client = createClient<paths>({ baseUrl, headers: { authorization } });
  const params = { path: { id: "ann" } };
  await client.PUT("/v1/signers/{id}", { params, body: { references: signatures.slice(0, 5) } });
  const verdict = await client.POST("/v1/signers/{id}/verifications", {
    params,
    body: { signature: signatures[5] },
  });
  const link = await client.POST("/v1/links", { body: { signer: "ann", purpose: "verify" } });
  return `${verdict.data?.outcome} ${link.data?.status}`;
}
