// Real errors from real libraries. Each script fails, its traceback gets the cure, and with that cure applied it runs.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { textOf } from "../../src/causes/advice-line.js";
import { diagnoseText } from "../../src/diagnose/diagnose.js";
import { CURES } from "../support/cures.js";
import { folderWith } from "../support/folder.js";
import { type PythonEnvironment, pythonEnvironment } from "./support/environments.js";

/** In a script, «a|b» is `a` at first and `b` once it is cured. */
type Mistake = [cure: string, cause: string, script: string];

const WITH_TORCH = `import argparse, asyncio, configparser, csv, math, os, shutil, signal, struct, tempfile, wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
import cv2, datasets, lightning, matplotlib.pyplot as plt, networkx, numpy as np, pandas as pd, torch, transformers
from PIL import Image, ImageFont
from torch import nn
from torch.nn import functional as F
from torch.nn.parallel import DistributedDataParallel as DDP
from torch.utils.data import DataLoader
torch.distributed.init_process_group("gloo", store=torch.distributed.HashStore(), rank=0, world_size=1)
x, image = torch.ones(2, 3), np.ones((8, 8, 3), np.uint8)
table, rows = pd.DataFrame({"a": [1, 2], "b": [3, 4]}), datasets.Dataset.from_dict({"a": [1, 2]})
WAV = b"RIFF" + struct.pack("<I8sIHHIIHH4sI", 36, b"WAVEfmt ", 16, 1, 1, 8000, 16000, 2, 16, b"data", 0)
SEQ = dict(d_model=48, encoder_layers=1, decoder_layers=1)
def tiny(family, head="Model", **settings):
    return getattr(transformers, family + head)(getattr(transformers, family + "Config")(**settings))
def fit(step=lambda self, loss: loss, ckpt_path=None, max_epochs=1, **settings):
    class Net(lightning.LightningModule):
        def training_step(self, batch): return step(self, self.layer(batch).sum())
        def validation_step(self, batch): pass
        def configure_optimizers(self): return torch.optim.SGD(self.parameters())
    net = Net()
    net.layer = nn.Linear(3, 1)
    trainer = lightning.Trainer(accelerator="cpu", max_epochs=max_epochs, logger=False, enable_checkpointing=False, **settings)
    trainer.fit(net, DataLoader(x), DataLoader(x), ckpt_path=ckpt_path)
    return trainer
`;

