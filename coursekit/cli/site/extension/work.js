// A learner's work as one file: everything that they have made or changed. docs/progress.md has the format.

import { withLock } from "./lock.js";
import { PROGRESS, asFile, mergeProgress, parseProgress, textOf } from "./progress.js";

const FORMAT = "least-squares-work";
const VERSION = 1;
const MOST_BYTES = 50_000_000; // as in coursekit/cli/report/work.py

// The site's own files carry the time at which it was built, until they are saved in this browser.
async function ownPaths(contents, base, folder = "") {
  const listing = await fetch(`${base}api/contents/${folder && `${encodeURI(folder)}/`}all.json`, { cache: "no-cache" });
  const published = listing.ok ? (await listing.json().catch(() => ({}))).content ?? [] : [];
  const paths = [];
  for (const { path, type, last_modified } of (await contents.get(folder, { content: true })).content) {
    if (type === "directory") paths.push(...(await ownPaths(contents, base, path)));
    else if (!published.some((file) => file.path === path && file.last_modified === last_modified)) paths.push(path);
  }
  return paths;
}

async function stored(contents, path) {
  const isNotebook = path.endsWith(".ipynb");
  const { type, format, content } = await contents.get(path, { content: true });
  if (isNotebook || format === "base64") return { type, format, content };
  return asFile(textOf({ format, content }));
}

// Under the lock, since a kernel replaces progress.json by way of a draft.
export const packWork = (contents, base) => withLock(() => packFiles(contents, base));

async function packFiles(contents, base) {
  const files = {};
  for (const path of await ownPaths(contents, base)) files[path] = await stored(contents, path);
  const work = new Blob([JSON.stringify({ format: FORMAT, version: VERSION, files })], { type: "application/json" });
  return work.size <= MOST_BYTES ? work : null;
}

// The files in a download, or null if it is something else.
export async function readWork(file) {
  try {
    const { format, version, files } = file.size <= MOST_BYTES && JSON.parse(await file.text());
    const isSound = ([path, model]) => model.content !== undefined && !/^\/|(^|\/)\.\.(\/|$)/.test(path);
    return format === FORMAT && version === VERSION && Object.entries(files).every(isSound) ? files : null;
  } catch {
    return null;
  }
}

export const restoreWork = (contents, base, files) => withLock(() => restoreFiles(contents, base, files));

async function restoreFiles(contents, base, files) {
  const own = new Set(await ownPaths(contents, base));
  const spareName = (path, why, number = 1) => {
    const name = path.replace(/(\.[^./]*)?$/, `.${why}${number > 1 ? number : ""}$1`);
    return own.has(name) || name in files ? spareName(path, why, number + 1) : name;
  };
  for (let [path, model] of Object.entries(files)) {
    const present = own.has(path) && (await stored(contents, path));
    if (present && JSON.stringify(present.content) === JSON.stringify(model.content)) continue;
    const [here, restored] = path === PROGRESS && present ? [present, model].map(textOf).map(parseProgress) : [];
    if (here && restored) model = asFile(JSON.stringify(mergeProgress(here, restored), null, 1));
    if (here && !restored) path = spareName(path, "not-merged");
    else if (present) await contents.save(spareName(path, "before-restore"), present);
    await makeFolders(contents, path);
    await contents.save(path, model);
  }
}

async function makeFolders(contents, path) {
  for (const { index } of path.matchAll(/\//g)) {
    const folder = path.slice(0, index);
    await contents.get(folder).catch(() => contents.save(folder, { type: "directory", format: "json", content: [] }));
  }
}
