import { crc32, deflateRawSync } from 'node:zlib';

/** A zip archive of these files. `claims` overrides what it says of each. */
export function zipOf(files, claims: { size?: number; checksum?: number; flags?: number } = {}) {
  const [body, directory] = [[], []];
  const numbers = (bytes, ...values) =>
    Buffer.concat(
      values.map((value) => {
        const buffer = Buffer.alloc(bytes);
        buffer.writeUIntLE(value, 0, bytes);
        return buffer;
      }),
    );
  for (const [path, content] of Object.entries<string | Buffer>(files)) {
    const [name, data] = [Buffer.from(path), deflateRawSync(content)];
    const { size = Buffer.byteLength(content), checksum = crc32(content), flags = 0 } = claims;
    const header = [
      numbers(2, 20, flags, 8, 0, 33),
      numbers(4, checksum, data.length, size),
      numbers(2, name.length, 0),
    ];
    const offset = Buffer.concat(body).length;
    body.push(numbers(4, 0x04034b50), ...header, name, data);
    directory.push(numbers(4, 0x02014b50), numbers(2, 20), ...header);
    directory.push(numbers(2, 0, 0, 0), numbers(4, 0, offset), name);
  }
  const [start, listing, count] = [
    Buffer.concat(body),
    Buffer.concat(directory),
    Object.keys(files).length,
  ];
  const end = [
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, count, count),
    numbers(4, listing.length, start.length),
  ];
  return Buffer.concat([start, listing, ...end, numbers(2, 0)]);
}
