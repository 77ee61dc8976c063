import { failed, IN_TRAINING, inEnvironment } from "../scenario.js";

const TRAIN = "sh loopback_ray.sh python ray_train.py";

/** Two workers under Ray Train. The log is the driver's, to which Ray relays their lines. */
export const RAY = inEnvironment("ray", [
  {
    name: "ray-label",
    fault: "label@1",
    command: TRAIN,
    prints: /Target 7 is out of bounds/,
    expected: failed("data.label-out-of-range", { rank: 1, ...IN_TRAINING }),
  },
]);
