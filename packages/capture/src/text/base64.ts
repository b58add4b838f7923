const MIN_RUN = 256;
const OMITTED = '[base64 omitted]';
const ALPHABET = new Uint8Array(128).map((_, code) =>
  Number(/[A-Za-z\d+/=]/.test(String.fromCharCode(code))),
);
const WRAPPED = /(?:^[A-Za-z\d+/]{60,76}={0,2}\r?\n){5,5000}/gm;

/** Long numbers, hex and gene sequences lack one of the two cases. */
function looksEncoded(run: string): boolean {
  return /[a-z]/.test(run) && /[A-Z]/.test(run);
}

/** Every turn passes through here, so it probes one character in 256 instead of matching all. */
export function withoutBase64(text: string): string {
  const inAlphabet = (at: number): boolean => ALPHABET[text.charCodeAt(at)] === 1;
  let kept = '';
  let from = 0;
  for (let end = MIN_RUN - 1; end < text.length; end += MIN_RUN) {
    let start = end;
    if (!inAlphabet(start)) continue;
    while (start > from && inAlphabet(start - 1)) start--;
    while (end < text.length && inAlphabet(end)) end++;
    if (end - start < MIN_RUN || !looksEncoded(text.slice(start, end))) continue;
    kept += text.slice(from, start) + OMITTED;
    from = end;
  }
  return kept + text.slice(from);
}

/** Base64 as command-line tools print it. */
export function withoutWrappedBase64(text: string): string {
  return text.replace(WRAPPED, (run) => (looksEncoded(run) ? `${OMITTED}\n` : run));
}
