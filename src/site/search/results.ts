/** What is used here of a Pagefind result. */
export interface Result {
  url: string;
  excerpt: string;
  meta: Record<string, string>;
  sub_results: { url: string; title: string; excerpt: string }[];
}

/**
 * A record or an entry of the error index is headed by its metadata `heading`, whose words add nothing to its rank. A record
 * also has `marks`, for each clause that is not in force. An entry has none, and is short enough to be one result.
 */
export function asShown(result: Result): Result {
  const { heading, marks: listed } = result.meta;
  if (!heading) return result;
  const meta = { title: heading };
  if (!listed) return { ...result, meta, sub_results: [] };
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
