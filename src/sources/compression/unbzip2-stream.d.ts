declare module "unbzip2-stream/lib/bit_iterator.js" {
  export default function bitIterator(nextBuffer: () => Uint8Array): { (bits: number): number; bytesRead: number };
}

declare module "unbzip2-stream/lib/bzip2.js" {
  type Bits = (bits: number) => number;
  const bzip2: {
    /** Returns the stream's level, from 1 to 9. */
    header(bits: Bits): number;
    /** Reads one block. Returns the stream's checksum so far, or null at its end. */
    decompress(bits: Bits, write: (byte: number) => void, table: Int32Array, size: number, crc: number): number | null;
  };
  export default bzip2;
}
