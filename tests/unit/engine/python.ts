import { execFileSync } from 'node:child_process';

/** Evaluates a Python expression in `x` for each item. */
export function mapInPython(expression: string, items: unknown[]): any[] {
  const program = `import fnmatch, hashlib, json, sys\nprint(json.dumps([${expression} for x in json.load(sys.stdin.buffer)]))`;
  const input = JSON.stringify(items);
  return JSON.parse(execFileSync('python3', ['-c', program], { input, encoding: 'utf8', maxBuffer: 2 ** 30 }));
}
