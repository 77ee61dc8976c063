// torch.distributed.checkpoint: a pickled .metadata, written last, says where each piece lies in the .distcp files.
// Every piece is a torch.save archive of its own.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { dictOf, isCount, type PickleValue, PyObject, shapeOf } from "../python/pickle/values.js";
import { type ByteSource, slice } from "../text/byte-source.js";
import { sized } from "../text/sizes.js";
import { Damage } from "./contents.js";
import { unreadFinding } from "./findings.js";
import { countOf, progressBy, readCheckpointPickle } from "./formats/pickled.js";
import { readTorchZip } from "./formats/torch-zip.js";
import type { Inspection } from "./inspection.js";
import { reading } from "./read.js";

interface Piece {
  name: string;
  /** That of the whole tensor. */
  shape?: number[];
  offset: number;
  length: number;
  /** Compressed, or otherwise changed by an extension. */
  transformed: boolean;
}

function attribute(object: PickleValue | undefined, name: string): PickleValue | undefined {
  return object instanceof PyObject ? dictOf(object.state)?.get(name) : undefined;
}

function piecesByFile(metadata: PickleValue): Map<string, Piece[]> {
  const [places, described] = ["storage_data", "state_dict_metadata"].map((name) => dictOf(attribute(metadata, name)));
  if (!places || !described) throw new Damage("checkpoint-malformed", "does not say where the tensors lie");
  const files = new Map<string, Piece[]>();
  for (const [index, place] of places) {
    const name = attribute(index, "fqn");
    const [file, offset, length, transforms] = ["relative_path", "offset", "length", "transform_descriptors"].map(
      (key) => attribute(place, key),
    );
    if (typeof name !== "string" || typeof file !== "string" || !isCount(offset) || !isCount(length)) {
      throw new Damage("checkpoint-malformed", "describes a piece without a name or a place");
    }
    const size = attribute(described.get(name), "size");
    const shape = size instanceof PyObject ? shapeOf(size.args[0]) : undefined;
    const pieces = files.get(file) ?? [];
    files.set(file, pieces);
    pieces.push({ name, shape, offset, length, transformed: Array.isArray(transforms) && transforms.length > 0 });
  }
  return files;
}

async function addPieces(inspection: Inspection, path: string, source: ByteSource, pieces: Piece[]): Promise<void> {
  const end = pieces.reduce((last, { offset, length }) => Math.max(last, offset + length), 0);
  if (end > source.size) {
    throw new Damage(
      "checkpoint-truncated",
      `is cut short: it has ${sized(source.size)}, and lacks ${sized(end - source.size)}`,
    );
  }
  if (pieces.some(({ transformed }) => transformed))
    return void inspection.findings.push(unreadFinding(path, "its pieces are compressed"));
  for (const { name, shape, offset, length } of pieces.sort((a, b) => a.offset - b.offset)) {
    const { tensors, root } = await readTorchZip(slice(source, offset, length)).catch((error: unknown) => {
      throw error instanceof Damage
        ? new Damage(
            error.rule === "checkpoint-checksum" ? error.rule : "checkpoint-malformed",
            `is damaged where it holds ${name}`,
          )
        : error;
    });
    inspection.addTensors(
      path,
      tensors.map((tensor) => ({
        ...tensor,
        name: tensor.name ? `${name}.${tensor.name}` : name,
        shape: shape ?? tensor.shape,
      })),
    );
    // An optimizer's per-parameter "step" is a tensor, so it does not count here.
    inspection.addProgress(progressBy((key) => (`.${name}`.endsWith(`.${key}`) ? countOf(root) : undefined)));
  }
}

/** Saved with use_collectives=False, each rank has metadata of its own, and there is none for all. */
function metadataFiles(files: readonly string[]): string[] {
  if (!files.some((file) => /^__\d+\.metadata(?:\.tmp)?$/.test(file))) return [".metadata"];
  const ranks = files.flatMap((file) => /^__(\d{1,5})(?:\.metadata|_\d+\.distcp)/.exec(file)?.[1] ?? []).map(Number);
  const count = ranks.reduce((most, rank) => Math.max(most, rank + 1), 0);
  return Array.from({ length: count }, (_, rank) => `__${rank}.metadata`);
}

async function addPlaced(inspection: Inspection, folder: string, index: string): Promise<void> {
  const files = await inspection.open(index, (source) =>
    reading(index, () => piecesByFile(readCheckpointPickle(source).value)),
  );
  for (const [file, pieces] of files ?? []) {
    const path = join(folder, file);
    if (file.endsWith(".safetensors")) await inspection.addFile(path);
    else await inspection.open(path, (source) => reading(path, () => addPieces(inspection, path, source, pieces)));
  }
}

export async function addDistributed(inspection: Inspection, folder: string, files: readonly string[]): Promise<void> {
  // As for PyTorch, the metadata of all ranks wins over each rank's own.
  const names = existsSync(join(folder, ".metadata")) ? [".metadata"] : metadataFiles(files);
  for (const name of names) await addPlaced(inspection, folder, join(folder, name));
}
