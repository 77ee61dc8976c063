// Words that are known to be harmless where a password could stand. Any other word there is taken for one.
import { LOG_WORDS } from "./names.js";
import { wordSet } from "./span.js";

/** What messages say before and after "password" or "token". */
const PROSE = wordSet(`a an the this that these those it its is are was were be been being am has have had do does did
  not no nor can cannot could may might must shall should will would and or but if then else than so as at by for from
  in into of off on onto out over per to up via with within without after before again also always never now only too
  very when where which while who why how what here there you your yours we our my their his her them they all any each
  both some such other another same either neither please sorry try retry see use set get got put run give given enter
  make made take taken keep kept sent send read found known shown hidden written chosen left lost gone seen held done
  need needs needed want wants check checks match matches mismatch exist exists expire expires expiry contain contains
  require requires seem seems look looks appear appears work works fail fails failure success successful successfully
  ok okay good bad wrong right correct incorrect valid invalid empty blank missing absent present available unknown
  unset null none nil undefined true false yes optional mandatory necessary weak strong short long old new current
  reset change update prompt input field file files path store manager policy length strength hash auth login based
  support option options argument arguments parameter variable value values string type format header name names id ids
  instead anymore directly first last next already still yet just like because since until unless about above below
  manually automatically correctly properly interactively securely safely secure insecure plain plaintext sensitive
  error errors warning info debug traceback permission permissions access scope scopes limit count size number list
  user username account key keys token tokens password passwords secret secrets credential credentials provider helper
  chain cache refresh lookup request response attempt attempts timeout during through between against due except raise
  return import class def self lambda pass print else elif function method object dict int bool auto env environment
  local remote basic bearer digest oauth sso ldap kerberos publickey anonymous public private ignore skip include
  localhost docker runs huggingface cli omit allow deny ask never later today yesterday soon days hours minutes times two one more less least most`);

/** What the names of metrics, tensors, models and formats are made of. */
const TRADE = wordSet(`loss losses acc accuracy map miou iou dice auc recall precision ndcg mrr hit hits bleu rouge ppl
  wer cer psnr ssim fid top score scores reward metric metrics monitor val valid validation eval train test dev best
  model models net backbone head neck encoder decoder layer layers conv attn attention proj weight weights bias norm
  embed embedding embeddings lora ema state optimizer scheduler grad input inputs output outputs target targets label
  labels mask masks image images img text caption prompt audio video feature features logits pred index idx ids column
  sample samples batch step steps epoch iter rank node gpu cuda cpu nccl barrier store seg bbox coco imagenet data
  dataset split config missing unexpected duplicate full sort group query meta main resnet vit bert gpt llama qwen mistral
  gemma yolo yolov unet clip float bfloat fp bf int uint utf sha md base ipv http tls tlsv ssl oauth python torch cu sm
  boto urllib ed rsa aes pbkdf argon gpt ec glibc log layout eth mlx worker memcpy async causal gemm cudnn`);

const INFLECTED =
  /^[A-Za-z]{3,30}(?:[a-z]ed|[a-z]ing|[st]ions?|ment|[ai]ble|Error|Exception|Warning)$|^(?:used|tried)$/;

export function isKnownWord(word: string): boolean {
  const small = word.toLowerCase();
  return PROSE.has(small) || TRADE.has(small) || LOG_WORDS.has(small) || INFLECTED.test(word);
}

/** "HF_TOKEN". */
export const isVariableName = (word: string): boolean => /^[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(word);

/** Whether it names a thing of the trade: "val_mAP50_95", "ResNet50V2Backbone", "float16". */
export function isOfTheTrade(name: string): boolean {
  const words = [...(name.match(/[A-Za-z]+/g) ?? []), ...(name.match(/[A-Z]?[a-z]{3,}/g) ?? [])];
  // Of a random string's many scraps, one may be a short word.
  return words.some((word) => TRADE.has(word.toLowerCase()) && (word.length > 2 || name.startsWith(word)));
}
