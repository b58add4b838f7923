import { RULES } from '@zaxy/projection';

/** A line for each event type that agents should append, such as `rule.declared {rule}`. */
export const SUGGESTED_EVENTS: readonly string[] = Object.entries(RULES).flatMap(
  ([type, { suggestedFields }]) =>
    suggestedFields ? `${type} {${suggestedFields.join(', ')}}` : [],
);
