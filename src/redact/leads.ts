// The way from a name to its value, in any syntax: over signs, brackets, tags, line ends and the fields that wrap one.
import { matchAt } from "../text/matches.js";
import { prefixAt } from "./seams.js";

/**
 * - sign: `name=value`, `name: value`
 * - field: the syntax says that this is the name's value, as in XML or `name: N, value: V`
 * - list: the next item or argument, as in `("name", "value")`
 * - gap: the next word or cell
 */
export type Link = "sign" | "field" | "list" | "gap";

export interface Lead {
  /** Where the value starts, or its opening quote. */
  offset: number;
  link: Link;
  isOnLaterLine: boolean;
}

const QUOTE = String.raw`(?:\\{0,3}["'’”\`]|&quot;|&#3[49];|%2[27])`;
const CLOSER = String.raw`(?:${QUOTE}|[\])]|\*\*|\[["']?\w{1,20}["']?\]| ?\([\w .-]{1,30}\)(?= ?[:=])){0,3}`;
const SIGN = String.raw`=>|:=|\?=|->|<-|=(?!=)|:(?!:)|::(?<=[A-Z]{2}::)|[：＝→]|[是为は][:：]?|\.{3,99}|…{1,40}|%3[ADad]|\\u003[ad]`;
const FIRST = new RegExp(
  String.raw`${CLOSER}(?:[ \t]{0,60}(?:(${SIGN})|(,|[=!]==?|(?<=\w)[;|/](?=\w)))[ \t]{0,60}|(>|</[\w:]{1,20}>)|(?=[\s(]))`,
  "y",
);
const OPENS_STRING = String.raw`(?=\s{0,80}[bufr]?${QUOTE})`;
const FIELD = [
  String.raw`[{,]? ?${QUOTE}?-{0,2}\w{0,12}?(?:[Vv]alue|VALUE|[Dd]efault|_val)${QUOTE}?(?: {0,20}[:=]|(?<=-value) )`,
  String.raw`[|>][+-]?(?=\r?\n)|<<-?["']?[A-Z]{2,12}["']?(?=\r?\n)|<<< ?|<!\[CDATA\[`,
  String.raw`ConvertTo-SecureString|(?:Optional\[)?(?:str|string|String|SecretStr)\]?(?: \| None)? ?= ?`,
].join("|");
const FILLER = [
  String.raw`[ \t\u00a0]{1,200}|[│┃║]|[├└][─━]{1,4}|[=-]{3,200}(?=\r?\n)|argv\[\d{1,3}\] ?[=:]|(?:\||-|\.|\*\*|!!\w{1,12}|&\w{1,30})(?= )|\\(?=\r?\n)`,
  String.raw`[[({]${OPENS_STRING}(?!\s{0,80}${QUOTE}[\w.-]{1,60}${QUOTE} ?:)|\{(?=${QUOTE}(?:desc|type))`,
  String.raw`${QUOTE}?(?:[Dd]esc|[Dd]escription|[Tt]ype|required|sensitive|help)${QUOTE}? {0,20}[:=] ?(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|\w{1,20}),?`,
].join("|");
const TAG = "</?(?:value|string|td|dd|code|b|strong|span)>";
const STEP = new RegExp(String.raw`(${FIELD})|(\r?\n|\\n(?= ))|([\w.]{0,60}\(${OPENS_STRING})|(${TAG})|${FILLER}`, "y");
/** Nearly every value follows its sign at once, and this says so sooner. */
const PLAIN_VALUE = /["']?[A-Za-z\d]{1,64}["']?(?:[\s,]|$)(?![ =:|])/y;
const MOST_STEPS = 24;
const MOST_LINE_ENDS = 4;

export function leadAfter(text: string, nameEnd: number): Lead | undefined {
  const first = matchAt(FIRST, text, nameEnd);
  if (!first) return undefined;
  let link: Link = first[1] ? "sign" : first[2] ? "list" : first[3] ? "field" : "gap";
  let [offset, lineEnds] = [nameEnd + first[0].length, 0];
  PLAIN_VALUE.lastIndex = offset;
  for (let steps = link === "sign" && PLAIN_VALUE.test(text) ? MOST_STEPS : 0; steps < MOST_STEPS; steps++) {
    const step = matchAt(STEP, text, offset);
    if (!step || (step[3] && (lineEnds > 0 || (link === "gap" && step[3] !== "(")))) break;
    offset += step[0].length;
    if (step[1] || step[4]) link = "field";
    if (step[3]) link = "list";
    if (step[1] && /[:= ]$/.test(step[1])) lineEnds = 0;
    if (!step[2]) continue;
    if (++lineEnds > MOST_LINE_ENDS) return undefined;
    offset += prefixAt(text, offset).length;
  }
  return { offset, link, isOnLaterLine: lineEnds > 0 };
}
