import { CLIENTS } from '@zaxy/capture/internal';

/** By client: the environment variable in which it names the project's folder. */
export const PROJECT_VARIABLES: Readonly<Record<string, string>> = Object.fromEntries(
  CLIENTS.flatMap(({ id, projectVariable }) => (projectVariable ? [[id, projectVariable]] : [])),
);

/** The project's folder, if the client that started this process has said. */
export function statedProject(): string | undefined {
  return Object.values(PROJECT_VARIABLES)
    .map((name) => process.env[name])
    .find(Boolean);
}
