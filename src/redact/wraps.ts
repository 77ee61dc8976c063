// Undoes the wrapping of a console such as rich's, which pads lines, frames them and folds long words.
import { matchesIn } from "../text/matches.js";
import type { Piece, Span } from "./span.js";
import { isKnownWord } from "./vocabulary.js";

/** What a log handler prints at the right of a message's first line. */
const SOURCE = /(?<= )[\w.<>-]{1,80}:\d{1,6} {0,4}$/;
const SOURCES = /\.py:\d{1,6}(?= {0,4}$)(?<= ([\w.-]{1,80}\.py:\d{1,6}))/gm;
const BORDER = /[│┃║]|\|(?<![^ ]\|)(?![^ ])/g;
const HAS_BORDER = /[│┃║]|^\| /;
const TERMINALS = [80, 100, 120, 132, 160];
const OTHER_WIDTHS = [64, 72, 76, 79, 132];
const [WIDEST, NEARBY] = [400, 400];
/** A terminal is no narrower, and a log handler's margin is no less. */
const [NARROWEST, LEAST_MARGIN] = [40, 8];

/** The text between two borders, or of a whole line. */
interface Cell extends Piece {
  column: number;
  /** The column that its text can reach, where a border or a source shows that. */
  edge: number | null;
  isPadded: boolean;
  /** Its line has a source, or is a new row of a table. */
  opens: boolean;
}

/** A console may have cut a word at the end of a "full" cell. It surely has if one word "fills" it. */
type Ending = "short" | "full" | "fills";

const endColumn = ({ column, start, end }: Cell): number => column + end - start;

export function withoutSourceColumn(text: string): string {
  let [result, copied] = ["", 0];
  for (const { 0: ending, 1: source = "", index } of matchesIn(text, SOURCES)) {
    result += text.slice(copied, index + ending.length - source.length) + " ".repeat(source.length);
    copied = index + ending.length;
  }
  return result + text.slice(copied);
}

function cellOf(line: string, piece: Piece, from: number, to: number, edge: number | null): Cell | null {
  const padded = line.slice(from, to);
  const column = to - padded.trimStart().length;
  const end = from + padded.trimEnd().length;
  if (end <= column) return null;
  const { start, prefix } = piece;
  return { start: start + column, end: start + end, prefix, column, edge, isPadded: end < to, opens: false };
}

/** From the right, since guides for indentation look like borders and come and go on the left. */
function cellsOf(text: string, piece: Piece): (Cell | null)[] {
  if (piece.end - piece.start > WIDEST) return [];
  const line = text.slice(piece.start, piece.end);
  const borders = HAS_BORDER.test(line) ? matchesIn(line, BORDER).map(({ index }) => index) : [];
  if (borders.length < 2) {
    const source = line.includes(".py:", line.length - 14) ? SOURCE.exec(line)?.index : undefined;
    const cell = cellOf(line, piece, 0, source ?? line.length, source === undefined ? null : source - 1);
    return [cell && { ...cell, opens: source !== undefined }];
  }
  const cells = borders.slice(1).map((to, at) => cellOf(line, piece, (borders[at] as number) + 1, to, to - 1));
  const isRow = cells.length > 1 && cells.every(Boolean);
  return cells.reverse().map((cell) => cell && { ...cell, opens: isRow });
}

