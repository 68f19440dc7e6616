// The bare loops that the page is measured against. They run in the same browser, from the same kind of drop.
import { unzipSync } from 'fflate';

const hash = (bytes) => crypto.subtle.digest('SHA-256', bytes);
const text = new TextDecoder();

async function tar(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let files = 0;
  for (let at = 0; bytes[at];) {
    const size = parseInt(text.decode(bytes.subarray(at + 124, at + 136)), 8);
    if (bytes[at + 156] === 0x30) await (files++, hash(bytes.subarray(at + 512, at + 512 + size)));
    at += 512 + Math.ceil(size / 512) * 512;
  }
  return files;
}

async function zip(file) {
  const members = Object.entries(unzipSync(new Uint8Array(await file.arrayBuffer()))).filter(
    ([name]) => !name.endsWith('/'),
  );
  for (const [, bytes] of members) await hash(bytes);
  return members.length;
}

async function folder(entry) {
  if (entry.isFile) {
    await hash(await (await new Promise((done) => entry.file(done))).arrayBuffer());
    return 1;
  }
  const reader = entry.createReader();
  let files = 0;
  for (let batch; (batch = await new Promise((done) => reader.readEntries(done))).length > 0;) {
    for (const child of batch) files += await folder(child);
  }
  return files;
}

addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', async (event) => {
  event.preventDefault();
  const [item] = event.dataTransfer.items;
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  const files = await (entry.isDirectory ? folder(entry) : file.name.endsWith('.zip') ? zip(file) : tar(file));
  document.body.append(Object.assign(document.createElement('p'), { textContent: `${files} files` }));
  document.body.lastChild.dataset.outcome = 'hashed';
});
