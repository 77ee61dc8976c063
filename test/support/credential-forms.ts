// A hundred ways in which a credential reaches a training log. Every value is made up from a seed.
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LETTERS = UPPER + UPPER.toLowerCase();
const DIGITS = "0123456789";
const WORDS = "tiger maple winter falcon harbor violet pepper dragon sunshine marble otter banjo".split(" ");

function makers(seed) {
  let state = seed;
  const below = (n) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * n);
  };
  const pick = (from) => from[below(from.length)];
  const of = (from) => (n) => Array.from({ length: n }, () => pick(from)).join("");
  const [hex, alnum, digits] = [of(`${DIGITS}abcdef`), of(LETTERS + DIGITS), of(DIGITS)];
  const urlSafe = of(`${LETTERS}${DIGITS}-_`);
  const base64 = (bytes) => Buffer.from(hex(2 * bytes), "hex").toString("base64");
  const json = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const word = () => pick(WORDS);
  const capital = () => word().replace(/./, (first) => first.toUpperCase());
  return {
    hex32: () => hex(32),
    hex40: () => hex(40),
    hex48: () => hex(48),
    hex64: () => hex(64),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
    alnum20: () => alnum(20),
    alnum25: () => alnum(25),
    alnum32: () => alnum(32),
    alnum50: () => alnum(50),
    azureDevOps: () => of("abcdefghijklmnopqrstuvwxyz234567")(52),
    hf: () => `hf_${of(LETTERS)(34)}`,
    github: () => `ghp_${alnum(36)}`,
    gitlab: () => `glpat-${urlSafe(20)}`,
    openai: () => `sk-proj-${urlSafe(156)}`,
    anthropic: () => `sk-ant-api03-${urlSafe(93)}AA`,
    ngc: () => `nvapi-${urlSafe(64)}`,
    docker: () => `dckr_pat_${urlSafe(27)}`,
    databricks: () => `dapi${hex(32)}`,
    google: () => `AIza${urlSafe(35)}`,
    googleAccess: () => `ya29.${urlSafe(160)}`,
    googleRefresh: () => `1//0${urlSafe(99)}`,
    awsSecret: () => base64(30),
    awsSession: () => `IQoJb3JpZ2luX2Vj${base64(300)}`,
    azureKey: () => base64(64),
    azureClient: () => `${alnum(3)}8Q~${urlSafe(34)}`,
    signature: () => encodeURIComponent(base64(32)),
    jwt: () => `${json({ alg: "HS256", typ: "JWT" })}.${json({ sub: hex(12), exp: 1800000000 })}.${urlSafe(43)}`,
    neptune: () => btoa(JSON.stringify({ api_address: "https://app.example.com", api_key: hex(32) })),
    basic: () => btoa(`${word()}:${capital()}${digits(4)}`),
    keyBody: () => base64(192),
    slackHook: () => alnum(24),
    discordHook: () => urlSafe(68),
    telegram: () => `AA${urlSafe(33)}`,
    ngrok: () => `2${alnum(26)}_${alnum(21)}`,
    vault: () => `hvs.${urlSafe(90)}`,
    human: () => `${capital()}20${digits(2)}!`,
    humanPlain: () => `${word()}${digits(2)}`,
    humanWords: () => `${word()}${word()}`,
    humanSigns: () => `${capital()}@${word()}#${digits(1)}`,
    humanPhrase: () => `${word()} ${word()} ${word()} ${word()}`,
  };
}

const cut = (text, width) => text.match(new RegExp(`.{1,${width}}`, "g"));
const boxed = (lines) => lines.map((line) => `│ ${line.padEnd(76)} │`).join("\n");

