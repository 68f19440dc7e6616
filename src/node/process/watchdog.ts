// A small shell that outlives this process, so that a launch is ended even after `kill -9`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter } from 'node:path';
import { text } from 'node:stream/consumers';
import { MARK_DESCRIPTOR } from './descendants.ts';

/**
 * It first makes the two pipes, which Node cannot. Then it reads its input, which ends with no `done` only if this
 * process has died. Linux shows the marks under /proc; elsewhere only the process group is ended.
 */
const SCRIPT = `
folder=$1 variable=$2
mkfifo "$folder/stdout" "$folder/stderr" 2>&1 || exit
exec >/dev/null
while read -r line; do
  [ "$line" = done ] && exit
  leader=$line
done
for round in 1 2 3 4 5 6 7 8; do
  found=$(
    grep -ls -e "$variable=" /proc/[0-9]*/environ
    for link in /proc/[0-9]*/fd/${MARK_DESCRIPTOR}; do [ "$link" -ef "$folder/mark" ] && echo "$link"; done
  )
  [ "$leader" ] && kill -s KILL -- "-$leader"
  [ "$found" ] || break
  for path in $found; do path=\${path#/proc/}; kill -s KILL "\${path%%/*}"; done
done
rm -rf "$folder"`;

export async function startWatchdog(folder: string, variable: string) {
  const env = { PATH: ['/usr/bin', '/bin', process.env.PATH ?? []].flat().join(delimiter) };
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'ao-evidence-watchdog', folder, variable], {
    cwd: '/',
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  await once(child, 'spawn');
  child.stdin.on('error', () => undefined);
  const complaint = await text(child.stdout);
  if (complaint) throw new Error(complaint.trim());
  return {
    watch: (leader: number) => void child.stdin.write(`${leader}\n`),
    dismiss: () => void child.stdin.end('done\n'),
  };
}
