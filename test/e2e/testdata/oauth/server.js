// An MCP server made with the official SDK, which takes tokens from oidc-provider. Its user agrees to everything.
//
//   node server.js
//
// POST /expire ends all access tokens, and POST /revoke the refresh tokens too. GET /grants lists the
// answers of the token endpoint.
import { once } from "node:events";
import { createServer } from "node:http";

import { InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import Provider, { errors } from "oidc-provider";

/** @param {import("express").Express} app */
async function listen(app) {
  const server = createServer(app).listen(0, "127.0.0.1");
  await once(server, "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

const [authorization, notes] = [express(), express()];
const [issuer, origin] = [await listen(authorization), await listen(notes)];
// As on many servers, one resource covers both transports, and so is not the URL that a client has.
const resource = `${origin}/`;

const provider = new Provider(issuer, {
  clients: [
    {
      client_id: "by-hand",
      client_secret: "its-secret",
      application_type: "native",
      redirect_uris: ["http://127.0.0.1/callback"],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "client_secret_post",
    },
  ],
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo(_, wanted) {
        if (wanted !== resource) throw new errors.InvalidTarget();
        return { scope: "read write", audience: resource, accessTokenFormat: "opaque" };
      },
    },
  },
  pkce: { required: () => true },
  // A refresh token that is used twice then ends the whole login.
  rotateRefreshToken: true,
});

/** @type {string[]} */
const grants = [];
/** @type {{ destroy(): Promise<void> }[][]} */
const [accessTokens, refreshTokens] = [[], []];
provider.on("grant.success", (context) => grants.push(String(context.oidc.params?.grant_type)));
provider.on("grant.error", (_, error) => grants.push(error.message));
provider.on("access_token.saved", (token) => accessTokens.push(token));
provider.on("refresh_token.saved", (token) => refreshTokens.push(token));

authorization.get("/interaction/:id", async (request, response) => {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "dana", clientId: String(params.client_id) });
  grant.addOIDCScope("offline_access");
  grant.addResourceScope(resource, "read write");
  await provider.interactionFinished(request, response, { login: { accountId: "dana" }, consent: { grantId: await grant.save() } });
});
authorization.use(provider.callback());

notes.get("/grants", (_, response) => response.json(grants));
notes.post(["/expire", "/revoke"], async (request, response) => {
  const ended = [...accessTokens, ...(request.path === "/revoke" ? refreshTokens : [])];
  await Promise.all(ended.map((token) => token.destroy()));
  response.json({});
});
notes.get("/metadata", (_, response) => response.json({ resource, authorization_servers: [issuer], scopes_supported: ["read"] }));
notes.use(
  requireBearerAuth({
    resourceMetadataUrl: `${origin}/metadata`,
    verifier: {
      async verifyAccessToken(token) {
        const found = await provider.AccessToken.find(token);
        if (found?.aud !== resource) throw new InvalidTokenError("not a token for this server");
        return { token, clientId: String(found.clientId), scopes: [...found.scopes], expiresAt: found.exp };
      },
    },
  }),
);

/** @param {import("@modelcontextprotocol/sdk/shared/transport.js").Transport} transport */
function serve(transport) {
  const server = new McpServer({ name: "notes", version: "1" });
  server.registerTool("scopes", {}, ({ authInfo }) => ({ content: [{ type: "text", text: String(authInfo?.scopes) }] }));
  return server.connect(transport);
}

notes.post("/mcp", async (request, response) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await serve(transport);
  await transport.handleRequest(request, response);
});
notes.all("/mcp", (_, response) => response.sendStatus(405));

/** @type {Map<unknown, SSEServerTransport>} */
const streams = new Map();
notes.get("/sse", (_, response) => {
  const transport = new SSEServerTransport("/messages", response);
  streams.set(transport.sessionId, transport);
  return serve(transport);
});
notes.post("/messages", (request, response) => streams.get(request.query.sessionId)?.handlePostMessage(request, response));

console.log(`listening ${origin}`);
