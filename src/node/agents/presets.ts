import { PRESET_NAMES } from '../../lib/contracts/settings-schema.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import type { Preset } from './preset.ts';

/** Also the name of its program. */
export type PresetName = (typeof PRESET_NAMES)[number];

/** Each says how to start one fresh session of its program. Only `implement` may edit files. Call it once for each launch. */
export const PRESETS: Record<PresetName, Preset> = { claude, codex, gemini };
