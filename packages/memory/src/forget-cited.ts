import { unprefixed, whereCited } from './context/cited.js';
import type { SessionContext } from './context/context.js';
import { forget, type ForgetRequest, type Forgotten } from './erasure/forget.js';

const STAYS_IN_PROJECT =
  'A personal rule that was said in a conversation is also a turn of that project. To erase it there, run `zaxy memory forget --matching` in the project.';

/** Erases in the workspace that the citations name. */
export function forgetCited(context: SessionContext, request: ForgetRequest): Promise<Forgotten> {
  const { citations } = request;
  return whereCited(context, citations ?? [], async (there) => {
    const result = await forget(there, { ...request, citations: citations?.map(unprefixed) });
    const hasRule = result.events.some(({ type }) => type === 'rule.declared');
    if (hasRule && there.services.settings.isPersonal) result.warnings.push(STAYS_IN_PROJECT);
    return result;
  });
}
