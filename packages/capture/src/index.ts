export type { CaptureOptions, ImportItem, ImportSource } from './contract.js';
export { isImportable, openImport } from './import.js';
