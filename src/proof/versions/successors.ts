// What the packages' source cannot show: a successor that no notice names, and names that `__getattr__` kept alive.

export interface Successor {
  /** Completes "in train.py:12, ...". */
  edit: string;
  /** The first release without it, where the table is wrong about that or starts later. */
  goneIn?: string;
}

const use = (successor: string, old: string, goneIn?: string): Successor => ({
  edit: `write \`${successor}\` for \`${old}\``,
  goneIn,
});

const NUMPY_ALIASES = { float: "float", int: "int", bool: "bool", object: "object", str: "str", complex: "complex" };
const NUMPY_ONE = {
  ...{ Inf: "inf", Infinity: "inf", infty: "inf", PINF: "inf", NaN: "nan", NAN: "nan", float_: "float64" },
  ...{ string_: "bytes_", unicode_: "str_", product: "prod", cumproduct: "cumprod", alltrue: "all", round_: "round" },
};
const ABSTRACT =
  "Callable Hashable Iterable Iterator Mapping MutableMapping MutableSequence MutableSet Sequence Set Sized";
const WINDOWS =
  "barthann bartlett blackman blackmanharris bohman boxcar chebwin cosine exponential flattop gaussian hamming hann kaiser nuttall parzen triang tukey";
const DEVICES: Successor = { edit: 'write `accelerator="gpu", devices=N` for `gpus=N`' };
const LIGHTNING = {
  "Trainer(gpus)": DEVICES,
  "Trainer(resume_from_checkpoint)": { edit: "pass the checkpoint to `trainer.fit(..., ckpt_path=PATH)` instead" },
  "Trainer(distributed_backend)": use("strategy", "distributed_backend"),
  "Trainer(checkpoint_callback)": use("enable_checkpointing", "checkpoint_callback"),
  "Trainer(progress_bar_refresh_rate)": { edit: "pass `callbacks=[TQDMProgressBar(refresh_rate=N)]` instead" },
};

/** By package, then by "module", "module.name", "Class.attribute" or "Callable(keyword)". */
const SUCCESSORS: Record<string, Record<string, Successor>> = {
  python: {
    ...Object.fromEntries(
      ABSTRACT.split(" ").map((name) => [
        `collections.${name}`,
        use(`collections.abc.${name}`, `collections.${name}`, "3.10"),
      ]),
    ),
    "inspect.getargspec": use("inspect.getfullargspec", "inspect.getargspec"),
    "fractions.gcd": use("math.gcd", "fractions.gcd"),
    "time.clock": use("time.perf_counter", "time.clock"),
  },
  numpy: {
    ...Object.fromEntries(
      Object.entries({ ...NUMPY_ALIASES, long: "int", unicode: "str", typeDict: "np.sctypeDict" }).map(([old, now]) => [
        `numpy.${old}`,
        use(now, `np.${old}`, "1.24"),
      ]),
    ),
    ...Object.fromEntries(
      Object.entries(NUMPY_ONE).map(([old, now]) => [`numpy.${old}`, use(`np.${now}`, `np.${old}`)]),
    ),
    "ndarray.tostring": use("tobytes", "tostring", "2.3"),
    "numpy.trapz": use("np.trapezoid", "np.trapz"),
    "numpy.in1d": use("np.isin", "np.in1d"),
  },
  pillow: {
    "PIL.Image.ANTIALIAS": use("Image.LANCZOS", "Image.ANTIALIAS", "10.0"),
    "PIL.Image.LINEAR": use("Image.BILINEAR", "Image.LINEAR", "10.0"),
    "PIL.Image.CUBIC": use("Image.BICUBIC", "Image.CUBIC", "10.0"),
    "FreeTypeFont.getsize": use("font.getbbox(text)[2:]", "font.getsize(text)"),
    "ImageDraw.textsize": use("draw.textbbox((0, 0), text, font)[2:]", "draw.textsize(text, font)"),
  },
  scipy: {
    ...Object.fromEntries(
      WINDOWS.split(" ").map((name) => [
        `scipy.signal.${name}`,
        use(`scipy.signal.windows.${name}`, `scipy.signal.${name}`, "1.13"),
      ]),
    ),
    "scipy.misc.imread": use("imageio.imread", "scipy.misc.imread", "1.3"),
    "scipy.misc.imsave": use("imageio.imwrite", "scipy.misc.imsave", "1.3"),
    "scipy.misc.imresize": use("np.array(Image.fromarray(a).resize((width, height)))", "imresize", "1.3"),
  },
  pandas: { "DataFrame.append": use("pd.concat([frame, rows])", "frame.append(rows)") },
  torch: {
    "torch._six": {
      edit: "drop `torch._six`: `inf` is `math.inf`, `string_classes` is `str`, and `container_abcs` is `collections.abc`",
    },
    "ReduceLROnPlateau(verbose)": { edit: "remove `verbose`" },
  },
  torchvision: {
    "torchvision.transforms.functional_tensor": use(
      "torchvision.transforms.functional",
      "torchvision.transforms.functional_tensor",
    ),
    "torchvision.models.utils": use("torch.hub", "torchvision.models.utils"),
    "torchvision.datapoints": use("torchvision.tv_tensors", "torchvision.datapoints"),
    "torchvision.transforms.v2.ConvertDtype": use("ToDtype(dtype, scale=True)", "ConvertDtype(dtype)"),
  },
  transformers: { "transformers.AdamW": use("from torch.optim import AdamW", "from transformers import AdamW") },
  datasets: { "datasets.load_metric": use("evaluate.load", "load_metric") },
  "huggingface-hub": {
    "huggingface_hub.cached_download": use("hf_hub_download(repo_id, filename)", "cached_download(url)"),
  },
  peft: {
    "peft.prepare_model_for_int8_training": use("prepare_model_for_kbit_training", "prepare_model_for_int8_training"),
  },
  "pytorch-lightning": { ...LIGHTNING, "pytorch_lightning.metrics": use("torchmetrics", "pytorch_lightning.metrics") },
  lightning: LIGHTNING,
};

export function knownSuccessor(owner: string, key: string): Successor | undefined {
  const known = SUCCESSORS[owner];
  return known && Object.hasOwn(known, key) ? known[key] : undefined;
}
