// Tells the state of training from the figures that are logged beside it, by the keys that lead to a value.

/** Masks hold -inf, and running minima and maxima start at the infinities. Learned values never do. */
export const LEARNED =
  /(?:weight|bias|running_mean|running_var|exp_avg|exp_avg_sq|momentum_buffer|_variance|\.[wb]_\d\w*)$/;
/** Whatever lies below one of these is state, however it is named. */
const HOLDS_STATE =
  /^(?:(?:\w+_)?state_dict|(?:model|net|network|module|ema|optim|optimizer|opt)s?(?:_states?)?|weights?|param(?:eter)?s|coefs?|theta|[wb]\d*)(?:\.|$)/i;
const HOLDS_RECORDS =
  /^(?:message_hub|meta|callbacks|loops|hyper_parameters|args|train_args|\w*(?:metrics?|results|history|stats|logs?|scores?|loss(?:es)?|iou|acc)|best\w*)(?:\.|$)|\.\w*(?:metrics|history)\./i;
const FIGURE =
  /(?:^|[._/])(?:best|val|valid|eval|test|metrics?|history|loss(?:es)?|grad_?norms?|m?iou|acc|accuracy|dice|f1|auc|precision|recall|perplexity|ppl|bleu|wer|psnr|ssim|fid)(?:[_/][^.]*)?(?:\.\d+)*$/i;

export function isWeightsOrOptimizer(name: string): boolean {
  return LEARNED.test(name) || HOLDS_STATE.test(name);
}

/** Logged figures are often NaN in a healthy run: the IoU of an absent class, the norm of a skipped step. */
export function isHistory(name: string): boolean {
  return !LEARNED.test(name) && (HOLDS_RECORDS.test(name) || (FIGURE.test(name) && !HOLDS_STATE.test(name)));
}
