# Libraries log failed requests and carry on, so everything here needs an exception.
rules:
  - id: downloads/certificate-refused
    keyword: CERTIFICATE_VERIFY_FAILED
    when:
      warning: false
      raised: true
      noFrame: { mentions: wandb/|sentry_sdk/|check_version\.py }
    role: fault
    suggests: { system.download: confirmed }
    because: the server's certificate could not be verified
    fix:
      - upgrade certifi; behind a proxy, point SSL_CERT_FILE and REQUESTS_CA_BUNDLE at your site's certificates
    source: "cpython: Modules/_ssl.c"
    matches:
      - "urllib.error.URLError: <urlopen error [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed>"
    misses:
      - "WARNING: Retrying after SSLError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed"

  - id: downloads/command-cannot-download
    keyword: ["fatal: unable to access", Could not resolve host, unable to resolve host address]
    when: { raised: true }
    role: fault
    suggests: { system.download: likely }
    because: git, curl or wget could not reach its server
    source: "git: remote-curl.c"
    matches:
      - "Error: fatal: unable to access 'https://example.org/model/': Could not resolve host: example.org"

  - id: downloads/server-refused-request
    keyword: [HTTP Error, Client Error, Server Error, Client error ']
    pattern: HTTP Error [45]\d\d|[45]\d\d (?:Client|Server) Error|Client error '4\d\d
    unless: localhost|127\.0\.0\.1
    when:
      raised: true
      noFrame: { mentions: wandb/|sentry_sdk/|check_version\.py }
    role: fault
    suggests: { system.download: likely, data.missing-file: possible }
    because: a server refused a request
    fix:
      - 401 and 403 need a login, 404 means that the address is out of date, and 429 or 5xx may pass; download the file once and load it from disk
    source: "cpython: Lib/urllib/error.py"
    matches:
      - "urllib.error.HTTPError: HTTP Error 403: rate limit exceeded"

  - id: downloads/server-unreachable
    keyword:
      - Error downloading
      - urlopen error
      - HTTPSConnectionPool
      - ProxyError
      - IncompleteRead
      - URL fetch failure
      - Download failure
      - Download from
      - Consistency check failed
      - ContentTooShortError
      - NoCredentialsError
      - CAS service error
      - Retry limit reached
      - FileURLRetrievalError
      - The daily quota of the file
      - ChunkedEncodingError
      - HfHubHTTPError
      - EndpointConnectionError
    when:
      raised: true
      noFrame: { mentions: wandb/|sentry_sdk/|check_version\.py }
    role: fault
    suggests: { system.download: likely }
    because: a download could not start or broke off
    fix:
      - "compute nodes often have no internet access: download the file beforehand and give its local path, or set HTTPS_PROXY"
    source: "cpython: Lib/urllib/error.py"
    matches:
      - "urllib.error.URLError: <urlopen error [Errno -3] Temporary failure in name resolution>"

  - id: downloads/tracker-unreachable
    keyword:
      - api_key not configured
      - No API key configured
      - Run initialization has timed out
      - wandb.errors
    pattern: api_key not|No API key|initialization has timed out|(?:Comm|Authentication)Error
    when: { raised: true }
    role: fault
    suggests: { system.download: likely, config.invalid: possible }
    because: Weights & Biases could not log in or connect
    fix:
      - set WANDB_API_KEY, or run with WANDB_MODE=offline
    source: "wandb: wandb/sdk/wandb_login.py"
    matches:
      - "wandb.errors.UsageError: api_key not configured (no-tty)."
