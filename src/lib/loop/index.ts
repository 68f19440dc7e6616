export { settingsSchema, type CheckSetting, type Settings } from '../contracts/settings-schema.ts';
export { readSettings, selectChecks } from '../contracts/settings.ts';
