/** The reasons for a difference that the verifier can prove. A cause explains a failure and never excuses it. */
export const CAUSES = {
  'line-endings': {
    title: 'Line endings',
    proof: 'With CRLF turned into LF, or LF into CRLF, the bytes have the recorded digest.',
    fix: 'An editor, a paste or Git’s `core.autocrlf` rewrote the line ends. Get the original bytes; in Git, check out with `core.autocrlf=false`, or compare with the commit: `ao-evidence verify BUNDLE --commit HEAD`.',
  },
  bom: {
    title: 'Byte order mark',
    proof: 'With a UTF-8 byte order mark added or removed, the bytes have the recorded digest.',
    fix: 'An editor changed the mark when it saved the file. Get the original bytes.',
  },
  'final-newline': {
    title: 'Final newline',
    proof: 'With one newline added to the end or removed from it, the bytes have the recorded digest.',
    fix: 'An editor or a paste changed the end of the file. Get the original bytes.',
  },
  encoding: {
    title: 'Saved as UTF-16',
    proof: 'The file is UTF-16, and as UTF-8 it has the recorded digest.',
    fix: 'Windows PowerShell’s `>` and Notepad’s “Unicode” save text this way. Get the original bytes.',
  },
  'lfs-pointer': {
    title: 'Git LFS pointer',
    proof: 'One side is a Git LFS pointer, and the other is the content that it points to.',
    fix: 'If the file is the pointer, run `git lfs pull`. If the pointer was judged, compare with the commit: `ao-evidence verify BUNDLE --commit HEAD`.',
  },
  'unicode-name': {
    title: 'Unicode form of the name',
    proof: 'An unlisted file has the recorded digest, under a name that is the same once normalised.',
    fix: 'A file system or an archiver, often on macOS, recomposed the name. Use `git archive`, or rename the file.',
  },
  'letter-case': {
    title: 'Letter case of the name',
    proof: 'An unlisted file has the recorded digest, under a name that differs only in letter case.',
    fix: 'Rename the file to the recorded spelling, with `git mv` where the file system ignores case.',
  },
  moved: {
    title: 'Moved',
    proof: 'An unlisted file has the recorded digest under another name.',
    fix: 'Move the file back, or have the tree judged as it is now.',
  },
  'apple-double': {
    title: 'macOS metadata',
    proof: 'The name starts with `._` and the bytes start as an AppleDouble file does.',
    fix: 'macOS added this file while packing. Pack again with `COPYFILE_DISABLE=1 tar …`.',
  },
} as const;

export type Cause = keyof typeof CAUSES;
