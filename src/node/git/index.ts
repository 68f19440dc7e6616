export { commitHead, indexHead, type Head } from './differences.ts';
export { findRepository, withRepository, type Repository } from './repository.ts';
export { isInHistory, mergeBase, nextParents, resolveCommit, resolveTarget, type Target } from './revisions.ts';
export { settingsAt } from './settings.ts';
export { GitTree } from './tree.ts';
export { WorkingTree } from './working-tree.ts';
