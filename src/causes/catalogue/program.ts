import { about, type Family } from "./cause.js";
import { LINKS } from "./links.js";

export const PROGRAM = {
  "process.multiprocessing": {
    headline: "worker processes could not be started",
    meaning:
      "A forked worker cannot use CUDA once its parent has. A spawned worker, the default on Windows and macOS, " +
      "imports the main script again and receives its objects by pickle. That fails without a main guard, or with " +
      "lambdas, local classes and open handles.",
    fix: [
      'put the script\'s work under `if __name__ == "__main__":`, and define what workers need at the top level of a module',
      'keep CUDA out of the dataset, or give the loader `multiprocessing_context="spawn"`',
      "open files and databases inside each worker, not in the dataset's constructor",
    ],
    test: "rerun with `num_workers=0`: if it works, the fault is in starting the workers",
    retry: "useless",
    links: [LINKS.torchWindows, LINKS.torchSharing],
  },
  "config.invalid": {
    headline: "a setting is unknown, missing or inconsistent",
    meaning:
      "The program rejected a value from its config or command line. It may be a typo, a type that was never " +
      "registered, two values that contradict each other, or a config written for another version of the " +
      "framework.",
    inManualOnly: [
      "correct the setting that the message names, using a config shipped with the installed version as the model",
    ],
    fix: [
      about(
        /regist/,
        "for a type that is not in the registry, import the module that defines it (`custom_imports` in OpenMMLab)",
      ),
      {
        text: "find which file sets an inherited value with `firstfault config FILE --where KEY`",
        when: { uses: ["openmmlab", "paddleseg"] },
      },
    ],
    test: "run an unchanged example config, then add your changes back one at a time",
    retry: "useless",
    links: [LINKS.mmengineConfig, LINKS.mmcvFaq],
  },
  "code.exception": {
    headline: "the program's own code raised an error",
    meaning:
      "An ordinary Python exception ended the run, and nothing ties it to the data, the GPU or the environment. " +
      "The place to start is the innermost frame in your own code, even when the error was raised inside a " +
      "library.",
    inManualOnly: [
      "read the innermost frame in your own code, and check the values that it uses",
      "if the code used to work, compare it and the installed packages with the last good run",
    ],
    fix: [],
    test:
      "run one process with `num_workers=0` under `python -m pdb -c continue train.py`, and inspect the values " +
      "where it stops",
    otherTests: ["run it under `python -m pdb -c continue`, and inspect the values where it stops"],
    retry: "useless",
    links: [LINKS.readingErrors],
  },
} satisfies Family;
