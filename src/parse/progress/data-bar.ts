/** A progress bar of Hugging Face's `datasets`. When `map` raises, it stops at the number of rows that passed. */
export interface DataBar {
  title: string;
  done: number;
  total: number;
}

const BAR = /^(.{1,80}?): +\d{1,3}%\|[^|]{0,200}\| *(\d{1,12})\/(\d{1,12}) \[/;

export function readDataBar(text: string): DataBar | null {
  const [, title, done, total] = (text.includes(" examples/s") && BAR.exec(text)) || [];
  return title === undefined ? null : { title, done: Number(done), total: Number(total) };
}
