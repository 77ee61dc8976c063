# Environments, simulators and the trainers of reinforcement learning.
cures:
  - id: reinforcement/observation-outside-space
    suggests: data.shape-mismatch
    keyword:
      - does not match the given observation space
      - outside given space
      - is not within the observation space
      - "does not match the shape "
    when: { message: "(?i)observation" }
    fix: "make the environment's `observation_space` fit what `reset` and `step` return, in shape, dtype (`np.float32`) and bounds"
    example: "AssertionError: The observation returned by the `reset()` method does not match the given observation space"

  - id: reinforcement/other-gym
    suggests: env.package-version
    keyword: not a Gymnasium environment
    fix: "import `gymnasium` in place of `gym`, for the spaces too, or install the release of the trainer that was written for gym (`stable-baselines3<2`)"
    example: "ValueError: The environment is of type <class 'Foo'>, not a Gymnasium environment."

  - id: reinforcement/saved-for-other-spaces
    suggests: checkpoint.mismatch
    keyword: "spaces do not match: "
    fix: "load the model with the same environment, settings and wrappers that it was trained with"
    example: "ValueError: Observation spaces do not match: Box(4,) != Box(5,)"

  - id: reinforcement/roms-absent
    suggests: env.missing-package
    keyword: [ROM is missing for, Unable to find the game]
    fix: "install the Atari ROMs: a recent `ale-py` has them, and older ones need `AutoROM --accept-license`"
    example: "Exception: ROM is missing for pong, see the instructions"

  - id: reinforcement/box2d-absent
    suggests: env.missing-package
    keyword: module 'gym.envs.box2d' has no
    fix: "install swig, then Box2D: `pip install 'gymnasium[box2d]'`, or `box2d-py` for gym"
    example: "AttributeError: module 'gym.envs.box2d' has no attribute 'LunarLander'"

  - id: reinforcement/simulation-unstable
    suggests: numeric.non-finite
    keyword: The simulation is unstable
    fix: "check the actions for NaN and clip them to their bounds; if they are sound, shorten the simulator's time step"
    example: "mujoco_py.builder.MujocoException: Got MuJoCo Warning: Nan, Inf or huge value in QACC at DOF 0. The simulation is unstable."

  - id: reinforcement/unity-silent
    suggests: config.invalid
    keyword: [Unity environment took too long to respond, The Communicator was unable to connect]
    fix: "press Play in the editor or give the build's path, set the agents' behaviour type to Default, and use matching versions of the Unity and Python packages; without a display, pass `--no-graphics`"
    example: "mlagents_envs.exception.UnityTimeOutException: The Unity environment took too long to respond."

  - id: reinforcement/unity-port
    suggests: distributed.port-in-use
    keyword: start socket communication because worker number
    fix: "end the earlier Unity or trainer process, or pass another `--base-port` or `worker_id`"
    example: "mlagents_envs.exception.UnityWorkerInUseException: Couldn't start socket communication because worker number 0 is still in use."

  - id: reinforcement/trial-failed
    keyword: Trials did not complete
    broad: true
    fix: "the real error is above this summary, and in each trial's `error.txt`: pass the whole log or that file"
    example: "ray.tune.error.TuneError: ('Trials did not complete', [PPO_env_0])"

  - id: reinforcement/ray-started-twice
    suggests: code.exception
    keyword: called ray.init twice
    fix: "call `ray.shutdown()` first, or pass `ignore_reinit_error=True`"
    example: "RuntimeError: Maybe you called ray.init twice by accident?"
