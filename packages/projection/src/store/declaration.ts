import type { Risk, RiskContext } from '@zaxy/eventloom';

/** One setting, as `docs/settings.md` lists it. */
export interface SettingDeclaration {
  /**
   * A `path` arrives absolute: it starts at the workspace in a settings file, and at the current
   * folder elsewhere. Every value arrives as text, for its reader to check.
   */
  type: 'text' | 'path' | 'url' | 'number' | 'switch' | 'list';
  /** The value that its reader takes when it is unset. Zaxy does not fill it in. */
  default?: string;
  /** Also read from the file that `<NAME>_FILE` names. */
  secret?: boolean;
  meaning: string;
}

/** A server for development, which `zaxy init --infra start` starts with Docker Compose. */
export interface DevServer {
  /** An absolute path. */
  composeFile: string;
  service: string;
  /** The settings that reach it. Those that are unset are written to `.env.local`. */
  settings: Readonly<Record<string, string>>;
}

/** What a store's package may export beside `createStore`. None of it may connect. */
export interface StoreDeclaration {
  /** By name. A file that git tracks can set none of them. */
  settings?: Readonly<Record<string, SettingDeclaration>>;
  risks?: (context: RiskContext) => Iterable<Risk>;
  devServer?: DevServer;
}
