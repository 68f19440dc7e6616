import { useEffect } from 'preact/hooks';
import { attempt } from '../../lib/errors.ts';
import { count } from '../../lib/wording.ts';
import type { Dispatch } from './inputs.ts';

const KEY = 'ao-evidence-file-count';

/** The files are never stored. Only their number is, for this tab, so that the page can say that they are gone. */
export function useLostFilesNotice(files: number, dispatch: Dispatch) {
  useEffect(() => {
    const lost = Number(attempt(() => sessionStorage.getItem(KEY)));
    const text = `You had added ${count(lost, 'file or folder', 'files or folders')} before you left or reloaded this page. It stores no files, so add them again.`;
    if (lost > 0) dispatch({ type: 'notice', notice: { text, isError: false } });
  }, []);
  useEffect(() => {
    attempt(() => (files > 0 ? sessionStorage.setItem(KEY, String(files)) : sessionStorage.removeItem(KEY)));
  }, [files]);
}
