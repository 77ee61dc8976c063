import type { Explanation } from "../diagnose/explain.js";
import { renderCause, renderCauseList } from "./cause.js";
import { renderOpenCauses, shownFixes } from "./diagnosis.js";
import { labelled, type Style, wrap } from "./style.js";

const WHOLE_LOG = "`firstfault diagnose LOG` also reads the stack, the progress and the other ranks.";

function renderAnswer(explanation: Explanation, style: Style): string[] {
  const [best, second] = explanation.causes;
  if (explanation.kind === "causes") {
    return best && !second
      ? renderCause(best.id, style)
      : renderCauseList(
          explanation.causes.map(({ id }) => id),
          style,
        );
  }
  const [ranked] = explanation.causes;
  if (!ranked) return wrap(explanation.remark ?? `firstfault does not know this message. ${WHOLE_LOG}`, style.width);
  const because = labelled("because", ranked.because, style);
  if (!explanation.remark && (ranked.certainty === "confirmed" || !second))
    return [...renderCause(ranked.id, style, ranked.fix), ...because];
  return [
    ...wrap(explanation.remark ?? "This message leaves more than one cause open.", style.width),
    "",
    ...because,
    ...labelled("fix", shownFixes(ranked), style),
    ...renderOpenCauses(explanation.causes, style),
    "",
    ...wrap(WHOLE_LOG, style.width),
  ];
}

export function renderExplanation(explanation: Explanation, style: Style): string[] {
  const notes = explanation.kind === "message" ? explanation.notes : [];
  return [...renderAnswer(explanation, style), ...labelled("note", notes, style)];
}
