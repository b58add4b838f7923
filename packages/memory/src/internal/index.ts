// For Zaxy's own apps. Any release may change or remove these.
export { PRESETS, PROBE, PROBE_VARIABLE, reachedBy, statedProject } from '@zaxy/agents';
export { noteProject } from '@zaxy/agents';
export { CLIENTS } from '@zaxy/capture/internal';
export { BACKEND_NAMES, defaultOf, devServerOf, loadOptional } from '@zaxy/workspace';
export { isOn, startDevServer } from '@zaxy/workspace';
export type { SettingWithDefault } from '@zaxy/workspace';
export { productionDoctor } from '../production-doctor.js';
export { FACTOR_SIGNALS } from '../recall/factor-signals.js';
export { onlyRetires } from '../record/only-retires.js';
export { SUGGESTED_EVENTS } from '../record/suggested-events.js';
export { withPrefix } from '../context/cited.js';
