import { Spool } from "../spool.js";

/** Both are in characters of text. A page of each batch is in memory during the merge. */
const BATCH = 4 << 20;
const PAGE = 16 << 10;
/** What an item takes beside its text. */
const OVERHEAD = 100;

type Page = [start: number, length: number];

/** Sorts more items than fit in memory. The order need not be known until all have been added. */
export class ExternalSort<Item> {
  private readonly spool = new Spool();
  private readonly batches: Page[][] = [];
  private pending: Item[] = [];
  private pendingSize = 0;

  constructor(
    private readonly sizeOf: (item: Item) => number,
    private readonly batchSize = BATCH,
  ) {}

  add(item: Item): void {
    this.pending.push(item);
    this.pendingSize += this.sizeOf(item) + OVERHEAD;
    if (this.pendingSize < this.batchSize) return;
    this.batches.push(this.stored(this.pending));
    [this.pending, this.pendingSize] = [[], 0];
  }

  *sorted(compare: (a: Item, b: Item) => number): Generator<Item> {
    const batches = this.batches.map((pages) => this.stored([...this.loaded(pages)].sort(compare)));
    const rests: Iterator<Item>[] = [
      ...batches.map((pages) => this.loaded(pages)),
      this.pending.sort(compare).values(),
    ];
    // The first item of each batch, the least last. Batches seldom overlap, so one mostly stays at the end.
    const heads: { item: Item; rest: Iterator<Item> }[] = [];
    const advance = (rest: Iterator<Item>): void => {
      const { done, value: item } = rest.next();
      if (!done) heads.splice(heads.findLastIndex((head) => compare(head.item, item) > 0) + 1, 0, { item, rest });
    };
    rests.forEach(advance);
    for (let head = heads.pop(); head; head = heads.pop()) {
      yield head.item;
      advance(head.rest);
    }
  }

  close(): void {
    this.spool.close();
  }

  private stored(items: Item[]): Page[] {
    const pages: Page[] = [];
    for (let first = 0, next = 0; first < items.length; first = next) {
      for (let size = 0; next < items.length && size < PAGE; ) size += this.sizeOf(items[next++] as Item) + OVERHEAD;
      const bytes = Buffer.from(JSON.stringify(items.slice(first, next)));
      pages.push([this.spool.size, bytes.length]);
      this.spool.append(bytes);
    }
    return pages;
  }

  private *loaded(pages: Page[]): Generator<Item> {
    for (const [start, length] of pages) yield* JSON.parse(this.spool.read(start, length).toString()) as Item[];
  }
}
