const MANGLED = /^_?(_Z[\w.$]+)$/;
const DEMANGLERS = ['c++filt', 'llvm-cxxfilt'];
const DEMANGLER_TIMEOUT_MS = 5000;
const MAX_REMEMBERED = 10_000;

const remembered = new Map<string, string>();
let demanglers = DEMANGLERS;

/** Names made of identifiers alone, which most are, need no process: `_ZN4shop4Ring3popEi` is `shop::Ring::pop`. */
function plainName(symbol: string): string | null {
  const opening = /^_Z(?:(N)K?|L?)(?=\d)/.exec(symbol);
  if (!opening) return null;
  const parts: string[] = [];
  const length = /\d+/y;
  let at = opening[0].length;
  do {
    length.lastIndex = at;
    const digits = length.exec(symbol)?.[0];
    if (!digits) return null;
    at += digits.length + Number(digits);
    parts.push(symbol.slice(at - Number(digits), at));
  } while (opening[1] && symbol[at] !== 'E');
  if (at > symbol.length || /^[IB]/.test(symbol.slice(at)) || symbol.includes('$')) return null;
  return parts.map((part) => (part.startsWith('_GLOBAL__N') ? '(anonymous namespace)' : part)).join('::');
}

function askDemangler(symbols: readonly string[]): string[] {
  // Loaded here, because few runs get this far and start-up time counts.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  for (const program of demanglers) {
    const input = `${symbols.join('\n')}\n`;
    const { status, stdout } = spawnSync(program, ['-n'], { input, encoding: 'utf8', timeout: DEMANGLER_TIMEOUT_MS });
    if (status === 0) return stdout.split(/\r?\n/);
    demanglers = demanglers.filter((other) => other !== program);
  }
  return [];
}

/** Each name as C++ spells it. What is not mangled, or needs a demangler where there is none, stays as it is. */
export function demangle(names: readonly string[]): string[] {
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  const symbols = names.map((name) => MANGLED.exec(name)?.[1]);
  const hard = [...new Set(symbols)].flatMap((symbol) =>
    symbol && !remembered.has(symbol) && !plainName(symbol) ? symbol : [],
  );
  const answers = hard.length > 0 ? askDemangler(hard) : [];
  for (const [at, symbol] of hard.entries()) remembered.set(symbol, answers[at] || symbol);
  return symbols.map((symbol, at) =>
    symbol ? (plainName(symbol) ?? remembered.get(symbol) ?? symbol) : (names[at] ?? ''),
  );
}
