import { build } from 'esbuild';

async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`src/render/dashboard/page/${entry}`],
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles.map(({ text }) => text.trim()).join('');
}

/** The dashboard's browser code, as the two strings that go into its HTML file. */
export default async function generate(): Promise<{ path: string; content: string }[]> {
  const page = { script: await bundle('main.ts'), style: await bundle('style.css') };
  return [{ path: 'src/render/dashboard/page.generated.json', content: `${JSON.stringify(page, null, 2)}\n` }];
}
