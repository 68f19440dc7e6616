// Finds every process that a launch started, also one that left its process group or lost its parent.
// A process may end, or be another user's, at any moment, so no failure to read or signal one is an error.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { attempt } from '../../lib/errors.ts';
import { withFile } from '../disk/file.ts';

/** What a launched program's descendants inherit. One that sheds all three, and its parent too, is not found. */
export interface Marks {
  /** The first process, whose id is also that of the session and the process group. */
  leader: number;
  /** When the leader started. No older process is its descendant. */
  since: number;
  /** The name of an environment variable. */
  variable: string;
  /** A file that is open as `MARK_DESCRIPTOR`. */
  file: string;
}

export const MARK_DESCRIPTOR = 9;

interface Process {
  id: number;
  parent: number;
  group: number;
  isMarked: boolean;
}

const statLine = Buffer.alloc(1024);

/** From proc(5). It is read for every process at every launch, and `readFileSync` would take several times as long. */
function statOf(id: string | number) {
  const size = withFile(`/proc/${id}/stat`, 'r', (descriptor) => readSync(descriptor, statLine));
  const line = statLine.toString('latin1', 0, size);
  // These follow the program's name, which is in parentheses and may hold any character.
  const fields = line.slice(line.lastIndexOf(')') + 2).split(' ', 20);
  const [state, parent, group, session] = fields;
  return { state, parent, group, session, startTime: Number(fields[19]) };
}

/** In clock ticks since the system started, or 0 where that is not known. */
export const startTimeOf = (id: number) => attempt(() => statOf(id).startTime) ?? 0;

function linuxProcesses({ leader, since, variable, file }: Marks): Process[] {
  return (attempt(() => readdirSync('/proc')) ?? []).flatMap((id) => {
    const stat = /^\d+$/.test(id) && attempt(() => statOf(id));
    if (!stat || stat.state === 'Z' || stat.startTime < since) return [];
    const { parent, group, session } = stat;
    const isMarked =
      Number(session) === leader ||
      attempt(() => readFileSync(`/proc/${id}/environ`).includes(`${variable}=`)) === true ||
      attempt(() => readlinkSync(`/proc/${id}/fd/${MARK_DESCRIPTOR}`)) === file;
    return { id: Number(id), parent: Number(parent), group: Number(group), isMarked };
  });
}

function otherProcesses({ leader, variable }: Marks): Process[] {
  const withEnvironment = process.platform === 'darwin' ? '-E' : '-e';
  const flags = ['-axww', withEnvironment, '-o', 'pid=,ppid=,pgid=,state=,command='];
  const { output } = spawnSync('/bin/ps', flags, { encoding: 'latin1', maxBuffer: 2 ** 28 });
  return (attempt(() => output[1]?.split('\n')) ?? []).flatMap((line) => {
    const [id = 0, parent = 0, group = 0] = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]/.exec(line)?.slice(1).map(Number) ?? [];
    return id ? { id, parent, group, isMarked: group === leader || line.includes(` ${variable}=`) } : [];
  });
}

function descendants(marks: Marks): Process[] {
  const all = process.platform === 'linux' ? linuxProcesses(marks) : otherProcesses(marks);
  const found = new Set(all.filter(({ isMarked, id }) => isMarked && id !== process.pid));
  for (const { id } of found) for (const each of all) if (each.parent === id) found.add(each);
  return [...found];
}

/** Sends the signal once to each, and returns how many took it. */
export function signalDescendants(marks: Marks, signal: NodeJS.Signals): number {
  // Listed first: a parent that ends takes the way to its children with it.
  const found = descendants(marks);
  attempt(() => process.kill(-marks.leader, signal));
  return found.filter(({ id, group }) => attempt(() => process.kill(id, group === marks.leader ? 0 : signal))).length;
}

const MOST_ROUNDS = 200;

/** Kills until none is left, since one may start another meanwhile. */
export async function endDescendants(marks: Marks) {
  for (let round = 0; round < MOST_ROUNDS && signalDescendants(marks, 'SIGKILL') > 0; round++) await setTimeout(5);
}
