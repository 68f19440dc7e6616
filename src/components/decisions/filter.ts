// The choice is kept in the query, so a filtered list can be linked: /adr/?status=superseded
const selects = [...document.querySelectorAll<HTMLSelectElement>('.record-index select')];
const rows = [...document.querySelectorAll<HTMLElement>('.record-index li')];
const count = document.querySelector('.record-index output');

function showMatches(): void {
  for (const row of rows) row.hidden = selects.some(({ name, value }) => value !== '' && row.dataset[name] !== value);
  count?.replaceChildren(`${rows.filter((row) => !row.hidden).length} of ${rows.length} records`);
}

for (const select of selects) {
  const wanted = new URLSearchParams(location.search).get(select.name);
  select.value = [...select.options].find(({ value }) => value === wanted)?.value ?? '';
  select.addEventListener('change', () => {
    const url = new URL(location.href);
    if (select.value) url.searchParams.set(select.name, select.value);
    else url.searchParams.delete(select.name);
    history.replaceState(null, '', url);
    showMatches();
  });
}
showMatches();

export {};
