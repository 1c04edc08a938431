import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, normalize, sep } from 'node:path';
import { expect, it } from 'vitest';
import { VERSION } from '../../src/model/version.js';
import { ROOT } from '../support/cli.js';

const text = (path) => readFileSync(join(ROOT, path), 'utf8');
const filesUnder = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true }).filter((path) => path.endsWith(ending));

// The order is read from the page that describes it, so that the two cannot drift apart.
const ORDER = [...text('docs/architecture.md').matchAll(/^\| `(\w+)\/` \|/gm)].map(([, folder]) => folder);

it('has the folders that the architecture page lists', () => {
  expect(readdirSync(join(ROOT, 'src')).sort()).toEqual([...ORDER].sort());
});

it('imports only from the same folder or one listed before it', () => {
  const rank = (path) => ORDER.indexOf(path.split(sep)[0]);
  const against = filesUnder('src', '.ts').flatMap((file) =>
    [...text(join('src', file)).matchAll(/(?:from |import[ (])'(\.[^']+)'/g)]
      .map(([, target]) => normalize(join(dirname(file), target)))
      .filter((target) => rank(target) < 0 || rank(target) > rank(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(against).toEqual([]);
});

it('reports the version of the package', () => {
  expect(VERSION).toBe(JSON.parse(text('package.json')).version);
});

it('links in the docs only to files and headings that exist', () => {
  const anchors = (path) =>
    [...text(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = ['README.md', ...filesUnder('docs', '.md').map((page) => join('docs', page))].flatMap((page) =>
    [
      ...text(page)
        .replace(/^```[\s\S]*?^```/gm, '')
        .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g),
    ]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(ROOT, target)) || (anchor && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