const OF_TORCH: Mistake[] = [
  ["changed-behaviour/binary-fromstring", "env.package-version", "np.«fromstring|frombuffer»(b'abcd', np.uint8)"],
  [
    "changed-behaviour/version-misparsed",
    "env.package-version",
    "from packaging.version import Version; Version(«'0.10.1,<0.11'|'1'»)",
  ],
  ["data-files/mapped-file-empty", "data.empty", "Path('a.bin').write_bytes(b'«|ab»'); np.memmap('a.bin', mode='r')"],
  ["data-files/record-cut-short", "data.corrupt-file", "struct.unpack('i', b'ab«|cd»')"],
  ["data-files/record-cut-short", "data.corrupt-file", "np.frombuffer(b'abc«|d»', np.float32)"],
  ["datasets/column-absent", "config.invalid", "rows.map(dict, remove_columns=['«text|a»'])"],
  ["datasets/column-absent", "config.invalid", "rows.remove_columns('«text|a»')"],
  [
    "datasets/not-saved-to-disk",
    "config.invalid",
    "rows.save_to_disk('saved'); datasets.«load_dataset|load_from_disk»('saved')",
  ],
  [
    "datasets/not-saved-to-disk",
    "data.missing-file",
    "rows.to_csv('plain/train.csv'); datasets.«load_from_disk|load_dataset»('plain')",
  ],
  [
    "datasets/subset-unnamed",
    "config.invalid",
    "rows.to_csv('two/a.csv'); Path('two/README.md').write_text('---\\nconfigs: [{config_name: a, data_files: a.csv}, {config_name: b, data_files: a.csv}]\\n---'); datasets.load_dataset('two'«|, 'a'»)",
  ],
  ["ddp/lazy-modules", "code.exception", "net = nn.LazyLinear(2)«|; net(x)»; DDP(net)"],
  ["ddp/nothing-to-train", "config.invalid", "DDP(nn.Linear(2, 2).requires_grad_(«False|True»))"],
  [
    "detection/batch-of-images",
    "data.shape-mismatch",
    "from torchvision.models.detection.transform import GeneralizedRCNNTransform as T; T(8, 8, [0], [1])([torch.ones(«1, |»3, 8, 8)])",
  ],
  ["graphs/networkx-one", "env.package-version", "networkx.Graph().node«|s»"],
  ["graphs/networkx-one", "env.package-version", "networkx.Graph().edges«_iter|»()"],
  ["graphs/networkx-one", "env.package-version", "networkx.«Graph().selfloop_edges(|selfloop_edges(networkx.Graph()»)"],
  ["graphs/networkx-two", "env.package-version", "networkx.from_numpy_«matrix|array»(np.eye(2))"],
  ["lightning/interval-beyond-epoch", "config.invalid", "fit(val_check_interval=9«|, check_val_every_n_epoch=None»)"],
  ["lightning/logged-many-values", "code.exception", "fit(lambda self, loss: self.log('a', x«|.mean()»))"],
  ["lightning/logged-many-values", "code.exception", "fit(lambda self, loss: self.«log('a', |log_dict(»{'b': 1.0}))"],
  [
    "lightning/no-trainer-yet",
    "code.exception",
    "«lightning.LightningModule().trainer|fit(lambda self, loss: loss / self.trainer.max_epochs)»",
  ],
  [
    "lightning/resumed-past-the-end",
    "config.invalid",
    "fit(max_epochs=3).save_checkpoint('a.ckpt'); fit(ckpt_path='a.ckpt', max_epochs=«1|4»)",
  ],
  ["lightning/step-returns-no-loss", "config.invalid", "fit(lambda self, loss: «[loss]|loss»)"],
  ["lightning/step-returns-no-loss", "config.invalid", "fit(lambda self, loss: {'«total|loss»': loss})"],
  ["media/array-of-other-type", "model.dtype-mismatch", "cv2.resize(image.astype(np.«int32|float32»), (4, 3))"],
  ["media/array-of-other-type", "model.dtype-mismatch", "cv2.resize(image.astype(«bool|np.uint8»), (4, 3))"],
  ["media/array-of-other-type", "model.dtype-mismatch", "cv2.resize(image.astype(«object|np.uint8»), (4, 3))"],
  [
    "media/array-of-other-type",
    "model.dtype-mismatch",
    "cv2.cvtColor(image.astype(np.«float64|float32»), cv2.COLOR_BGR2GRAY)",
  ],
  ["media/font-absent", "data.missing-file", "ImageFont.«truetype('absent.ttf')|load_default()»"],
  ["media/images-of-other-sizes", "data.shape-mismatch", "cv2.add(image, image«[:5]|»)"],
  ["media/no-suffix", "config.invalid", "cv2.imwrite('out«|.png»', image)"],
  ["media/no-suffix", "config.invalid", "Image.fromarray(image).save('a.«out|png»')"],
  ["media/no-wave", "data.corrupt-file", "Path('a.wav').write_bytes(«b'ID3' * 9|WAV»); wave.open('a.wav')"],
  [
    "media/not-three-channels",
    "data.shape-mismatch",
    "transformers.image_utils.infer_channel_dimension_format(np.array(Image.new('L', (8, 8))«|.convert('RGB')»))",
  ],
  [
    "media/not-three-channels",
    "data.shape-mismatch",
    "transformers.image_utils.infer_channel_dimension_format(np.array(Image.new('RGBA', (8, 8))«|.convert('RGB')»))",
  ],
  ["media/plot-of-channels-first", "data.shape-mismatch", "plt.imshow(torch.ones(3, 8, 8)«|.permute(1, 2, 0)»)"],
  ["media/plot-of-other-lengths", "code.exception", "plt.plot(range(«10|len(x)»), x)"],
  ["media/size-of-zero", "data.invalid-values", "cv2.resize(image, («0|1», 4))"],
  ["media/size-of-zero", "data.invalid-values", "cv2.resize(image, None, fx=«0.001|1», fy=1)"],
  [
    "media/stereo-in-spectrogram",
    "data.shape-mismatch",
    "def spectrogram(clip): F.pad(clip[None, None], (4, 4), 'reflect')\nspectrogram(torch.ones(99, 2)«|.mean(1)»)",
  ],
  ["modules/dot-in-a-name", "env.package-version", "nn.Module().add_module('norm«.|»1', nn.ReLU())"],
  ["modules/list-for-a-module", "code.exception", "nn.Sequential(«|*»[nn.ReLU()])"],
  ["modules/loader-is-no-iterator", "code.exception", "next(«DataLoader(x)|iter(DataLoader(x))»)"],
  ["modules/loader-is-no-iterator", "code.exception", "DataLoader(x)«|.dataset»[0]"],
  ["modules/optimizer-takes-tensors", "code.exception", "torch.optim.SGD([«|*»nn.Linear(2, 2).parameters()])"],
  ["modules/optimizer-takes-tensors", "code.exception", "torch.optim.SGD(«x|[x]»)"],
  ["modules/stream-cannot-shuffle", "config.invalid", "DataLoader(torch.utils.data.ChainDataset([])«, shuffle=True|»)"],
  ["modules/tensor-for-a-parameter", "code.exception", "nn.Linear(3, 2).weight = «x|nn.Parameter(x)»"],
  [
    "modules/threads-set-twice",
    "code.exception",
    "«torch.set_num_interop_threads(1); torch.set_num_interop_threads(1)|pass»",
  ],
  [
    "python/class-reloaded",
    "code.exception",
    "class Net:\n  def __init__(self): super(«Net, self|»).__init__()\nOld = Net\nclass Net: pass\nOld()",
  ],
  [
    "python/config-not-read",
    "data.missing-file",
    "Path('a.ini').write_text('[a]\\nb=1'); c = configparser.ConfigParser(); c.read('«b|a».ini'); c.get('a', 'b')",
  ],
  ["python/copy-onto-itself", "config.invalid", "shutil.copy(__file__, «__file__|'copy.py'»)"],
  [
    "python/file-closed",
    "code.exception",
    "Image.fromarray(image).save('a.png')\nwith open('a.png', 'rb') as f: a = Image.open(f)«|.convert('RGB')»\na.resize((2, 2))",
  ],
  [
    "python/flag-declared-twice",
    "code.exception",
    "p = argparse.ArgumentParser(); p.add_argument('--lr'); p.add_argument('--«lr|wd»')",
  ],
  [
    "python/folder-not-empty",
    "system.permission",
    "os.makedirs('full/a', exist_ok=True); os.rename(tempfile.mkdtemp(dir='.'), '«full|new»')",
  ],
  ["python/folder-or-file", "data.missing-file", "open(«'.'|__file__»)"],
  ["python/list-as-array", "code.exception", "«[[1]]|np.array([[1]])»[:, 0]"],
  [
    "python/loop-is-running",
    "code.exception",
    "async def cell(): «asyncio.run|await »(asyncio.sleep(0))\nasyncio.run(cell())",
  ],
  ["python/never-assigned", "code.exception", "def f():\n  if «0|1»: scale = 1\n  return (lambda: scale)()\nf()"],
  ["python/no-context-manager", "code.exception", "with torch.no_grad«|()»: pass"],
  ["python/no-integer", "code.exception", "range(«(3,)|3»)"],
  ["python/no-integer", "code.exception", "float([1]«|[0]»)"],
  [
    "python/signal-in-a-thread",
    "code.exception",
    "«ThreadPoolExecutor().submit(signal.signal, 2, print).result()|signal.signal(2, print)»",
  ],
  ["python/text-is-empty", "code.exception", "[line[0] for line in ['a', '']«| if line»]"],
  ["python/unhashable", "code.exception", "{«[1]|tuple([1])»: 1}"],
  ["python/unhashable", "code.exception", "{'a': [1]}«|['a']»[:1]"],
  [
    "speech/blank-beyond-classes",
    "data.label-out-of-range",
    "F.ctc_loss(torch.ones(5, 2, «3|4»), x.long(), [5, 5], [3, 3], blank=3)",
  ],
  [
    "speech/lengths-for-other-batch",
    "model.shape-mismatch",
    "F.ctc_loss(torch.ones(2, 5, 3)«|.transpose(0, 1)», x.long(), [5, 5], [3, 3])",
  ],
  [
    "speech/shorter-than-mask",
    "data.shape-mismatch",
    "tiny('Wav2Vec2', hidden_size=48, num_hidden_layers=1«|, mask_time_length=2»)(torch.ones(1, 1600))",
  ],
  [
    "speech/whisper-window",
    "data.shape-mismatch",
    "tiny('Whisper', **SEQ).encoder(transformers.WhisperFeatureExtractor()(np.ones(999), sampling_rate=16000, padding='«longest|max_length»', return_tensors='pt').input_features)",
  ],
  ["tables/array-as-a-number", "code.exception", "«math|np».exp(np.ones(2))"],
  ["tables/array-as-a-number", "code.exception", "«[1, 2]|np.array([1, 2])»[np.arange(2)]"],
  ["tables/column-absent", "config.invalid", "rows['«b|a»']"],
  ["tables/columns-of-other-length", "data.shape-mismatch", "pd.DataFrame({'a': [1, 2], 'b': [1«|, 2»]})"],
  ["tables/columns-of-other-length", "data.shape-mismatch", "table.copy().columns = ['a'«|, 'b'»]"],
  ["tables/date-format", "data.corrupt-file", "pd.to_datetime(['2020/01/02'], format='«%Y-%m-%d|%Y/%m/%d»')"],
  ["tables/date-format", "data.corrupt-file", "pd.to_datetime(['day 3']«|, format='day %d'»)"],
  [
    "tables/duplicate-index",
    "data.invalid-values",
    "pd.concat([table, table])«|.reset_index(drop=True)».reindex([1, 0])",
  ],
  ["tables/empty-cells", "data.invalid-values", "pd.Series([1, None])«|.dropna()».astype(int)"],
  [
    "tables/empty-cells",
    "data.invalid-values",
    "s = pd.Series(['a', None], dtype=object)«|.dropna()»; s[s.str.contains('a')]",
  ],
  ["tables/index-is-no-integer", "code.exception", "image[4 «/|//» 2]"],
  ["tables/index-is-no-integer", "code.exception", "image[np.ones(2)«|.astype(int)»]"],
  ["tables/index-is-no-integer", "code.exception", "[1, 2][2 «/|//» 2]"],
  ["tables/index-is-no-integer", "code.exception", "[1, 2][np.float64(1)«|.astype(int)»]"],
  [
    "tables/long-field",
    "data.corrupt-file",
    "list(csv.reader(['\"a'] + ['b' * 999] * 200«|, quoting=csv.QUOTE_NONE»))",
  ],
  ["tables/padding-is-negative", "data.shape-mismatch", "clip = np.ones(9)«|[:5]»; np.pad(clip, (0, 5 - len(clip)))"],
  ["tables/probabilities", "data.invalid-values", "p = np.ones(2); np.random.choice(2, p=p«| / p.sum()»)"],
  ["tables/product-of-other-shapes", "data.shape-mismatch", "np.dot(x.numpy(), x.numpy()«|.T»)"],
  ["tables/product-of-other-shapes", "data.shape-mismatch", "x.numpy() @ x.numpy()«|.T»"],
  ["tables/read-only", "code.exception", "np.«asarray|array»(Image.new('L', (2, 2)))[0] = 1"],
  ["tables/row-absent", "data.empty", "table[table.a > «9|0»].iloc[0]"],
  ["tables/rows-and-columns", "data.shape-mismatch", "pd.Series(np.eye(3)«|.argmax(1)»)"],
  ["tables/squeezed-axis", "data.shape-mismatch", "image«|[..., :1]».squeeze(2)"],
  ["tables/text-in-numbers", "model.dtype-mismatch", "np.isnan(np.array([1], object)«|.astype(np.float32)»)"],
  ["tables/text-in-numbers", "model.dtype-mismatch", "np.array(['1'])«|.astype(np.float32)».mean()"],
  ["tables/too-few-to-draw", "data.empty", "np.random.choice(3, 2, p=[1, 0, 0], replace=«False|True»)"],
  ["tables/uneven-lines", "data.corrupt-file", "np.loadtxt(['1 2', '3«| 4»'])"],
  ["tables/uneven-split", "data.shape-mismatch", "np.«split|array_split»(np.ones(5), 2)"],
  [
    "tensors/classes-in-last-axis",
    "data.shape-mismatch",
    "F.cross_entropy(torch.ones(2, 3, 9)«|.permute(0, 2, 1)», x.long())",
  ],
  [
    "tensors/lengths-unsorted",
    "code.exception",
    "nn.utils.rnn.pack_padded_sequence(x, [1, 2, 2]«|, enforce_sorted=False»)",
  ],
  [
    "tensors/loss-is-a-number",
    "code.exception",
    "x.clone().requires_grad_().double().sum()«.detach().numpy()[()]|».backward()",
  ],
  ["tensors/one-hot-of-integers", "model.dtype-mismatch", "F.cross_entropy(x, x.long()«|.argmax(1)»)"],
  ["tensors/other-number-of-axes", "model.shape-mismatch", "torch.cat([x, x[0]«|.unsqueeze(0)»])"],
  ["tensors/other-number-of-axes", "model.shape-mismatch", "torch.bmm(x«|.unsqueeze(0)», x.T[None])"],
  ["tensors/other-number-of-axes", "model.shape-mismatch", "x«|[0]».repeat(2)"],
  [
    "tensors/resized-with-other-axes",
    "model.shape-mismatch",
    "F.interpolate(x[None]«|[None]», (4, 4), mode='bilinear')",
  ],
  [
    "tensors/resized-with-other-axes",
    "model.shape-mismatch",
    "F.interpolate(x[None, None, None], scale_factor=2, mode='«bi|tri»linear')",
  ],
  ["tensors/scalars-joined", "code.exception", "torch.«cat|stack»([x.sum(), x.sum()])"],
  ["tensors/slice-does-not-fill", "model.shape-mismatch", "x.clone()[0] = torch.ones(5)«|[:3]»"],
  ["tensors/sparse-operand", "model.dtype-mismatch", "x.to_sparse()«|.to_dense()».cumsum(0)"],
  ["tensors/split-of-other-width", "model.shape-mismatch", "x.split([1, «4|2»], 1)"],
  ["text/fast-tokenizer-needed", "config.invalid", "transformers.«ByT5Tokenizer|BertTokenizer»()('a').word_ids()"],
  [
    "transformers/boxes-not-scaled",
    "data.index-out-of-range",
    "tiny('LayoutLM', hidden_size=12, num_hidden_layers=1)(x.long(), torch.full((2, 3, 4), 2000)«|.clip(0, 1000)»)",
  ],
  [
    "transformers/end-tokens-differ",
    "data.invalid-values",
    "tiny('Bart', 'ForSequenceClassification', **SEQ)(torch.tensor([[0, «2|5», 2], [0, 5, 2]]))",
  ],
  [
    "transformers/start-token-unset",
    "config.invalid",
    "tiny('Bart', 'ForConditionalGeneration', **SEQ, pad_token_id=«None|1»)(x.long(), labels=x.long())",
  ],
  [
    "transformers/two-precisions",
    "config.invalid",
    "transformers.TrainingArguments('out', use_cpu=True, bf16=True«, fp16=True|»)",
  ],
  ["values/format-arguments", "code.exception", "'%s«| %s»' % (1, 2)"],
  ["values/no-collection", "code.exception", "for i in «3|range(3)»: pass"],
  ["values/no-collection", "code.exception", "a, b = «1.0|1.0, 2.0»"],
  ["values/no-collection", "code.exception", "len(«3|[3]»)"],
  ["values/operands-of-other-types", "code.exception", "[1] + «(2,)|list((2,))»"],
  ["values/outside-the-domain", "code.exception", "math.log(«0|max(0, 1e-9)»)"],
  ["values/path-as-text", "code.exception", "«Path('a')|str(Path('a'))» + '.pt'"],
  ["values/path-as-text", "code.exception", "'a' in «Path('a')|str(Path('a'))»"],
  ["values/path-as-text", "code.exception", "«'a'|Path('a')» / 'b'"],
  [
    "values/recursion",
    "code.exception",
    "class Net:\n  def __getattr__(self, name): return «self.inner|None»\nNet().a",
  ],
  ["values/slot-absent", "code.exception", "([0] * «1|2»)[1] = 1"],
  ["values/tuple-too-short", "model.shape-mismatch", "image«[..., 0]|».shape[2]"],
];

