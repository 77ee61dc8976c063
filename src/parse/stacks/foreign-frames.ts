// Lines that only say where a message arose, in stacks other than Python's.

const FRAMES = [
  // c10, gdb and the sanitizers
  /^\s*(?:frame #\d{1,3}: |#\d{1,3} {1,3}0x[\da-f]{6})/,
  // glog and Abseil
  /(?:^|\] )\s*@ +0x[\da-f]{1,16} /,
  // macOS and UCX
  /^\s*\d{1,3} {1,4}(?:\S{1,60} {1,40})?0x[\da-f]{6,16}\b/,
  // Rust, whose frame numbers come off like srun's labels
  /^\s*(?:\d{1,3}: )?<?[a-z_\d]{1,60}::\S{1,300}(?: as \S{1,300})?$|^\s+at \S{1,300}\.rs:\d/,
  // The JVM
  /^\s+(?:at [\w.$/<>]{1,300}\([\w.: ]{1,80}\)|\.\.\. \d{1,4} more)\s*$/,
  // Node.js
  /^\s+at (?:[\w.<> ]{1,200} \()?\S{0,300}[a-z]:\d{1,7}:\d{1,7}\)?\s*$/,
  // Lua
  /^\s*(?:\[C\]|\S{1,300}:\d{1,6}): (?:in (?:function|main chunk|\?)|at 0x)/,
];
/** Stack titles, Rust's hint, and the nodes and counts that TensorFlow lists under an error. */
const TRIMMINGS =
  /^\s*(?:stack (?:traceback|backtrace|trace):\s*$|\*\*\* First throw call stack:|Exception raised from |note: .{0,40}RUST_BACKTRACE=|\d{1,4} (?:successful operations|derived errors ignored)\.|\[\[(?:\{\{)?\^?[A-Za-z_])/i;

export const isForeignFrame = (text: string): boolean => FRAMES.some((frame) => frame.test(text));

export const isStackTrimming = (text: string): boolean => TRIMMINGS.test(text);
