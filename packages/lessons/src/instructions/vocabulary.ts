// The words, in English, with which people direct a coding agent.
import { termsOfWord } from '@zaxy/text';

function lazySet(words: string): (term: string) => boolean {
  let terms: Set<string> | undefined;
  return (term) => (terms ??= new Set(words.split(/\s+/).flatMap(termsOfWord))).has(term);
}

/** They ask for a piece of work or for an answer, which says nothing of how to work. */
export const isErrand =
  lazySet(`look investigate analyse analyze explain review check tell help show
  fix implement try retry continue resume proceed debug find see think compare dig figure understand
  work start go address resolve read`);

/** They ask for a thing to be done or made, and people swap them freely. */
export const isMaking = lazySet(`make create do open add write generate give put get set`);

/** They name nothing in particular. */
export const isVague =
  lazySet(`ok okay yes yeah yep sure great cool good nice fine thanks thank please
  sorry maybe actually really probably still already now next first last new recent latest current
  currently one two thing stuff something anything everything change issue problem error bug code
  file way time like want need let us also well right ahead done finish finished afterwards
  accordingly necessary required possible following use keep take know feel free make sure`);

/** What is done around any change, in any project. */
export const isRoutine =
  lazySet(`commit push pull pr mr branch main master rebase merge squash amend stash tag
  release releasenotes changelog changeset version bump readme doc documentation comment docstring test
  lint linter format typecheck verify build ci deploy ship review description message log plan
  ticket screenshot migration`);

/** Verbs with which an order may begin, besides those above. */
export const isAction =
  lazySet(`update run rerun use keep mark delete remove rename move split commit
  push pull rebase merge squash amend stash tag bump document test lint format verify build deploy ship
  leave ask wait avoid prefer stick follow mention include reuse put name sort wrap return log
  validate ensure close link post reply answer respond sync install clean stay switch`);
