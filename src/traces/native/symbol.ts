import type { Frame } from '../../model/frame.js';
import { rustName } from '../rust.js';
import { demangle } from './demangle.js';

const COMPILER_SUFFIX =
  / \[clone [^\]]{1,80}\]|\[abi:\w{1,40}\]|\.(?:isra|constprop|part|cold|lto_priv|llvm)\b(?:\.\d+)?/g;

export function withoutArguments(name: string): string {
  const signature = name.replace(/\)(?: const| volatile| &&?){1,3}$/, ')');
  if (!signature.endsWith(')') || signature.endsWith('operator()')) return signature;
  for (let at = signature.length - 1, depth = 0; at > 0; at--) {
    if (signature[at] === ')') depth++;
    else if (signature[at] === '(' && --depth === 0) return signature.slice(0, at).trimEnd();
  }
  return signature;
}

/** A template function's name starts with its return type, which gdb leaves out. */
function withoutReturnType(name: string): string {
  let start = 0;
  for (let at = 0, depth = 0; at < name.length && !name.startsWith('operator', at); at++) {
    const character = name.charAt(at);
    if ('<({['.includes(character)) depth++;
    else if ('>)}]'.includes(character)) depth--;
    else if (character === ' ' && depth === 0 && !name.startsWith('const::', at + 1)) start = at + 1;
  }
  return name.slice(start).replace(/^[*&]+/, '');
}

/** `void ns::load(int) const [clone .cold]` gives `ns::load`, as a core would. */
export function plainSymbol(symbol: string): string | null {
  const name = withoutReturnType(withoutArguments(symbol.replace(COMPILER_SUFFIX, '').trim()));
  if (/^(?:\?*|<null>|<unknown>|\(unknown\)|0x[0-9a-f]+)$/.test(name)) return null;
  return /::h[0-9a-f]{16}$/.test(name) ? rustName(name) : name;
}

export function withPlainSymbols(frames: readonly Frame[]): Frame[] {
  const names = demangle(frames.map((frame) => frame.function?.replace(/^(_Z\w+)\(\)$/, '$1') ?? ''));
  return frames.map((frame, at) => ({ ...frame, function: plainSymbol(names[at] ?? '') }));
}
