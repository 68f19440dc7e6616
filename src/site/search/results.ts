/** What is used here of a Pagefind result. */
export interface Result {
  url: string;
  excerpt: string;
  meta: Record<string, string>;
  sub_results: { url: string; title: string; excerpt: string }[];
}

/** Marks each clause that is not in force. A record's page lists those in the metadata `marks`, by clause id. */
function withClauseMarks(result: Result): Result {
  const { marks: listed, ...meta } = result.meta;
  if (listed === undefined) return result;
  const marks = new Map(Object.entries(JSON.parse(listed) as Record<string, string>));
  return {
    ...result,
    meta,
    // The excerpt under the record's title could be from any clause, and would have no mark there.
    excerpt: result.sub_results[0]?.excerpt ?? result.excerpt,
    sub_results: result.sub_results.map((section) => {
      const mark = marks.get(section.url.split('#')[1] ?? '');
      return mark ? { ...section, title: `${section.title} (${mark})` } : section;
    }),
  };
}

/** An entry of the error index is short, so it is one result, headed by its message. */
export function asShown(result: Result): Result {
  const { message } = result.meta;
  return message ? { ...result, meta: { title: message }, sub_results: [] } : withClauseMarks(result);
}
