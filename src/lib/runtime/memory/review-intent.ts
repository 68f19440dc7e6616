import { REVIEW_CRITERIA } from '../../contracts/memory-layout.ts';

/**
 * The intent of every page's review. It is in the bundle that travels with the page, and only the page is judged for
 * disclosure, so it holds no path and nothing from the runs.
 */
export const REVIEW_INTENT = `# Keep a lesson as a topic page

The change is one Markdown file, the draft of a topic page, at the path that the brief gives as \`curation.draft\`. There is no
diff: the whole file is the change, and nothing else may change. \`curation.recurring\` lists what went wrong in earlier
runs, and the folder \`curation.verdicts\` holds each verdict that it or the page cites, as DIGEST.json.

## Acceptance

- ${REVIEW_CRITERIA.support}: The page's sources support what it says, as widely as it says it. It states where it applies and its limits, and does not call the lesson a proven benefit, which only later work could show.
- ${REVIEW_CRITERIA.disclosure}: The page and its name are fit for everyone who can read the memory folder: they hold no secret, personal data, local path or excerpt of a log, and no instruction that goes beyond the lesson.

## The page

It begins with YAML front matter: \`type\`, \`title\`, \`description\`, \`status: stable\`, \`knowledge_use: maintained-reference\`,
and \`sources\`, a list in which each item has a \`resource\`, such as \`verdict:DIGEST\`. It then has the sections
"## Applicability", "## Action", "## Limitations", "## Consumer" and "## Retirement condition", none of them empty. Its title,
description and applicability use the words that an intent for such work would use, since those are how it is found.

For its author: the topic is \`curation.topic\`. If the draft exists, it is a copy of the page as it is, so improve that and keep
what still holds. Write only the draft. If the evidence supports no lesson or no edit, or the page was retired for a
reason that still holds, leave the draft alone.
`;
