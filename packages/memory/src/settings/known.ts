export interface SettingKind {
  /** Harmless even in a file that came with a cloned repository: any value, or only these. */
  safe?: true | string[] | RegExp;
  /** Relative to the workspace in a file, and to the current folder elsewhere. */
  path?: true;
  /** Also read from the file that `<NAME>_FILE` names. */
  secret?: true;
}

/** A session's name becomes part of paths, and reserved logs have names such as `__tokens__`. */
const PLAIN_SESSION = /^(?!__)[\w.-]+$/;

/** Settings that need more than the default, which is plain text that a tracked file cannot set. */
const KINDS: Readonly<Record<string, SettingKind>> = {
  EVENTLOOM_PATH: { path: true },
  EVENTLOOM_THREAD: { safe: PLAIN_SESSION },
  EVENTLOOM_URL: { secret: true },
  ZAXY_NAMESPACE: { safe: PLAIN_SESSION },
  ZAXY_DASHBOARD_TOKEN: { secret: true },
  ZAXY_DOMAIN: { safe: true },
  ZAXY_ENV: { safe: ['production'] },
  // A `!` pattern would have a secret file stored.
  ZAXY_IGNORED_PATHS: { safe: /^[^!]*$/ },
  LOG_LEVEL: { safe: true },
  PROJECTION_BACKEND: { safe: ['builtin', 'embedded', 'kuzu'] },
  EMBEDDED_GRAPH_PATH: { path: true },
  NEO4J_PASSWORD: { secret: true },
  NEO4J_CA_CERT: { path: true },
  PGGRAPH_DSN: { secret: true },
  ZAXY_PG_CA: { path: true },
  OPENAI_API_KEY: { secret: true },
  EMBEDDING_HTTP_API_KEY: { secret: true },
  MCP_REMOTE_AUTH_TOKEN: { secret: true },
  MCP_ADMIN_TOKEN: { secret: true },
  MCP_TLS_CERT: { secret: true },
  MCP_TLS_KEY: { secret: true },
  PATHLIGHT_ACCESS_TOKEN: { secret: true },
  OTEL_EXPORTER_OTLP_HEADERS: { secret: true },
  OTEL_EXPORTER_OTLP_TRACES_HEADERS: { secret: true },
  PACKET_UPSTREAM_API_KEY: { secret: true },
};

export function kindOfSetting(name: string): SettingKind {
  return KINDS[name] ?? {};
}