// Name, kind of value, text with § for the value, and the place: before the crash, or in its message or source line.
const FORMS = [
  // Environment dumps
  ["env", "hex40", "SHELL=/bin/bash\nWANDB_API_KEY=§\nLANG=C.UTF-8"],
  ["export -p", "awsSecret", 'declare -x AWS_SECRET_ACCESS_KEY="§"'],
  ["os.environ", "hf", "environ({'LANG': 'C.UTF-8', 'HUGGING_FACE_HUB_TOKEN': '§', 'RANK': '0'})"],
  ["environ items", "alnum25", "[('COMET_API_KEY', '§'), ('CUDA_VISIBLE_DEVICES', '0,1')]"],
  ["env in columns", "hex32", "KAGGLE_KEY                     §\nLOCAL_RANK                     0"],
  ["PGPASSWORD", "humanWords", "PGHOST=db.example.com\nPGPASSWORD=§"],
  ["MYSQL_PWD", "humanSigns", "MYSQL_PWD=§"],
  ["session token with a task label", "awsSession", " 3: AWS_SESSION_TOKEN=§"],
  ["/proc environ", "alnum50", "RANK=0\0CLEARML_API_SECRET_KEY=§\0LANG=C\0"],
  ["SLURM_JWT", "jwt", "SLURM_JWT=§"],
  ["proxy variable", "humanSigns", "https_proxy=http://svc-train:§@proxy.example.com:3128"],
  ["REDISCLI_AUTH", "humanPlain", "REDISCLI_AUTH=§"],
  // Command lines and shell traces
  ["wandb login", "hex40", "+ wandb login --relogin §"],
  ["hf login", "hf", "+ huggingface-cli login --token § --add-to-git-credential"],
  ["docker login", "human", "+ docker login -u mlops -p '§' registry.example.com"],
  ["echo into docker login", "alnum32", "+ echo §\n+ docker login registry.example.com -u ci --password-stdin"],
  ["sshpass", "humanPlain", "+ sshpass -p § rsync -a ckpt/ backup@store.example.com:/ckpt"],
  ["mysql -p", "human", "+ mysql -h db.example.com -u optuna -p§ -e 'select 1'"],
  ["curl -u", "humanWords", "+ curl -sS -u annotator:§ -O https://data.example.com/masks.tar"],
  ["aws configure", "awsSecret", "+ aws configure set aws_secret_access_key §"],
  ["mc alias", "humanPlain", "+ mc alias set store https://s3.example.com trainer §"],
  ["shell test of a variable", "hex40", "+ '[' -z § ']'\n+ export WANDB_API_KEY=§"],
  ["az login", "azureClient", "+ az login --service-principal -u trainer-app -p § --tenant example.com"],
  ["training flag", "hex40", "+ torchrun --nproc_per_node 2 train.py --lr 0.01 --wandb_key § --epochs 3"],
  [
    "deepspeed export",
    "hf",
    "[2026-03-02 10:00:01,120] [INFO] [runner.py:568:main] cmd = pdsh -S -f 1024 -w n1,n2 export HF_TOKEN=§; python -u -m deepspeed.launcher.launch train.py",
  ],
  [
    "argument list",
    "human",
    "subprocess.CalledProcessError: Command '['python', 'train.py', '--db-password', '§', '--fold', '1']' returned non-zero exit status 1.",
    "message",
  ],
  ["ray start", "uuid", "    ray start --address='10.1.2.3:6379' --redis-password='§'"],
  ["ossutil", "alnum32", "+ ossutil config -e oss.example.com -i trainer -k §"],
  ["archive password", "humanPlain", "+ unzip -q -P § scans.zip -d data"],
  ["lftp", "humanWords", "+ lftp -u challenge,§ -e 'mirror train; quit' ftp.example.com"],
  // Config dumps
  ["YAML", "humanPhrase", "database:\n  host: db.example.com\n  password: §\n  port: 5432"],
  ["YAML folded", "neptune", (s) => `logger:\n  api_token: >-\n    ${cut(s, 64).join("\n    ")}\n  project: seg`],
  ["JSON", "azureClient", '{\n  "clientId": "trainer",\n  "clientSecret": "§"\n}'],
  ["JSON in JSON", "human", String.raw`SM_TRAINING_ENV="{\"hyperparameters\":{\"db_pass\":\"§\",\"epochs\":3}}"`],
  ["Namespace", "alnum20", "Namespace(batch_size=8, roboflow_key='§', lr=0.001, seed=0)"],
  ["dataclass", "awsSecret", "S3Config(bucket='runs', access='trainer', secret='§', region='eu-west-1')"],
  [
    "Hydra overrides",
    "humanPlain",
    "Error executing job with overrides: ['model=unet', '+db.pw=§', 'trainer.devices=2']",
  ],
  ["Hydra tree", "alnum25", "├── logger\n│   └── comet:\n│         api_key: §\n│         project_name: seg"],
  [
    "Megatron arguments",
    "hex40",
    "  wandb_api_key ................................... §\n  weight_decay .................................... 0.1",
  ],
  ["table of settings", "humanWords", "| smtp_user     | alerts          |\n| smtp_password | § |"],
  [
    "mmengine config",
    "hex32",
    "vis_backends = [\n    dict(\n        init_kwargs=dict(\n            api_key=\n            '§',\n            project='seg'),\n        type='NeptuneVisBackend'),\n]",
  ],
  ["rclone config", "azureKey", "[blob]\ntype = azureblob\naccount = trainstore\nkey = §"],
  ["netrc", "hex40", "machine api.wandb.ai\n  login user\n  password §"],
  ["Spark conf", "awsSecret", "spark.hadoop.fs.s3a.secret.key §"],
  ["Hadoop XML", "awsSecret", "<property>\n  <name>fs.s3a.secret.key</name>\n  <value>§</value>\n</property>"],
  [
    "service account",
    "keyBody",
    (s) =>
      `{"type": "service_account", "private_key": "-----BEGIN PRIVATE KEY-----\\n${cut(s, 64).join("\\n")}\\n-----END PRIVATE KEY-----\\n"}`,
  ],
  ["ClearML conf", "alnum50", 'api { credentials {"access_key" = "trainer", "secret_key" = "§"} }'],
  ["pgpass", "humanPlain", "+ cat /root/.pgpass\ndb.example.com:5432:optuna:trainer:§"],
  // Tracebacks
  ["login call", "hex40", 'wandb.login(key="§")', "source"],
  ["positional token", "hf", 'login("§")', "source"],
  ["auth tuple", "human", 'reply = requests.get(url, auth=("annotator", "§"))', "source"],
  ["ftp login", "humanWords", 'ftp.login("challenge", "§")', "source"],
  ["default of getenv", "humanPlain", 'conn = connect(host, os.getenv("DB_PASSWORD", "§"))', "source"],
  ["assignment to environ", "hex32", 'os.environ["AZURE_OPENAI_KEY"] = "§"', "source"],
  ["positional client keys", "awsSecret", 'client = Minio("s3.example.com", "trainer", "§")', "source"],
  ["rich locals", "humanSigns", (s) => boxed(["╭──── locals ────╮", `│   passwd = '${s}' │`, "│     port = 22 │"])],
  ["rich locals, wrapped", "openai", (s) => boxed(cut(`api_key = '${s}'`, 76))],
  [
    "loguru values",
    "alnum32",
    "    client = Client(url, api_key)\n             │      │    └ '§'\n             │      └ 'https://api.example.com'",
  ],
  ["pytest locals", "googleRefresh", "self = <Credentials object>, refresh_token = '§'"],
  ["invalid header", "anthropic", String.raw`httpcore.LocalProtocolError: Illegal header value b'§\n'`, "message"],
  [
    "pydantic input",
    "hex40",
    "pydantic_core._pydantic_core.ValidationError: 1 validation error for Settings\nwandb_api_key\n  Extra inputs are not permitted [type=extra_forbidden, input_value='§', input_type=str]",
    "message",
  ],
  ["unrecognized argument", "humanPlain", "SystemExit: train.py: error: unrecognized arguments: --passwd §", "message"],
  // HTTP
  [
    "http.client",
    "databricks",
    String.raw`send: b'GET /api/2.0/mlflow/runs/get HTTP/1.1\r\nHost: ml.example.com\r\nAuthorization: Bearer §\r\n\r\n'`,
  ],
  ["curl -v", "basic", "> GET /simple/ HTTP/2\n> authorization: Basic §\n> accept: */*"],
  ["headers dict", "hex40", "DEBUG headers={'Accept': '*/*', 'Authorization': 'Token §'}"],
  [
    "header pairs",
    "hex32",
    "DEBUG:httpcore:headers=[(b'host', b'api.example.com'), (b'ocp-apim-subscription-key', b'§')]",
  ],
  ["cookie", "alnum32", "Cookie: lang=en; sessionid=§; theme=dark"],
  ["hpack", "googleAccess", "DEBUG:hpack.hpack:Adding (b'authorization', b'Bearer §') to the header table"],
  ["form body", "human", (s) => `send: b'grant_type=password&username=trainer&password=${s}&scope=read'`],
  ["smtplib", "basic", String.raw`send: 'AUTH PLAIN §\r\n'`],
  ["ftp dialogue", "humanPlain", "---> USER challenge\n<--- 331 Please specify the password.\n---> PASS §"],
  // URLs and connection strings
  [
    "SQLAlchemy URL",
    "humanSigns",
    "sqlalchemy.exc.ArgumentError: Could not parse URL from string 'postgresql+psycopg2://optuna:§@db.example.com/study'",
    "message",
  ],
  ["redis URL", "humanWords", "Connecting to redis://:§@cache.example.com:6379/0"],
  ["ODBC", "human", "DRIVER={ODBC Driver 18};SERVER=db.example.com;UID=trainer;PWD={§};Encrypt=yes"],
  [
    "Azure connection string",
    "azureKey",
    "ValueError: bad string DefaultEndpointsProtocol=https;AccountName=trainstore;AccountKey=§;EndpointSuffix=example.net",
    "message",
  ],
  [
    "SAS URL",
    "signature",
    "urllib.error.HTTPError: 403 for https://blob.example.net/data/a.tar?sv=2022-11-02&sp=r&sig=§",
    "message",
  ],
  [
    "presigned URL",
    "hex64",
    "requests.exceptions.HTTPError: 403 Client Error: Forbidden for url: https://s3.example.com/a.pt?X-Amz-Expires=3600&X-Amz-Signature=§",
    "message",
  ],
  ["key in a query", "alnum20", "Downloading https://app.roboflow.com/ds/Ab3dE?key=§ to data.zip"],
  [
    "Slack webhook",
    "slackHook",
    "requests.exceptions.ConnectionError: HTTPSConnectionPool(host='hooks.slack.com', port=443): Max retries exceeded with url: /services/T01AB2CD3/B04EF5GH6/§",
    "message",
  ],
  ["Discord webhook", "discordHook", "notify: POST https://discord.com/api/webhooks/112233445566778899/§"],
  [
    "Telegram bot",
    "telegram",
    'DEBUG:urllib3.connectionpool:https://api.telegram.org:443 "POST /bot6123456789:§/sendMessage HTTP/1.1" 200 311',
  ],
  ["Sentry DSN", "hex32", "sentry: using DSN https://§@o1234.ingest.example.io/5678"],
  ["Oracle connect string", "humanPlain", "connecting as trainer/§@db.example.com:1521/ORCL"],
  // Cloud SDKs
  [
    "botocore canonical request",
    "awsSession",
    "botocore.auth [DEBUG] CanonicalRequest:\nGET\nhost:s3.example.com\nx-amz-security-token:§",
  ],
  ["STS reply", "awsSecret", "Response body: b'<Credentials><SecretAccessKey>§</SecretAccessKey></Credentials>'"],
  [
    "key quoted by a server",
    "hex32",
    "openai.AuthenticationError: Error code: 401 - Incorrect API key provided: §. Check your account.",
    "message",
  ],
  [
    "Google API error",
    "google",
    "googleapiclient.errors.HttpError: <HttpError 403 when requesting https://www.example.com/drive/v3/files?alt=media&key=§ returned 'Forbidden'>",
    "message",
  ],
  ["vault login", "vault", "Key                  Value\n---                  -----\ntoken                §"],
  // pip, git, docker, kubectl, Slurm
  ["pip index", "azureDevOps", "Looking in indexes: https://§@pkgs.example.com/ml/_packaging/feed/pypi/simple/"],
  [
    "git clone",
    "gitlab",
    "fatal: unable to access 'https://oauth2:§@git.example.com/ml/seg.git/': Could not resolve host",
  ],
  [
    "conda channel",
    "uuid",
    "CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://conda.example.org/t/ml-§/team/linux-64/repodata.json>",
    "message",
  ],
  ["docker config", "basic", '{"auths": {"registry.example.com": {"auth": "§"}}}'],
  [
    "docker build",
    "github",
    "#9 [4/7] RUN git config --global url.https://§@github.com/.insteadOf https://github.com/",
  ],
  [
    "pod spec",
    "humanWords",
    "    env:\n    - name: MLFLOW_TRACKING_PASSWORD\n      value: §\n    - name: RANK\n      value: '0'",
  ],
  ["kubectl secret", "docker", "+ kubectl create secret docker-registry pull --docker-username=ci --docker-password=§"],
  ["scontrol", "ngc", "   SubmitLine=sbatch --export=ALL,NGC_CLI_API_KEY=§,FOLD=1 train.sh"],
  // Notebooks, wrapped lines and ranks
  ["Jupyter URL", "hex48", "[I 10:00:01.120 ServerApp]     http://127.0.0.1:8888/lab?token=§"],
  [
    "notebook cell in colour",
    "ngrok",
    '\x1b[0;32m----> 3\x1b[0m ngrok\x1b[38;5;241m.\x1b[39mset_auth_token(\x1b[38;5;124m"\x1b[39m\x1b[38;5;124m§\x1b[39m\x1b[38;5;124m"\x1b[39m)',
  ],
  [
    "key under a rank prefix",
    "keyBody",
    (s) =>
      ["-----BEGIN OPENSSH PRIVATE KEY-----", ...cut(s, 70), "-----END OPENSSH PRIVATE KEY-----"]
        .map((line) => `[rank1]: ${line}`)
        .join("\n"),
  ],
  [
    "prose from a Ray worker",
    "human",
    "\x1b[36m(RayTrainWorker pid=4121)\x1b[0m Logging in as annotator with password §",
  ],
];

