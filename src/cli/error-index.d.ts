/** The pages under src/content/docs/errors, which scripts/bundle.mjs reads. */
declare module 'virtual:error-index' {
  const entries: { name: string; title: string; body: string }[];
  export default entries;
}
