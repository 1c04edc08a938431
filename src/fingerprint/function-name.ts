import { qualifiedNameOf } from './mangled-name.js';

const MAX_NAME_LENGTH = 4096;
const PLAIN = /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*$/;
const NUMBERED_BY_COMPILER = /\.(?:func|gowrap|deferwrap|cold|part|isra|constprop|lto_priv|llvm|localalias)\d*(?:\.|$)/;

/** What compilers and runtimes add to the name that the programmer wrote, and what to put in its place. */
const DECORATIONS: readonly (readonly [RegExp, string])[] = [
  // C and C++
  [/\(anonymous namespace\)::|\{anonymous\}::|`anonymous namespace'::|\[(?:abi:|clone )[^\][]*\]/g, ''],
  [/^(?:non-)?virtual thunk to |^[\w.-]+!|@@?\w[\w.]*$|\+0x[0-9a-f]+$/g, ''],
  [/(?<=\babsl::)lts_\d+::/, ''],
  [/::(?:\{lambda|<lambda|\$_\d|'lambda).*/, ''],
  [/\boperator(?![\w$]).*/, 'operator'],
  // Go: the import path, the receiver's brackets, closures
  [/^[\w.~%@/-]*\/(?=[\w$])/, ''],
  [/\.\(\*?(\w+)(?:\[[^\][]*\])?\)/, '.$1'],
  [new RegExp(`${NUMBERED_BY_COMPILER.source}.*|-fm$|-range\\d+$`), ''],
  // Rust
  [/::h[0-9a-f]{16}$|::\{\{closure\}\}|::\{(?:closure|async_fn|async_block)(?:_env)?[#:][^{}]*\}/g, ''],
  [/^<(?:&|mut |dyn )*([\w:]+)(?:<.*>)?(?: as .*)?>::/, '$1::'],
  // .NET: lambdas, local functions and state machines carry the method's name in angle brackets
  [/[.+]<>c(?:__DisplayClass[\d_]+)?(?:`\d+)?|`\d+/g, ''],
  [/[.+]<+(\w+)>[bdg](?:__|\b).*/, '.$1'],
  // JVM: Java, Scala and Kotlin lambdas, anonymous classes, proxies
  [/\.lambda\$(\w+)\$[\w$]*$|\.\$anonfun\$(\w+)\$[\w$]*$/, '.$1$2'],
  [/\.<(?:cl)?init>|\.\.c?ctor/, '.new'],
  [/\$\$[\w$/]*|\$lambda[$-]?\d[\w$-]*|\$(?:\d+|default|suspendImpl|adapted|original\$\w+)(?![A-Za-z])/g, ''],
  // Node and Ruby
  [/^(?:async |new |(?:(?:block|rescue|ensure)(?: \(\d+ levels\))? in )+)| \[as [^\][]*\]/g, ''],
  [/<(?:top \(required\)|main|class:\w+|module:\w+)>/, ''],
];

function withoutBrackets(name: string): string {
  let depth = 0;
  let kept = '';
  for (const character of name) {
    if ('<([{'.includes(character)) depth++;
    else if ('>)]}'.includes(character)) depth = Math.max(0, depth - 1);
    else if (depth === 0) kept += character;
  }
  return kept;
}

/**
 * A function's name as its programmer wrote it, outermost scope first: the same for every compiler, demangler and
 * lambda number. `ns::Store<int>::load(char*) const` gives `['ns', 'Store', 'load']`; a nameless one gives nothing.
 */
export function nameParts(printed: string): string[] {
  if (PLAIN.test(printed) && !/^_?_Z/.test(printed) && !NUMBERED_BY_COMPILER.test(printed)) return printed.split('.');
  let name = qualifiedNameOf(printed.slice(0, MAX_NAME_LENGTH).trim());
  for (const [pattern, replacement] of DECORATIONS) name = name.replace(pattern, replacement);
  const words = withoutBrackets(name)
    .replace(/ (?:const|volatile|noexcept)\b| &+/g, '')
    .trim()
    .split(' ');
  // A template function is printed after its return type.
  const qualified = words.at(-1) ?? '';
  return qualified.split(/::|[.#$+]/).filter((part) => /^[*&]*[A-Za-z_~\u0080-\uffff]/.test(part));
}