const WITH_SCIKIT_LEARN = `import wave
from pathlib import Path
import numpy as np, pandas as pd, scipy.io
from scipy.io import wavfile
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
x = np.ones((2, 3))
`;

const OF_SCIKIT_LEARN: Mistake[] = [
  [
    "data-files/matlab-format",
    "data.corrupt-file",
    "scipy.io.savemat('a.mat', {'x': x})«; Path('a.mat').write_text('<html>' * 99)|»; scipy.io.loadmat('a.mat')",
  ],
  [
    "media/no-wave",
    "data.corrupt-file",
    "wavfile.write('a.wav', 8000, x)«; Path('a.wav').write_text('ID3' * 9)|»; wavfile.read('a.wav')",
  ],
  ["media/no-wave", "data.corrupt-file", "wavfile.write('a.wav', 8000, x«|.astype(np.int16)»); wave.open('a.wav')"],
  ["tables/class-absent-from-split", "data.invalid-values", "metrics.log_loss([0, 1], x / 3«|, labels=[0, 1, 2]»)"],
  [
    "tables/class-absent-from-split",
    "data.label-out-of-range",
    "metrics.roc_auc_score([0, 1, 2], np.ones((3, 4)) / 4, multi_class='ovo'«|, labels=[0, 1, 2, 3]»)",
  ],
  ["tables/empty-cells", "data.invalid-values", "CountVectorizer().fit(pd.Series(['a word', np.nan])«|.dropna()»)"],
  ["tables/not-fitted", "code.exception", "MinMaxScaler()«|.fit(x)».transform(x)"],
  ["tables/one-class-only", "data.invalid-values", "SVC().fit(x, [0, «0|1»])"],
  ["tables/one-class-only", "data.invalid-values", "LogisticRegression().fit(x, [0, «0|1»])"],
  ["tables/other-features", "data.shape-mismatch", "MinMaxScaler().fit(x).transform(x«[:, :2]|»)"],
  ["tables/rows-and-columns", "data.shape-mismatch", "MinMaxScaler().fit(np.ones(3)«|.reshape(-1, 1)»)"],
  ["tables/rows-and-columns", "data.shape-mismatch", "SVC().fit(x, np.eye(2)«|.argmax(1)»)"],
  ["tables/rows-and-columns", "data.shape-mismatch", "MinMaxScaler().fit(np.ones((2, 2, 2))«|.reshape(2, -1)»)"],
  ["text/vocabulary-is-empty", "data.empty", "CountVectorizer(min_df=«2|1»).fit(['one word', 'two'])"],
];

