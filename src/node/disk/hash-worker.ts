import { parentPort, type MessagePort } from 'node:worker_threads';
import { COUNTER, workOn, type Job, type Hashed } from './hash-job.ts';

parentPort?.on('message', ({ job, reply }: { job: Job; reply: MessagePort }) => {
  const results: Hashed[] = [];
  const work = workOn(job, results);
  while (!work.next().done) if (Atomics.load(job.counters, COUNTER.stopped)) work.return();
  reply.postMessage(results);
  reply.close();
});
