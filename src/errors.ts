/** firstfault cannot do its job with what it was given. The message is one line that names the file and the cause. */
export class InputError extends Error {
  override readonly name = "InputError";
}

const SYSTEM_REASONS: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EISDIR: "is a folder",
  ENOTDIR: "a part of the path is not a folder",
  ELOOP: "too many levels of symbolic links",
  ENOSPC: "no space left on the device",
  EROFS: "the file system is read-only",
  EIO: "the file system reported an I/O error",
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Why something failed, in words that fit after "path: ". */
export function reasonFor(error: unknown): string {
  return SYSTEM_REASONS[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

export function fileError(path: string, error: unknown): InputError {
  return error instanceof InputError ? error : new InputError(`${path}: ${reasonFor(error)}`, { cause: error });
}

/** For what belongs to another process, which may remove or withhold it at any moment. */
export function attempted<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
