/** What a file's name says: a log; perhaps one, so look inside; JSON or CSV; a dump; an archive; a notebook; or something else. */
export type NameKind = "log" | "unsure" | "records" | "pickle" | "archive" | "notebook" | "other";

function suffixes(list: string): RegExp {
  return new RegExp(`\\.(?:${list.trim().split(/\s+/).join("|")})$`);
}

const ARCHIVE = suffixes("zip tar tgz tzst txz tbz2?");
const OTHER_SUFFIX = suffixes(`
  pt pth ckpt safetensors bin distcp onnx engine gguf h5 hdf5 pb pdparams pdopt pdmodel pdiparams msgpack model index
  npy npz mat parquet arrow tfrecord rec idx mdb db sqlite xml nii dcm pcd ply cache wandb prof nsys-rep
  png jpe?g bmp gif tiff? webp svg exr mp4 avi mov mkv wav flac mp3 ogg pdf docx? xlsx? pptx? html? css md rst tex
  py pyc pyi pyx c cc cpp h hpp cu cuh so o a dll exe whl js ts lua rs go java sh bash bat ps1 sbatch slurm patch diff
  ya?ml toml ini cfg conf lock cmake in pid`);
const OTHER_NAME =
  /^(?:\.|events\.out\.tfevents|core(?:\.\d+)?$|readme|licen[cs]e|copying|notice|change(?:log|s)|makefile|dockerfile|requirements|cmakelists|vocab|merges)/;
// The last two are what PBS and Grid Engine name a job's output.
const LOG_NAME =
  /\.(?:log|out|err|stdout|stderr)(?:[._-]|$)|^(?:workerlog|std(?:out|err)|dmesg|syslog|messages)|(?:^|[._-])(?:logs?|rank[_-]?\d+)(?:[._-]|$)|\.[oe]\d{2}|\.(?:ou|er)$/;

export function withoutCompression(name: string): string {
  return name.replace(/\.(?:gz|zst|xz|bz2)$/, "");
}

export function kindOfName(fileName: string): NameKind {
  const name = withoutCompression(fileName.toLowerCase());
  if (OTHER_SUFFIX.test(name) || OTHER_NAME.test(name)) return "other";
  if (ARCHIVE.test(name)) return "archive";
  if (name.endsWith(".ipynb")) return "notebook";
  if (/\.(?:jsonl?|ndjson|csv|tsv)$/.test(name)) return "records";
  if (/\.(?:pkl|pickle)$/.test(name)) return "pickle";
  return LOG_NAME.test(name) ? "log" : "unsure";
}

/** PyTorch writes a dump to a prefix of the user's choice followed by the rank; its own prefixes hold "trace". */
export function isNamedLikeDump(fileName: string): boolean {
  return /(?:trace|nccl|flight|dump)/i.test(fileName) && /\d(?:\.\w{3,6})?$/.test(fileName);
}

/** Version control, caches and installed packages. */
export function isToolFolder(name: string): boolean {
  return /^(?:\.(?!$|\.$|logs?$)|(?:node_modules|__pycache__|__MACOSX|(?:site|dist)-packages)$)/.test(name);
}

/** The order of a file manager: rank2 before rank10. */
export function byName(a: string, b: string): number {
  const [left, right] = [a, b].map((name) => `${name.replace(/\d+/g, (run) => run.padStart(20, "0"))}\0${name}`);
  return left === right ? 0 : (left as string) < (right as string) ? -1 : 1;
}
