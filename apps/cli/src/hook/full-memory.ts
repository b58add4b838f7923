// The bundle that a hook loads when it has to read memory.
export { Memory } from '@zaxy/memory';
