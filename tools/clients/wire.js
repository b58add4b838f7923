// One reply of the scripted model, as the server-sent events of each API. A step has `text`, a
// `call` ({ name, input }), or both.

const messageBlocks = ({ text, call }) => [
  ...(text
    ? [
        [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ],
      ]
    : []),
  ...(call
    ? [
        [
          { type: 'tool_use', id: call.id, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ],
      ]
    : []),
];

function anthropic(step, id, model) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...messageBlocks(step).flatMap(([block, delta], index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: step.call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responseCall({ id, name, namespace, input }) {
  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id: id, name, input }
    : { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) };
}

function responses({ text, call }, id) {
  const content = [{ type: 'output_text', text }];
  const phase = call ? 'commentary' : 'final_answer';
  const items = [
    text && { type: 'message', id: `msg_${id}`, role: 'assistant', phase, content },
    call && responseCall(call),
  ];
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: 'response.created', response: { id } },
    ...items.filter(Boolean).map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id, usage } },
  ];
}

function chatCompletions({ text, call }, id, model) {
  const chunk = (choice) => ({
    id,
    model,
    object: 'chat.completion.chunk',
    created: 0,
    choices: [{ index: 0, delta: {}, ...choice }],
  });
  const asked = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const calls = call && [{ index: 0, id: call.id, type: 'function', function: asked }];
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  return [
    chunk({ delta: { role: 'assistant', content: text, tool_calls: calls } }),
    { ...chunk({ finish_reason: call ? 'tool_calls' : 'stop' }), usage },
    '[DONE]',
  ];
}

function gemini({ text, call }) {
  const parts = [text && { text }, call && { functionCall: { name: call.name, args: call.input } }];
  const content = { role: 'model', parts: parts.filter(Boolean) };
  return [
    { candidates: [{ content, finishReason: 'STOP' }], usageMetadata: { totalTokenCount: 2 } },
  ];
}

const APIS = [
  ['/messages', anthropic],
  ['/responses', responses],
  ['/chat/completions', chatCompletions],
  [':streamGenerateContent', gemini],
];

function framed(event) {
  const name = event.type ? `event: ${event.type}\n` : '';
  return `${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
}

/** What writes a step for the API at this path, if the path is one. */
export function encoderFor(path) {
  const events = APIS.find(([ending]) => path.endsWith(ending))?.[1];
  return events && ((step, id, model) => events(step, id, model).map(framed).join(''));
}
