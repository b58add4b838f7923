import { unprefixed, whereCited } from '../context/cited.js';
import type { SessionContext } from '../context/context.js';
import type { Target } from './target.js';

/** Acts on a fact or a passage in the workspace that its citation names. */
export function onTarget<Request extends Target, Result>(
  context: SessionContext,
  request: Request,
  act: (context: SessionContext, request: Request) => Promise<Result>,
): Promise<Result> {
  const { citation, entityName } = request;
  const local = { ...request, citation: unprefixed(citation), entityName: unprefixed(entityName) };
  return whereCited(context, [citation ?? entityName], (there) => act(there, local));
}
