// Which names and first bytes are those of an archive, in the formats that are read and in those that are not.

const OTHER_FORMATS: [format: string, extensions: string, start?: RegExp][] = [
  ['xz', 'xz|txz', /^\xfd7zX/],
  ['zstd', 'zst|zstd|tzst', /^\(\xb5\/\xfd/],
  ['bzip2', 'bz2|tbz|tbz2', /^BZh[1-9]1/],
  ['7-Zip', '7z', /^7z\xbc\xaf/],
  ['RAR', 'rar', /^Rar!\cZ/],
  ['LZ4', 'lz4', /^\cD"M\cX/],
  ['lzip', 'lz|tlz', /^LZIP\cA/],
  ['LZMA', 'lzma'],
  ['lzop', 'lzo', /^\x89LZO/],
  ['Brotli', 'tar\\.br'],
  ['compress', 'tar\\.z'],
];

export const otherFormatNamed = (name: string) =>
  OTHER_FORMATS.find(([, extensions]) => new RegExp(`\\.(${extensions})$`, 'i').test(name))?.[0];

/** Browsers name a second download `x.tar (1).gz` or `x.tar(1).gz`, and Safari `x.tar-2.gz`. */
const READABLE = /\.(zip|(tar|tgz)(( ?\(\d+\)|-\d+)?\.gz)*)$/i;

/** Formats that are not read count too, so that they get advice where they would be ignored. */
export const isArchiveName = (name: string) => READABLE.test(name) || otherFormatNamed(name) !== undefined;

export const FORMAT_BYTES = 5;

/** `zip`, `gzip`, or the name of a format that is not read. A tar has no mark at its start. */
export function formatOf(start: Uint8Array): string | undefined {
  const text = String.fromCharCode(...start);
  if (text.startsWith('PK\x03\x04') || text.startsWith('PK\x05\x06')) return 'zip';
  if (text.startsWith('\x1f\x8b')) return 'gzip';
  return OTHER_FORMATS.find(([, , mark]) => mark?.test(text))?.[0];
}