/** A line may be full by chance, and the next one then starts with a word or a setting of its own. */
export function isNewWord(line: string): boolean {
  const [text = ""] = line.split(/\s/, 1);
  return (
    (text.length > 3 && isKnownWord(text.replace(/:$/, ""))) ||
    /^(?:[A-Z][A-Z_\d]{2,60}=|[\w.]{2,60}:$|[[({])/.test(text)
  );
}

/** A terminal folds every line, so none near a fold is longer. */
function isWidestNearby(text: string, cell: Cell): boolean {
  const lines = text.slice(Math.max(0, cell.start - NEARBY), cell.end + NEARBY).split(/[\r\n]/);
  return lines.every(({ length }) => length <= cell.prefix.length + endColumn(cell));
}

function endingOf(text: string, cell: Cell, next: Cell, edge: number | null): Ending {
  const width = endColumn(cell);
  const isAtEdge = edge === null ? !cell.isPadded && width >= Math.max(NARROWEST, endColumn(next)) : width >= edge;
  if (!isAtEdge) return "short";
  const word = cell.start + Math.max(0, next.column - cell.column);
  const isOneWord = cell.column <= next.column && !text.slice(word, cell.end).includes(" ");
  // With no frame and no margin, only a usual width tells a fold from a line that is merely long.
  const isGuess = edge === null && (next.column === 0 || !isOneWord);
  if (
    isGuess &&
    (next.column > 0 ||
      /[)\]}]/.test(text.charAt(cell.end - 1)) ||
      isKnownWord(/^[A-Za-z]{5,30}(?= )/.exec(text.slice(next.start, next.end))?.[0] ?? ""))
  )
    return "short";
  if (isGuess && /^[^A-Z_][A-Z][A-Z_]{2,60}=/.test(text.charAt(cell.end - 1) + text.slice(next.start, next.end)))
    return "short";
  const widths = [width, width + cell.prefix.length];
  if (!isOneWord)
    return edge !== null || (widths.some((each) => TERMINALS.includes(each)) && isWidestNearby(text, cell))
      ? "full"
      : "short";
  const isUsual = widths.some((each) => each % 10 === 0 || OTHER_WIDTHS.includes(each));
  return edge !== null || next.column > 0 || isUsual || width === endColumn(next) ? "fills" : "short";
}

interface Paragraph {
  cells: Cell[];
  /** Of each cell but the last. */
  endings: Ending[];
}

/** Adds the cell below a paragraph's last one to it, if it goes on with it. */
function extend(text: string, { cells, endings }: Paragraph, cell: Cell): boolean {
  const [first, last] = [cells[0] as Cell, cells.at(-1) as Cell];
  const isFramed = cell.edge !== null && !cell.opens && last.edge !== null;
  const isInMargin = first.opens && cell.edge === null && cell.column >= LEAST_MARGIN;
  if (cell.opens) return false;
  const ending = endingOf(text, last, cell, last.edge ?? (isInMargin ? first.edge : null));
  const hangs = cell.column >= LEAST_MARGIN && last.isPadded;
  if (ending === "short" && !isFramed && !isInMargin && !hangs) return false;
  cells.push(cell);
  endings.push(ending);
  return true;
}

function paragraphsOf(text: string, lines: readonly Piece[]): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let open: (Paragraph | null)[] = [];
  for (const line of lines) {
    const cells = cellsOf(text, line);
    // A margin may hold an empty line.
    if (cells.length === 1 && !cells[0] && (line.end - line.start >= NARROWEST || open[0]?.cells[0]?.opens)) continue;
    open = cells.map((cell, place) => {
      const above = open[place];
      if (!cell || !above || !extend(text, above, cell)) return cell && { cells: [cell], endings: [] };
      if (above.cells.length === 2) paragraphs.push(above);
      return above;
    });
  }
  return paragraphs;
}

/** A full line may end inside a word or after it, so a paragraph may have two readings. */
function readingsOf({ cells, endings }: Paragraph): Piece[][] {
  const spacedAfter = (...spaced: Ending[]): Piece[] =>
    cells.map(({ start, end, prefix }, at) => ({
      ...{ start, end, prefix },
      afterSpace: at > 0 && spaced.includes(endings[at - 1] as Ending),
    }));
  return [spacedAfter("short"), ...(endings.includes("full") ? [spacedAfter("short", "full")] : [])];
}

/** `speakers` holds the lines of each process. */
export function unwrap(text: string, speakers: Piece[][]): { paragraphs: Piece[][]; folds: Map<number, Span> } {
  const paragraphs = speakers.flatMap((lines) => paragraphsOf(text, lines));
  const folds = new Map<number, Span>();
  for (const { cells, endings } of paragraphs)
    for (const [at, ending] of endings.entries())
      if (ending !== "short") folds.set((cells[at] as Cell).end, cells[at + 1] as Cell);
  return { paragraphs: paragraphs.flatMap(readingsOf), folds };
}
