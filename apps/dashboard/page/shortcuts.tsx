import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { IconButton } from './parts.js';
import { amend, go } from './route.js';

export const VIEWS = [
  'overview',
  'conversations',
  'timeline',
  'graph',
  'playground',
  'health',
] as const;
export type View = (typeof VIEWS)[number];

const HELP = [
  ['1 – 6', 'Overview, conversations, timeline, graph, playground, health'],
  ['/', 'Search, or ask a question'],
  ['j k', 'Move through events or facts; then also ↑ ↓'],
  ['Tab', 'Go on to the graph, the slider and the event'],
  ['Enter', 'Open an event or a fact'],
  ['← →', 'Move the time slider'],
  ['Esc', 'Leave a field, or close the event'],
  ['t', 'Light or dark'],
  ['?', 'This list'],
];

const root = document.documentElement;
root.dataset.theme = localStorage.getItem('theme') ?? '';

export function toggleTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const other = system === 'dark' ? 'light' : 'dark';
  // Back at the system's theme, the page follows the system again.
  root.dataset.theme = root.dataset.theme === other ? '' : other;
  localStorage.setItem('theme', root.dataset.theme);
}

const helpDialog = (): HTMLDialogElement | null => document.querySelector('dialog');
export const showHelp = (): void => helpDialog()?.showModal();

function enterList(): void {
  document.querySelector<HTMLElement>('.events, .facts a[tabindex="0"]')?.focus();
}

const ACTIONS: Record<string, () => void> = {
  ...Object.fromEntries(VIEWS.map((view, at) => [at + 1, () => go({ view, event: undefined })])),
  '/': () => document.querySelector<HTMLInputElement>('.search input')?.select(),
  '?': showHelp,
  j: enterList,
  k: enterList,
  t: toggleTheme,
  Escape: () => amend({ event: undefined }),
};

function onKey(event: KeyboardEvent): void {
  if (
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    helpDialog()?.open
  )
    return;
  const isTyping = (event.target as Element).matches('input:not([type=range]), select');
  const leave = (): void => document.querySelector('main')?.focus();
  const action = isTyping ? event.key === 'Escape' && leave : ACTIONS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

export function Shortcuts(): VNode {
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <dialog aria-label="Keyboard shortcuts">
      <div class="spread">
        <h2>Keyboard</h2>
        <IconButton icon="close" label="Close" onClick={() => helpDialog()?.close()} />
      </div>
      <dl class="fields">
        {HELP.map(([keys, action]) => (
          <>
            <dt>
              <kbd>{keys}</kbd>
            </dt>
            <dd>{action}</dd>
          </>
        ))}
      </dl>
    </dialog>
  );
}
