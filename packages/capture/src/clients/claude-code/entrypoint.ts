/** `claude -p` says `sdk-cli`, and the SDKs `sdk-ts` and `sdk-py`. A terminal says `cli`. */
const SCRIPT_ENTRYPOINT = /^(?:sdk-\w{1,20}|mcp|claude-code-github-action)$/;

export function scriptedBy(entrypoint: string | undefined): string | undefined {
  return SCRIPT_ENTRYPOINT.test(entrypoint ?? '') ? entrypoint : undefined;
}
