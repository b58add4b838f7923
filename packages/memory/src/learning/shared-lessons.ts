import { formatCitation, toZaxyError } from '@zaxy/eventloom';
import { citedRequests, Reader, sharedInstructions, type Lesson } from '@zaxy/lessons';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';

export interface SharedLesson extends Lesson {
  citations: string[];
  projects: string[];
}

function withReader<T>(
  context: SessionContext,
  use: (reader: Reader) => T | Promise<T>,
): Promise<T> {
  return context.read((ledger) => use(new Reader(context.log, ledger, presentOf(ledger))));
}

/** The instructions that recur in several connected projects, for personal memory to settle. */
export async function sharedLessons(personal: SessionContext): Promise<SharedLesson[]> {
  const { workspaces } = personal.services;
  const found = [];
  for (const project of workspaces.projects((message) => personal.notice(message))) {
    const { name, root } = project;
    try {
      found.push(
        await workspaces.visit(personal, { project }, async (there) =>
          (await withReader(there, citedRequests)).map((request) => ({
            ...request,
            project: name,
            citation: formatCitation(there.id, { ...request.event, project: name }),
          })),
        ),
      );
    } catch (error) {
      personal.notice(`${name} (${root}) could not be read: ${toZaxyError(error).message}`);
    }
  }
  // A copied project repeats the events of its original.
  const all = [
    ...new Map(found.flat().map((each) => [each.event.hash + each.text, each])).values(),
  ];
  const lessons = await withReader(personal, (reader) => sharedInstructions(all, reader));
  return lessons.map(({ requests, ...lesson }) => ({
    ...lesson,
    citations: requests.map(({ citation }) => citation),
    projects: requests.map(({ project }) => project),
  }));
}
