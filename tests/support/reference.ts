import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = 'src/content/docs/reference';

/** The text of each reference page. */
export const referencePages = () =>
  readdirSync(FOLDER, { recursive: true })
    .filter((name) => /\.mdx?$/.test(name))
    .map((name) => readFileSync(`${FOLDER}/${name}`, 'utf8'));
