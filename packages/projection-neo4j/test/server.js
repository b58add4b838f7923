import { createStore } from '../src/index.js';

/** The settings that reach a test server. */
const settingsFor = ({ uri, user, password }) => ({
  NEO4J_URI: uri,
  NEO4J_USER: user,
  NEO4J_PASSWORD: password,
});

export function contextFor(server, changes = {}) {
  const settings = { ...settingsFor(server), ...changes };
  return { eventloomPath: '', setting: (name) => settings[name] };
}

export const storeFor = (server, changes) => createStore(contextFor(server, changes));
