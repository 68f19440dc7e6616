import type { StarlightPlugin } from '@astrojs/starlight/types';

export function decisions(): StarlightPlugin {
  return { name: 'decisions', hooks: { 'config:setup'() {} } };
}
