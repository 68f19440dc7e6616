// The project's files, as one intent sees them over the course of a command.
import type { Manifest } from '../../lib/contracts/manifest-schema.ts';
import { EvidenceError } from '../../lib/errors.ts';
import type { Task } from '../../lib/loop/task.ts';
import { isInitFile } from '../init/files.ts';
import { StoreReader } from '../store/reader.ts';
import { pathInProject, settingPath, type Project, type Rules } from './project.ts';
import type { Snapshot, Source } from './snapshot.ts';
import { fingerprintOf, outlineOf, subjectOf, type ChangeRules, type FileChange } from './subject.ts';

export async function storedManifest(storeFolder: string, digest?: string): Promise<Manifest | undefined> {
  const reading = digest ? await new StoreReader(storeFolder).readIntact('manifest', digest) : undefined;
  return reading?.kind === 'manifest' ? reading.manifest : undefined;
}

export function changeRulesFor(project: Project, rules: Rules, start: Snapshot, intentFile?: string): ChangeRules {
  const { settings, isFromTarget } = rules;
  return {
    settings,
    intentPath: intentFile && pathInProject(project, intentFile),
    ledgerPath: settings.ledger && pathInProject(project, settingPath(project, settings.ledger)),
    setUp: isFromTarget ? [] : start.differences.filter(({ path, before }) => isInitFile(path) && !before),
  };
}

export class ProjectFiles {
  readonly rules: ChangeRules;
  readonly #source: Source;
  /** The files as the command found them. */
  readonly start: Snapshot;
  #isStartUsed = false;

  constructor(source: Source, start: Snapshot, rules: ChangeRules) {
    this.#source = source;
    this.start = start;
    this.rules = rules;
  }

  async capture(task: Task): Promise<FileChange | undefined> {
    const snapshot = this.#isStartUsed ? await this.#source.capture() : this.start;
    this.#isStartUsed = true;
    return subjectOf(snapshot, this.rules, task);
  }

  async isUnchanged({ snapshot, files }: FileChange): Promise<boolean> {
    try {
      if (fingerprintOf(await snapshot.rescan()) === fingerprintOf(snapshot.differences)) return true;
      // What differs may be no part of the change.
      return fingerprintOf((await outlineOf(await this.#source.capture(), this.rules)).differences) === files;
    } catch (error) {
      // The files could be read before, so they are not as they were.
      if (error instanceof EvidenceError) return false;
      throw error;
    }
  }
}