function logAround(text, place) {
  return [
    "2026-03-02 10:00:00,101 INFO Epoch 1 iter 50/500 loss: 0.9312",
    "2026-03-02 10:00:01,101 INFO Epoch 1 iter 100/500 loss: 0.8127",
    ...(place ? [] : [text]),
    "Traceback (most recent call last):",
    '  File "/srv/seg/train.py", line 88, in <module>',
    "    main()",
    '  File "/srv/seg/train.py", line 61, in main',
    `    ${place === "source" ? text : "step(batch)"}`,
    place === "message" ? text : "ConnectionResetError: [Errno 104] Connection reset by peer",
    "",
  ].join("\n");
}

/** Each form in a small log of a failed run, and in one whose error quotes it, so that every output does. */
export function credentialForms(seed) {
  const make = makers(seed);
  return FORMS.map(([name, kind, form, place]) => {
    const secret = make[kind]();
    const text = typeof form === "string" ? form.replaceAll("§", () => secret) : form(secret);
    return {
      name,
      kind,
      secret,
      log: logAround(text, place),
      quoting: logAround(`RuntimeError: setup failed: ${text}`, "message"),
    };
  });
}

/** Whether 8 characters of the secret in a row, or all of a shorter one, are in the text. */
export function leaks(secret, text) {
  const width = Math.min(8, secret.length);
  return Array.from({ length: secret.length - width + 1 }, (_, at) => secret.slice(at, at + width)).some((piece) =>
    text.includes(piece),
  );
}