// One process runs them all, since the imports take far longer than the scripts.
const RUN_EACH = `import json, sys, traceback
tracebacks = []
for number, script in enumerate(json.load(sys.stdin)):
    file = Path(f"train{number}.py").resolve()
    file.write_text(script)
    try:
        exec(compile(script, file, "exec"), {**globals(), "__file__": file})
        tracebacks.append("")
    except Exception as error:
        tracebacks.append("".join(traceback.format_exception(error.with_traceback(error.__traceback__.tb_next))))
Path("tracebacks.json").write_text(json.dumps(tracebacks))
`;

/** A pattern for each line of the cure, with anything in the place of its values. */
function linesOf(cure: string): RegExp[] {
  const escaped = (text: string) => text.replace(/[^\w\s]/g, "\\$&");
  const { fix } = CURES.find(({ id }) => id === cure);
  return fix.map(
    (line) =>
      new RegExp(
        textOf(line)
          .split(/\{\w+\}/)
          .map(escaped)
          .join(".+"),
      ),
  );
}

describe.each([
  ["PyTorch and the libraries around it", "trl", WITH_TORCH, OF_TORCH],
  ["scikit-learn and SciPy", "paddle", WITH_SCIKIT_LEARN, OF_SCIKIT_LEARN],
] as const)("%s", (_, name, preamble, mistakes) => {
  let environment: PythonEnvironment;

  beforeAll(async () => {
    environment = await pythonEnvironment(name);
  });

  test("each mistake gets its cause and its cure, and the cure works", async () => {
    const cwd = folderWith({ "main.py": preamble + RUN_EACH });
    const scripts = mistakes.flatMap(([, , script]) =>
      ["$1", "$2"].map((side) => script.replace(/«(.*?)\|(.*?)»/g, side)),
    );
    const env = { ...environment.env, HF_HOME: join(cwd, "hub") };
    const job = spawnSync(environment.python, ["main.py"], {
      cwd,
      env,
      input: JSON.stringify(scripts),
      encoding: "utf8",
    });
    expect(job.status, job.stderr).toBe(0);

    const tracebacks: string[] = JSON.parse(readFileSync(join(cwd, "tracebacks.json"), "utf8"));
    for (const [index, [cure, cause, script]] of mistakes.entries()) {
      const [failed, cured] = tracebacks.slice(2 * index);
      const [first] = (await diagnoseText(failed)).causes;
      const about = `${cure}: ${script}\n${failed}`;
      expect.soft(first?.id, about).toBe(cause);
      expect
        .soft(
          linesOf(cure).some((line) => first?.fix.some((given) => line.test(given))),
          about,
        )
        .toBe(true);
      expect.soft(cured, about).toBe("");
    }
  });
});
