import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { TranscriptFormat } from '../../contract.js';
import { nativeId, type Origin } from '../../events/origin.js';
import type { Call, CallResult } from '../../events/tool-call.js';
import { promptDrafts } from '../../events/turn.js';
import { contentText, objectOf, textOf } from '../../input/values.js';
import { isSessionHeader, PiReader, type State } from '../pi/transcript.js';
import { openclawCall, openclawResult } from './tools.js';

export const OPENCLAW = 'openclaw';

/** Its records are pi's, but anyone in a chat may have sent a message. */
class OpenClawReader extends PiReader {
  protected override readonly source = OPENCLAW;

  protected override call(name: string, input: JsonObject): Call | undefined {
    return openclawCall(this.calls, name, input);
  }

  protected override result(call: Call | undefined, message: JsonObject): CallResult {
    return openclawResult(call, message);
  }

  protected override message(message: JsonObject, entryId: string, origin: Origin): EventDraft[] {
    if (message.customType === 'openclaw.nested-tool.v1')
      return this.wrappedCall(objectOf(message.details), origin);
    if (message.role !== 'user') return super.message(message, entryId, origin);
    if ((objectOf(message.provenance).kind ?? 'external_user') !== 'external_user') return [];
    const { senderIsOwner, senderId } = objectOf(message.__openclaw);
    // A hook is told the sender but not whether that is the owner, and both must store the same.
    const speaker = textOf(senderId) ?? (senderIsOwner === true ? undefined : 'someone');
    const id = nativeId(origin, entryId);
    return promptDrafts(origin, contentText(message.content), { id, speaker });
  }

  private wrappedCall(details: JsonObject, origin: Origin): EventDraft[] {
    const { toolName, toolCallId, input, result, isError = false } = details;
    const call = this.call(textOf(toolName) ?? 'unknown', objectOf(input));
    const ended = openclawResult(call, { ...objectOf(result), isError });
    return this.calls.drafts(origin, textOf(toolCallId) ?? '', call, ended);
  }
}

export const openclawFormat: TranscriptFormat<State> = {
  name: OPENCLAW,
  recognises: (record) => isSessionHeader(record) && record.client === OPENCLAW,
  reader: (context, state) => new OpenClawReader(context, state),
  cwdOf: () => undefined,
};
