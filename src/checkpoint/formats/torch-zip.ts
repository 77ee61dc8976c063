// The format of torch.save since PyTorch 1.6: NAME/data.pkl, and NAME/data/KEY for each storage.
import type { Pickle } from "../../python/pickle/machine.js";
import { PickleError, type PickleValue } from "../../python/pickle/values.js";
import { type ByteSource, bufferSource } from "../../text/byte-source.js";
import { counted, listed } from "../../text/words.js";
import { type Contents, Damage } from "../contents.js";
import { ValueScanner, type View } from "../scan.js";
import { progressOf, readCheckpointPickle, storageOf, TensorCollector } from "./pickled.js";
import { readMember, type ZipMember, zipMembers } from "./zip-archive.js";

const LARGEST_INFLATED_PICKLE = 1 << 28;
const NAMES_SHOWN = 3;

function wrongChecksums(names: string[]): Damage {
  const shown =
    names.length > NAMES_SHOWN ? [...names.slice(0, NAMES_SHOWN), `${names.length - NAMES_SHOWN} more`] : names;
  return new Damage(
    "checkpoint-checksum",
    `has changed since it was saved: the checksum is wrong for ${listed(shown)}`,
  );
}

export async function readIndex(member: ZipMember): Promise<Pickle> {
  if (member.deflated && member.size > LARGEST_INFLATED_PICKLE)
    throw new PickleError("too-large", "its pickle is too large to unpack");
  const pieces: Buffer[] = [];
  if (!(await readMember(member, (chunk) => member.deflated && pieces.push(chunk))))
    throw wrongChecksums([member.name]);
  return readCheckpointPickle(member.deflated ? bufferSource(Buffer.concat(pieces)) : member.stored);
}

function requireStorages({ persistentIds }: Pickle, members: readonly ZipMember[], prefix: string): void {
  const sizes = new Map(members.map(({ name, size }) => [name, size]));
  const storages = persistentIds.map(storageOf).filter((storage) => storage !== undefined);
  const lacking = storages.filter(
    ({ key, length, elementBytes = 0 }) => (sizes.get(`${prefix}data/${key}`) ?? -1) < length * elementBytes,
  );
  if (lacking.length > 0)
    throw new Damage("checkpoint-incomplete", `lacks the data of ${counted(lacking.length, "tensor")}`);
}

/** Reads every member once, for its checksum and for the values of the tensors in it. */
async function verify(members: readonly ZipMember[], scannedAs: (member: ZipMember) => View[]): Promise<void> {
  const changed: string[] = [];
  for (const member of members) {
    const views = scannedAs(member);
    const scanner = new ValueScanner(views);
    if (!(await readMember(member, (chunk) => scanner.add(chunk)))) changed.push(views[0]?.tensor.name || member.name);
    scanner.finish();
  }
  if (changed.length > 0) throw wrongChecksums(changed);
}

/** `root` is the saved value itself. A zip archive that PyTorch did not write is checked for its checksums only. */
export async function readTorchZip(source: ByteSource): Promise<Contents & { root?: PickleValue }> {
  const members = await zipMembers(source);
  const index = members.find(({ name }) => /^[^/]*\/data\.pkl$/.test(name));
  if (!index) {
    await verify(members, () => []);
    return { format: "zip", tensors: [], progress: {}, unread: "it is a zip archive that PyTorch did not write" };
  }
  const prefix = index.name.slice(0, -"data.pkl".length);
  const named = (name: string): ZipMember | undefined => members.find((member) => member.name === prefix + name);
  const pickle = await readIndex(index);
  requireStorages(pickle, members, prefix);
  const { tensors, views } = new TensorCollector(pickle.value);
  const bigEndian = named("byteorder")?.stored.read(0, 3).toString() === "big";
  const viewsIn = ({ name }: ZipMember): View[] =>
    (name.startsWith(`${prefix}data/`) && !bigEndian && views.get(name.slice(`${prefix}data/`.length))) || [];
  await verify(
    members.filter((member) => member !== index),
    viewsIn,
  );
  const isScript = named("constants.pkl") !== undefined;
  return {
    format: isScript ? "torchscript" : "pytorch-zip",
    tensors,
    progress: progressOf(pickle.value),
    loading: isScript ? undefined : pickle,
    unread: bigEndian ? "it was saved on a big-endian machine" : undefined,
    root: pickle.value,
  };
}
