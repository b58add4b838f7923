/** In a file of its own, so that the CLI's bundler can replace it. */
export function importPackage(name: string): Promise<unknown> {
  return import(/* @vite-ignore */ name);
}
