// On Back and reload, a browser restores the scrolling of the page, and not that of its parts.

const keyOf = (place: string): string => `scroll ${place} ${location.hash}`;

/** Call it at each scroll, and when the address changes. */
export function keepScroll(place: string, top: number): void {
  sessionStorage.setItem(keyOf(place), String(top));
}

/** Where a part was when the page last had this address. */
export function keptScroll(place: string): number {
  return Number(sessionStorage.getItem(keyOf(place)));
}
