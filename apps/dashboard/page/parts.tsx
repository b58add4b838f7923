import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Failure } from './api.js';
import { hueOf, shortCitation } from './format.js';
import { linkTo } from './route.js';
import { kindInWords } from './words.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

const ICONS = {
  overview: 'M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z',
  conversations: 'M4 5h16v11H10l-4 4v-4H4z',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  check: 'M5 12l5 5 9-10',
  timeline: 'M4 6h.01M4 12h.01M4 18h.01M9 6h11M9 12h11M9 18h7',
  graph: 'M3 9h6v6H3zM15 3h6v6h-6zM15 15h6v6h-6zM9 11l6-4M9 13l6 4',
  playground: 'M5 7l5 5-5 5M13 18h7',
  health: 'M3 12h4l3-7 4 14 3-7h4',
  search: 'M17 11a6 6 0 1 1-12 0 6 6 0 0 1 12 0zM20 20l-4.500-4.500',
  theme: 'M20 14a8 8 0 1 1-10-10 6.500 6.500 0 0 0 10 10z',
  keys: 'M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8',
  close: 'M6 6l12 12M18 6L6 18',
  play: 'M8 5l11 7-11 7z',
  pause: 'M9 5v14M15 5v14',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  fit: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
};

export function Icon({ name }: { name: keyof typeof ICONS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export function IconButton(props: {
  icon: keyof typeof ICONS;
  label: string;
  onClick: () => void;
}): VNode {
  const { icon, label, onClick } = props;
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Kind({ type }: { type: string }): VNode {
  return <span class={`kind ${hueOf(type)}`}>{kindInWords(type)}</span>;
}

export function Cite({ citation }: { citation: string }): VNode {
  const short = shortCitation(citation);
  return (
    <a class="cite" href={linkTo({ event: short })}>
      {short}
    </a>
  );
}

/** A fact's text, in which the details after the dash step back. */
export function Summary({ text }: { text: string }): VNode {
  const [headline, ...details] = text.split(/(?= — )/);
  return (
    <>
      {headline}
      <span class="details">{details.join('')}</span>
    </>
  );
}

/** One of Zaxy's own messages, in which backticks mark commands. */
export function Message({ text }: { text: string }): VNode {
  return <>{text.split('`').map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

const COPIED_MS = 1500;

/** The page changes nothing, so where a user would act, it gives them this to copy. */
export function Command({ text }: { text: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  const code = useRef<HTMLElement>(null);
  const copy = async (): Promise<void> => {
    if (code.current) getSelection()?.selectAllChildren(code.current);
    // Over plain HTTP to another host there is no clipboard, and the selection must do.
    if (!isSecureContext) return;
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  };
  return (
    <span class="command">
      <code ref={code}>{text}</code>
      <IconButton
        icon={isCopied ? 'check' : 'copy'}
        label={isCopied ? 'Copied' : 'Copy the command'}
        onClick={() => void copy().catch(() => undefined)}
      />
    </span>
  );
}

export function Notice({ tone = 'warn', text }: { tone?: Tone; text: string }): VNode {
  return (
    <p class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Message text={text} />
    </p>
  );
}

/** That the server is away is said once, for the whole page. */
export function Problem({ error }: { error: Failure | undefined }): VNode | null {
  return error && error.code !== 'unreachable' ? <Notice tone="bad" text={error.advice} /> : null;
}

export function Blank({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="blank">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

const TYPING_PAUSE_MS = 200;

export function SearchBox(props: {
  label: string;
  value: string;
  onSearch: (text: string) => void;
}): VNode {
  const { label, value, onSearch } = props;
  const [typed, setTyped] = useState(value);
  const sent = useRef(value);
  const timer = useRef<number>(undefined);
  // Its own search comes back as `value` after more keys may have been pressed.
  useLayoutEffect(() => {
    if (value === sent.current) return;
    clearTimeout(timer.current);
    setTyped((sent.current = value));
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const type = (text: string): void => {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => onSearch((sent.current = text)), TYPING_PAUSE_MS);
  };
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed}
        onInput={({ currentTarget }) => type(currentTarget.value)}
      />
      <kbd aria-hidden="true">/</kbd>
    </label>
  );
}
