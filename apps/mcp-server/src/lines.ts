const NEWLINE = 0x0a;

interface LineHandlers {
  onLine: (line: string) => void;
  /** A line has passed the limit. The caller must stop sending chunks. */
  onTooLong: () => void;
}

/** A listener for a stream's chunks. Unlike `readline`, it does not keep a line of any length. */
export function lineReader(
  maxBytes: number,
  { onLine, onTooLong }: LineHandlers,
): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;
  return (chunk) => {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, end < 0 ? undefined : end);
      size += part.length;
      if (size > maxBytes) {
        onTooLong();
        return;
      }
      parts.push(part);
      if (end < 0) return;
      onLine(Buffer.concat(parts).toString());
      [parts, size, start] = [[], 0, end + 1];
    }
  };
}
