import { PRESET_NAMES, type Role } from '../../lib/contracts/settings-schema.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import type { Preset, PresetContext, PresetLaunch } from './preset.ts';

export { PRESET_NAMES };
export type { PresetContext, PresetLaunch };

/** Also the name of its program. */
export type PresetName = (typeof PRESET_NAMES)[number];

const PRESETS: Record<PresetName, Preset> = { claude, codex, gemini };

/** How to start one fresh session of a known program. Only `implement` may edit files. Call it once for each launch. */
export function presetLaunch(name: PresetName, role: Role, context: PresetContext): PresetLaunch {
  return PRESETS[name](role, context);
}
