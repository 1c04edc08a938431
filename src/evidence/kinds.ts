import { decodeText } from '../model/decode.js';
import { baseName } from '../model/text.js';
import { sniffCore } from './cores/sniff.js';
import { FOREIGN_FORMATS } from './junit/foreign-formats.js';

export type EvidenceKind = 'junit' | 'logs' | 'cores' | 'backtraces';

export const HEAD_BYTES = 4096;

/** Source, object and media files. Opening each would cost far more than listing the workspace does. */
const NEVER_EVIDENCE: ReadonlySet<string> = new Set(
  `c h cc cpp cxx hh hpp hxx inc inl ipp tcc cu cuh s S asm m mm f f90 def
   o obj lo la a lib so dylib dll exe pdb d dep Po Plo gch pch gcno gcda profraw rlib rmeta wasm
   java class jar war kt kts scala groovy gradle cs fs vb csproj sln props targets
   py pyc pyi pyx whl ipynb rb erb pl pm php lua tcl exp r R jl ex exs erl hs ml dart swift zig go mod sum rs
   js mjs cjs jsx ts mts cts tsx map vue svelte css scss sass less html htm xhtml xsl xslt xsd dtd snap
   json jsonl yml yaml toml ini cfg conf lock properties proto sql csv tsv md mdx rst adoc tex po mo pom
   sh bash bat ps1 cmake mk make ninja am ac in m4 bzl bazel patch diff
   png jpg jpeg gif svg ico webp pdf ttf otf woff woff2 mp3 mp4 webm wav zip npy npz pt onnx parquet`.split(/\s+/),
);

/** What configure, CMake and Meson log while probing the compiler is full of errors that are meant to happen. */
const CONFIGURE_PROBE =
  /^(?:config\.log|configure\.log|CMake(?:Error|Output)\.log|meson-log\.txt|(?:core\.)?conftest(?:\..*)?)$/;
const LOG_NAME = /(?:^|[._-])(?:log|stdout|stderr|output)(?:\.\d+)?(?:\.txt)?$|\.(?:out|err|tap)$|\.log\.[\d_.-]+$/i;
const LOG_FOLDER = /(?:^|[/_-])logs?\/$/i;
const REPORT_NAME = /(?:junit|^test|report|result).*\.xml$/i;
/** Whatever such a file holds, it was meant to be a report. */
const SURE_REPORT_NAME = /^(?:TEST-.*|junit)\.xml$/;
const REPORT_FOLDER = /(?:junit|reports?|results?)\/$/i;

/** For a file, or a folder with its closing slash, that cannot be looked into. */
export function isNamedForReports(name: string): boolean {
  return REPORT_FOLDER.test(name) || REPORT_NAME.test(baseName(name));
}

export function mayBeEvidence(name: string): boolean {
  // A core is often named after its program: `core.4711.test.py`.
  return !NEVER_EVIDENCE.has(name.slice(name.lastIndexOf('.') + 1 || name.length)) || /^core[._-].*\d/.test(name);
}

function isReport(name: string, text: string): boolean {
  if (SURE_REPORT_NAME.test(name)) return true;
  const xml = /\.xml$/i.test(name);
  if (!xml && !/^\s*</.test(text)) return false;
  const root = /<(?![?!])(?:[\w.-]+:)?([\w.-]*)/.exec(text)?.[1] ?? '';
  // An empty or cut file is still taken, by its name, so that the user hears of it.
  if (xml && REPORT_NAME.test(name) && 'testsuites'.startsWith(root)) return true;
  return FOREIGN_FORMATS.has(root) || (root !== 'html' && /<(?:[\w.-]+:)?test(?:suites?|case)[\s/>]/.test(text));
}

function isMostlyBinary(text: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it counts
  return text.startsWith('\x7fELF') || text.replace(/[^\x00-\x06\x0e-\x1a]+/g, '').length > text.length / 4;
}

/** What a file that nobody named holds, from its name, its folder and its first bytes. */
export function kindOf(prefix: string, name: string, head: Buffer): EvidenceKind | null {
  if (CONFIGURE_PROBE.test(name)) return null;
  const core = sniffCore(name, head);
  if (core === 'core') return 'cores';
  const text = decodeText(head);
  if (isReport(name, text)) return 'junit';
  if (core) return 'backtraces';
  const named = LOG_NAME.test(name) || (LOG_FOLDER.test(prefix) && /^[^.]+(?:\.txt)?$/.test(name));
  return named && !isMostlyBinary(text) ? 'logs' : null;
}
