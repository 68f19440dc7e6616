import { visibleText } from '../../lib/wording.ts';

const escaped = (text: string, special: RegExp) =>
  visibleText(text).replace(
    special,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );

/** A GitHub Actions workflow command. Escaping keeps a name from ending it and starting another. */
export function annotation(
  level: 'error' | 'warning',
  properties: { file?: string; title: string },
  message: string,
): string {
  const listed = Object.entries(properties).flatMap(([name, value]) =>
    value ? [`${name}=${escaped(value, /[%\n:,]/g)}`] : [],
  );
  return `::${level} ${listed.join(',')}::${escaped(message.trim(), /[%\n]/g)}\n`;
}
