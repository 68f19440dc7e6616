import { List, Strings } from '../../views/List.tsx';
import { Name, Prose, Tags, Tally } from '../../views/text.tsx';
import type { ManifestView } from '../worker/detail.ts';
import { Digest } from './copy.tsx';

function Changes({ changes, baseDigest }: ManifestView) {
  if (!baseDigest) return null;
  const ending = changes?.length === 0 ? ', nothing changed.' : '.';
  const state = changes ? ending : '. Add that manifest to see what was added, modified and deleted.';
  return (
    <>
      <h3>The judged change {changes && <Tally of={changes} />}</h3>
      <p class="quiet">
        Against the base <Digest value={baseDigest} />
        {state}
      </p>
      {changes && (
        <List rows={changes} of="changes" class="rows tight" filterable>
          {({ path, change }) => (
            <div class="line">
              <Name>{path}</Name>
              <span class="tag">{change === 'newly-covered' ? 'outside the base’s scope' : change}</span>
            </div>
          )}
        </List>
      )}
    </>
  );
}

export function Manifest(manifest: ManifestView) {
  const { file, sound, coverage, roots, exclusions, entries, gitMetadata } = manifest;
  return (
    <>
      {!sound && (
        <p class="notice bad">This manifest’s digest does not hold. What follows is only what the file says.</p>
      )}
      <p>
        <Name>{file}</Name>. <Prose>{coverage}</Prose>
      </p>
      <div class="columns">
        <Strings title="Roots" rows={roots} of="roots" asNames />
        <Strings title="Exclusions" rows={exclusions} of="exclusions" asNames />
      </div>
      <Changes {...manifest} />
      <h3>
        Entries <Tally of={entries} />
      </h3>
      <List rows={entries} of="entries" class="rows tight" filterable>
        {(entry) => (
          <div class="line">
            <Name>{entry.path}</Name>
            <Tags of={[{ file: entry.executable && 'executable', symlink: 'link', deletion: 'deleted' }[entry.kind]]} />
            {'digest' in entry && entry.digest && <Digest value={entry.digest} />}
          </div>
        )}
      </List>
      {gitMetadata.length > 0 && (
        <>
          <h3>Git metadata</h3>
          <p class="quiet">Outside the digest, so it could have been changed at any time.</p>
          <Strings rows={gitMetadata} of="Git metadata" asNames />
        </>
      )}
    </>
  );
}
