// Exits 0 when the server in this container answers. It sends no secret, so any certificate will do.
const hasTls = process.env.MCP_TLS_CERT_FILE || process.env.MCP_TLS_CERT;
const { get } = await import(hasTls ? 'node:https' : 'node:http');
const port = process.argv[2] ?? 8080;

get({ host: '127.0.0.1', port, path: '/health', rejectUnauthorized: false }, ({ statusCode }) =>
  process.exit(statusCode === 200 ? 0 : 1),
);
