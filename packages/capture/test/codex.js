import { formatTime } from '@zaxy/eventloom';

const START = Date.UTC(2026, 2, 14, 9, 30);

/** A version 7 UUID made `seconds` after the start. */
export function idAt(seconds) {
  const time = (START + seconds * 1000).toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-000000000000`;
}

export function envelope(type, payload, seconds = 0) {
  return { timestamp: formatTime(START + seconds * 1000), type, payload };
}

export const event = (type, fields, seconds) => envelope('event_msg', { type, ...fields }, seconds);

export function meta(id, fields, seconds) {
  const git = { branch: 'main', commit_hash: 'abc123' };
  return envelope('session_meta', { id, cwd: '/work/shop', git, ...fields }, seconds);
}

export function call(number, name, input, output) {
  const call_id = `call_${String(number).padStart(24, '0')}`;
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  return [
    envelope('response_item', { type: 'function_call', name, arguments: text, call_id }),
    envelope('response_item', { type: 'function_call_output', call_id, output }),
  ];
}
