// The format of torch.save before PyTorch 1.6: five pickles, then each storage as its length and its elements.
import { type ByteSource, chunksOf, slice } from "../../text/byte-source.js";
import { sized } from "../../text/sizes.js";
import { type Contents, Damage } from "../contents.js";
import { scanValues } from "../scan.js";
import { progressOf, readCheckpointPickle, storageOf, TensorCollector } from "./pickled.js";

const LENGTH_BYTES = 8;
/** The magic number, the format's version and a description of the machine. */
export const LEADING_PICKLES = 3;

export function readTorchLegacy(source: ByteSource): Contents {
  let offset = 0;
  for (let index = 0; index < LEADING_PICKLES; index++) offset = readCheckpointPickle(source, offset).end;
  const pickle = readCheckpointPickle(source, offset);
  const order = readCheckpointPickle(source, pickle.end);
  const storages = new Map(pickle.persistentIds.map(storageOf).map((storage) => [storage?.key, storage]));
  const { tensors, views } = new TensorCollector(pickle.value);
  const contents: Contents = { format: "pytorch-legacy", tensors, progress: progressOf(pickle.value), loading: pickle };
  if (!Array.isArray(order.value)) throw new Damage("checkpoint-malformed", "has no list of its storages");

  offset = order.end;
  const parts = [];
  for (const key of order.value) {
    const storage = typeof key === "object" ? undefined : storages.get(String(key));
    if (!storage) throw new Damage("checkpoint-malformed", "lists a storage that no tensor uses");
    if (!storage.elementBytes) return { ...contents, unread: `it holds the unknown type ${storage.dtype}` };
    parts.push({ ...storage, start: offset, bytes: storage.length * storage.elementBytes });
    offset += LENGTH_BYTES + storage.length * storage.elementBytes;
  }
  if (offset > source.size) {
    throw new Damage(
      "checkpoint-truncated",
      `is cut short: it has ${sized(source.size)}, and lacks ${sized(offset - source.size)}`,
    );
  }
  for (const { key, start, length, bytes } of parts) {
    if (Number(source.read(start, LENGTH_BYTES).readBigUInt64LE()) !== length) {
      throw new Damage(
        "checkpoint-malformed",
        `gives two lengths for ${views.get(key)?.[0]?.tensor.name ?? "a storage"}`,
      );
    }
    scanValues(chunksOf(slice(source, start + LENGTH_BYTES, bytes)), views.get(key) ?? []);
  }
  return contents;
}
