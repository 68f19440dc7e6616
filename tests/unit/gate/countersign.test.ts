import { expect, test } from 'vitest';
import { whoSigned } from '../../../src/lib/report/verdict-lines.ts';

test('a countersignature does not hide a key that is not listed', () => {
  const signatures = [
    { status: 'valid', fingerprint: 'SHA256:outsider', principals: [] },
    { status: 'valid', fingerprint: 'SHA256:lead', principals: ['lead'] },
  ];
  expect(whoSigned({ signatures })).toBe('signed by "lead" and by an unknown key "SHA256:outsider"');
});
