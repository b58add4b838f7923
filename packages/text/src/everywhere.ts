/** How a prompt begins whose first paragraph is a rule for all of the user's projects. */
export const REMEMBER_EVERYWHERE = /^\s*remember[ \u00a0]+everywhere[:：]\s*(?=\S)/i;
