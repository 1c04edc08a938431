/** Gives fewer bytes than asked for where the data ends. */
export type ReadAt = (position: number, length: number) => Buffer;

export interface Segment {
  type: number;
  offset: number;
  address: number;
  fileSize: number;
}

export interface Note {
  owner: string;
  type: number;
  data: Buffer;
}

export const PT_LOAD = 1;
export const PT_DYNAMIC = 2;
const PT_NOTE = 4;
const NT_GNU_BUILD_ID = 3;
const SHT_NOBITS = 8;
/** In `e_phnum`: the real number is in the first section header. */
const PN_XNUM = 0xffff;
const MAX_TABLE_BYTES = 64 * 2 ** 20;

/** The text from `start` up to the next zero byte. */
export function cString(bytes: Buffer, start = 0, limit = bytes.length): string {
  const field = bytes.subarray(start, limit);
  const end = field.indexOf(0);
  return field.toString('utf8', 0, end < 0 ? field.length : end);
}

/** The headers of an ELF file of any word size and byte order, on disk or in a core's memory. Never throws on damage. */
export class Elf {
  readonly wordSize: 4 | 8;
  readonly machine: number;
  readonly type: number;
  private readonly littleEndian: boolean;

  static open(read: ReadAt): Elf | null {
    const header = read(0, 64);
    return header.length === 64 && header.readUInt32BE(0) === 0x7f454c46 ? new Elf(read, header) : null;
  }

  private constructor(
    private readonly read: ReadAt,
    private readonly header: Buffer,
  ) {
    this.wordSize = header[4] === 1 ? 4 : 8;
    this.littleEndian = header[5] !== 2;
    this.type = this.integer(header, 16, 2);
    this.machine = this.integer(header, 18, 2);
  }

  /** Unsigned, and 0 past the end. Addresses in user space fit a double exactly. */
  integer(bytes: Buffer, at: number, size: 2 | 4 | 8 = this.wordSize): number {
    if (at + size > bytes.length) return 0;
    if (size === 8) return Number(this.littleEndian ? bytes.readBigUInt64LE(at) : bytes.readBigUInt64BE(at));
    return this.littleEndian ? bytes.readUIntLE(at, size) : bytes.readUIntBE(at, size);
  }

  /** Where the program headers end in the file. */
  get headersEnd(): number {
    return this.integer(this.header, 24 + this.wordSize) + this.segmentCount() * this.pick(32, 56);
  }

  segments(): Segment[] {
    const word = this.wordSize;
    return this.table(this.integer(this.header, 24 + word), this.segmentCount(), this.pick(32, 56)).map((entry) => ({
      type: this.integer(entry, 0, 4),
      offset: this.integer(entry, word),
      address: this.integer(entry, 2 * word),
      fileSize: this.integer(entry, 4 * word),
    }));
  }

  /** `maxBytes` bounds the work, however many segments claim to hold notes. */
  *notes(maxBytes: number): Generator<Note> {
    const padded = (size: number): number => Math.ceil(size / 4) * 4;
    let left = maxBytes;
    for (const { type, offset, fileSize } of this.segments()) {
      if (type !== PT_NOTE || left <= 0) continue;
      const bytes = this.read(offset, Math.min(fileSize, left));
      left -= bytes.length;
      for (let at = 0; at + 12 <= bytes.length; ) {
        const start = at + 12 + padded(this.integer(bytes, at, 4));
        const end = start + this.integer(bytes, at + 4, 4);
        if (end > bytes.length) break;
        yield {
          owner: cString(bytes, at + 12, start),
          type: this.integer(bytes, at + 8, 4),
          data: bytes.subarray(start, end),
        };
        at = padded(end);
      }
    }
  }

  buildId(): string | null {
    for (const { owner, type, data } of this.notes(65_536)) {
      if (owner === 'GNU' && type === NT_GNU_BUILD_ID && data.length > 1) return data.toString('hex', 0, 64);
    }
    return null;
  }

  /** A separate debug file has symbols and no code; a stripped binary has it the other way round. */
  contents(): { code: boolean; debugInfo: boolean; symbols: boolean } {
    const sections = this.sections(this.integer(this.header, this.pick(48, 60), 2));
    const strings = sections[this.integer(this.header, this.pick(50, 62), 2)];
    const size = strings ? Math.min(this.integer(strings, this.pick(20, 32)), MAX_TABLE_BYTES) : 0;
    const names = this.read(strings ? this.integer(strings, this.pick(16, 24)) : 0, size);
    const types = new Map<string, number>();
    for (const section of sections) {
      const at = this.integer(section, 0, 4);
      types.set(cString(names, at, at + 32), this.integer(section, 4, 4));
    }
    return {
      code: types.get('.text') !== SHT_NOBITS,
      debugInfo: types.has('.debug_info') || types.has('.zdebug_info'),
      symbols: types.has('.symtab'),
    };
  }

  private pick(narrow: number, wide: number): number {
    return this.wordSize === 4 ? narrow : wide;
  }

  private segmentCount(): number {
    const count = this.integer(this.header, this.pick(44, 56), 2);
    const [first] = count === PN_XNUM ? this.sections(1) : [];
    return first ? this.integer(first, this.pick(28, 44), 4) : count;
  }

  private sections(count: number): Buffer[] {
    return this.table(this.integer(this.header, 24 + 2 * this.wordSize), count, this.pick(40, 64));
  }

  private table(offset: number, count: number, size: number): Buffer[] {
    const bytes = this.read(offset, Math.min(count * size, MAX_TABLE_BYTES));
    return Array.from({ length: Math.floor(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
  }
}
