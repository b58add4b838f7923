import { useLayoutEffect } from 'preact/hooks';
import { keptScroll } from '../kept-scroll.js';

export const READER = 'reader';

/** Once a text is there, goes to where it was left, or else to the event `at`, and takes the focus. */
export function useReadingPlace(isLoaded: boolean, key: string, at?: string): void {
  useLayoutEffect(() => {
    const reader = document.querySelector<HTMLElement>('.reader');
    if (!isLoaded || !reader) return;
    const [kept, event] = [keptScroll(READER), document.getElementById(`e${at ?? ''}`)];
    if (event && !kept) event.scrollIntoView({ block: 'center' });
    else reader.scrollTo(0, kept);
    if (!document.activeElement?.closest('.inspector, .search'))
      reader.focus({ preventScroll: true });
  }, [isLoaded, key, at]);
}
