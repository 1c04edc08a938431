// Only the qualified name of an Itanium C++ (or legacy Rust) symbol is needed, never its types. Reading it here keeps a
// fingerprint the same whether or not the machine has a demangler.

const LENGTH = /\d+/y;
const STANDARD_SUBSTITUTION = /S[tabsiod]/y;
/** Productions inside template arguments whose digits are not the length of a name, or whose letter opens nothing. */
const ATOM = /S[0-9A-Z]*_|S[a-z]|T[0-9A-Z]*_|A\d*_|D[a-su-z]|L[a-z]n?[0-9a-f]*E/y;
const RUST_ESCAPES: Record<string, string> = { LT: '<', GT: '>', RF: '&', BP: '*', C: ',', LP: '(', RP: ')' };

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

function nameAt(symbol: string, at: number): { name: string; end: number } | null {
  const digits = matchAt(LENGTH, symbol, at);
  if (!digits) return null;
  const start = at + digits.length;
  return { name: symbol.slice(start, start + Number(digits)), end: start + Number(digits) };
}

function endOfTemplateArguments(symbol: string, start: number): number {
  let depth = 0;
  let at = start;
  while (at < symbol.length) {
    const skip = matchAt(ATOM, symbol, at)?.length;
    const end = skip ? at + skip : nameAt(symbol, at)?.end;
    if (end) {
      at = end;
      continue;
    }
    const letter = symbol.charAt(at++);
    if ('INXFJL'.includes(letter)) depth++;
    else if (letter === 'E' && --depth === 0) break;
  }
  return at;
}

function unescapeRust(name: string): string {
  return name
    .replace(/^_(?=\$)/, '')
    .replace(/\$(?:u([0-9a-f]{2})|([A-Z]{1,2}))\$/g, (_, hex: string | undefined, code: string) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (RUST_ESCAPES[code] ?? ''),
    )
    .replaceAll('..', '::');
}

/** `_ZN2ns5StoreIiE4loadEv` gives `ns::Store::load`. A lambda gives the function around it; other text is unchanged. */
export function qualifiedNameOf(symbol: string): string {
  const prefix = /^_?_Z(?:T[hv](?:n?\d+_){1,2})?Z*L?(N[rVK]*[RO]?)?/.exec(symbol);
  if (!prefix) return symbol;
  const nested = prefix[1] !== undefined;
  const parts: string[] = [];
  let at = prefix[0].length;
  if (matchAt(STANDARD_SUBSTITUTION, symbol, at)) {
    parts.push('std');
    at += 2;
  }
  while (at < symbol.length) {
    const letter = symbol.charAt(at);
    const source = nameAt(symbol, at);
    if (source) {
      if (!source.name.startsWith('_GLOBAL__N')) parts.push(unescapeRust(source.name));
      at = source.end;
      if (!nested) break;
    } else if (letter === 'I') at = endOfTemplateArguments(symbol, at);
    else if (letter === 'B') at = nameAt(symbol, at + 1)?.end ?? symbol.length;
    else if (letter === 'L') at++;
    else {
      if (letter === 'C') parts.push(parts.at(-1) ?? '');
      else if (letter === 'D') parts.push(`~${parts.at(-1) ?? ''}`);
      else if (/[a-z]/.test(letter)) parts.push('operator');
      break;
    }
  }
  return parts.length > 0 ? parts.join('::') : symbol;
}
