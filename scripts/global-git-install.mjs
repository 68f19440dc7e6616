import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

/**
 * `npm install --global git+URL` links the package's place to npm's temporary clone, unpacks through that link and then
 * deletes the clone (npm/cli#4148). Putting the folder back just before the unpacking makes the install last.
 * @param {string} root
 */
export function undoLinkToTemporaryClone(root) {
  const { npm_config_global_prefix: prefix, npm_package_name: name, _PACOTE_NO_PREPARE_: isNested } = process.env;
  if (!prefix || !name || isNested || !basename(root).startsWith('git-clone')) return;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== realpathSync(root)) return;
  unlinkSync(place);
  mkdirSync(place);
}
