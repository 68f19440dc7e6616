// What the name of a heading or label says of the section beneath it.
import { withPlainMarks } from './markdown.ts';

export const LIST_NAMES = { writeScope: 'Write scope', testsThatMayChange: 'Tests that may change' } as const;
export type ListName = keyof typeof LIST_NAMES;

export type Topic =
  { kind: 'criteria' | 'not judged' | 'other' } | { kind: 'paths'; list: ListName; isMisspelt: boolean };

const CRITERIA =
  /acceptance|acceptation|aceptaci|aceita[cç]|akzeptanz|definition of done|^(?:acs?|dod)$|crit[eèé]r|kr[iy]t[eé]r|критер|tiêu chí|验收|驗收|受け入れ|受入|完了条件|인수|수용|수락|완료 ?조건/;
const CRITERIA_ALONE = /^(?:acceptance(?: criteria| criterion| tests?| scenarios?)?|definition of done)$/;
/** The last few are the parts of a BMAD story that repeat the criteria, to report on them. */
const NOT_JUDGED =
  /^(?:not judged|out of scope|non ?goals?|removed requirements|qa results|dev agent record|senior developer review)\b|coverage map|criteria coverage/;

const LONGEST_NAME = 200;

/** The words in lower case, without any number or emoji before them. */
const wordsOf = (text: string) =>
  withPlainMarks(text.slice(0, LONGEST_NAME))
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .replace(/^\P{L}+/u, '')
    .trim();

/** Without a remark after it, as in "Write scope (draft)". */
const nameIn = (text: string) =>
  wordsOf(withPlainMarks(text.slice(0, LONGEST_NAME)).replace(/(?<=\p{L}\s*)[(:].*/u, ''));

/** Whether one letter added, dropped or replaced, or one swap of neighbours, turns one into the other. */
function isOneSlipFrom(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const [restA, restB] = [a.slice(at), b.slice(at)];
  const swapped = restA.charAt(1) + restA.charAt(0) + restA.slice(2);
  return [restA.slice(1), swapped].includes(restB) || [restA, restA.slice(1)].includes(restB.slice(1));
}

/** A title that only begins with a list's name, such as "Write scope parsing", opens no list. */
function listTopic(text: string, mayGoOn: boolean): Topic | undefined {
  const name = nameIn(text);
  for (const list of ['writeScope', 'testsThatMayChange'] as const) {
    const wanted = LIST_NAMES[list].toLowerCase();
    const isNamed = [wanted, `${wanted}s`].some((each) => name === each || (mayGoOn && name.startsWith(`${each} `)));
    if (isNamed || isOneSlipFrom(name, wanted)) return { kind: 'paths', list, isMisspelt: !isNamed };
  }
  return undefined;
}

/** The title names the change, so "Show a coverage map" hides nothing there. */
export function topicOf(text: string, as: 'title' | 'heading' | 'label'): Topic {
  const list = listTopic(text, as !== 'title');
  if (list) return list;
  const words = wordsOf(text);
  if (as !== 'title' && NOT_JUDGED.test(words)) return { kind: 'not judged' };
  return { kind: CRITERIA.test(words) ? 'criteria' : 'other' };
}

/** The topic of words that nothing marks as a heading, as in pasted text. They must be the bare name. */
export function topicOfBareName(text: string): Topic | undefined {
  return listTopic(text, false) ?? (CRITERIA_ALONE.test(nameIn(text)) ? { kind: 'criteria' } : undefined);
}

/** An empty item, or what a form or a template leaves where nothing was written. */
export const saysNothing = (text: string) =>
  !/[\p{L}\p{N}]/u.test(text) || /^(?:no response|none|n\/a|tbd|todo)\.?$/i.test(text);
