// Vitest starts a new process for each run, and loading the library there takes far longer than a mutant's tests do.
// This pool keeps one process for all runs. Stryker switches mutants at run time, so no module has to be loaded again.
import { ForksPoolWorker } from 'vitest/node';

let child;

class KeptProcess extends ForksPoolWorker {
  name = 'one-process';

  async start() {
    if (child) this._fork = child;
    else await super.start();
    child = this._fork;
  }

  send(message) {
    if (message.type === 'stop') child.emit('message', { __vitest_worker_response__: true, type: 'stopped' });
    else super.send(message);
  }

  async stop() {}
}

/** A plugin, since Stryker overrides the `pool` option. */
export const oneProcess = {
  name: 'one-process',
  configureVitest({ project }) {
    project.config.pool = 'one-process';
    project.config.poolRunner = { name: 'one-process', createPoolWorker: (options) => new KeptProcess(options) };
  },
};
