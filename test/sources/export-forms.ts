// What log services write. Each form takes events, oldest first, of the shape { pod, time, text }.

const START = Date.parse("2025-03-04T23:59:59.990Z");

/** The lines of each pod, taking turns. Several in a row share a millisecond, as those of a traceback do. */
export function eventsOf(texts) {
  return Object.entries(texts)
    .flatMap(([pod, text]) =>
      text
        .replace(/\n$/, "")
        .split("\n")
        .map((line, index) => ({ pod, index, time: START + Math.floor(index / 7), text: line })),
    )
    .sort((a, b) => a.index - b.index);
}

const iso = ({ time }) => new Date(time).toISOString();
const fraction = ({ index }) => `${index % 7}`.padStart(6, "0");
const nanoseconds = (event) => `${event.time}${fraction(event)}`;
const fineIso = (event) => iso(event).replace("Z", `${fraction(event)}Z`);
const pretty = (value) => `${JSON.stringify(value, null, 4)}\n`;
const lines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const cell = (value) => (/[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
const csv = (header, rows) =>
  [header, ...rows.map((row) => row.map(cell).join(","))].map((row) => `${row}\r\n`).join("");
const labels = ({ pod, index }) => ({
  namespace: "ml",
  pod,
  container: "trainer",
  stream: index % 2 ? "stdout" : "stderr",
});
const insightsTime = (event) => iso(event).replace("T", " ").replace("Z", "");
const kibanaTime = (event) => `Mar ${new Date(event.time).getUTCDate()}, 2025 @ ${iso(event).slice(11, -1)}`;

const logEntry = (event) => ({
  insertId: `k${event.index}`,
  resource: { type: "k8s_container", labels: { container_name: "trainer", pod_name: event.pod } },
  severity: "ERROR",
  textPayload: event.text,
  timestamp: fineIso(event),
  receiveTimestamp: "2025-03-05T01:00:00Z",
});

/** These say nothing of streams. */
export const ONE_STREAM = {
  "get-log-events": (events) =>
    pretty({
      events: events.map(({ time, text }) => ({ timestamp: time, message: text, ingestionTime: time + 900 })),
      nextForwardToken: "f/1",
    }),
  "CloudWatch's CSV": (events) =>
    csv(
      "timestamp,message",
      events.map(({ time, text }) => [`${time}`, text]),
    ),
  "a logger's JSON lines": (events) =>
    lines(
      events.map((event) => ({
        asctime: insightsTime(event).replace(".", ","),
        levelname: "INFO",
        message: event.text,
      })),
    ),
};

export const MANY_STREAMS = {
  "filter-log-events": (events) =>
    pretty({
      events: events.map(({ pod, time, text }) => ({
        logStreamName: pod,
        timestamp: time,
        message: text,
        eventId: "1",
      })),
      searchedLogStreams: [],
    }),
  "Fluent Bit's records in CloudWatch": (events) =>
    pretty({
      events: events.map(({ pod, time, text }) => ({
        timestamp: time,
        message: JSON.stringify({ log: text, stream: "stderr", kubernetes: { pod_name: pod } }),
        ingestionTime: time,
      })),
    }),
  "Fluent Bit's JSON lines": (events) =>
    lines(events.map(({ pod, time, text }) => ({ log: text, date: time / 1000, kubernetes: { pod_name: pod } }))),
  "Insights results": (events) =>
    pretty({
      results: events.toReversed().map((event) => [
        { field: "@timestamp", value: insightsTime(event) },
        { field: "@message", value: event.text },
        { field: "@logStream", value: event.pod },
        { field: "@ptr", value: "CmAK" },
      ]),
      status: "Complete",
    }),
  "Insights CSV": (events) =>
    csv(
      "@timestamp,@message,@logStream",
      events.toReversed().map((event) => [insightsTime(event), event.text, event.pod]),
    ),
  "logcli's JSON lines": (events) =>
    lines(events.toReversed().map((event) => ({ labels: labels(event), line: event.text, timestamp: fineIso(event) }))),
  "Loki's query_range": (events) => {
    const streams = new Map();
    for (const event of events.toReversed()) {
      const key = JSON.stringify(labels(event));
      if (!streams.has(key)) streams.set(key, { stream: labels(event), values: [] });
      streams.get(key).values.push([nanoseconds(event), event.text]);
    }
    return JSON.stringify({ status: "success", data: { resultType: "streams", result: [...streams.values()] } });
  },
  "Grafana's JSON": (events) =>
    JSON.stringify(
      events.toReversed().map((event) => ({ line: event.text, timestamp: nanoseconds(event), fields: labels(event) })),
    ),
  "Grafana's CSV": (events) =>
    `\ufeff${csv(
      '"labels","Time","Line","tsNs"',
      events
        .toReversed()
        .map((event) => [JSON.stringify(labels(event)), `${event.time}`, event.text, nanoseconds(event)]),
    )}`,
  "gcloud logging read": (events) => pretty(events.toReversed().map(logEntry)),
  "Cloud Logging's sink": (events) => lines(events.map(logEntry)),
  "jq's objects in a row": (events) => events.toReversed().map(logEntry).map(pretty).join(""),
  "Elasticsearch's hits": (events) =>
    JSON.stringify({
      took: 3,
      hits: {
        hits: events
          .toSorted((a, b) => b.time - a.time)
          .map((event) => ({
            _index: "logs",
            _source: {
              "@timestamp": iso(event),
              message: event.text,
              log: { offset: 90 * event.index },
              kubernetes: { pod: { name: event.pod } },
            },
          })),
      },
    }),
  "Kibana's CSV": (events) =>
    csv(
      '"@timestamp","kubernetes.pod.name",message',
      events.toReversed().map((event) => [kibanaTime(event), event.pod, event.text]),
    ),
  "Datadog's API": (events) =>
    pretty({
      data: events.toReversed().map((event) => ({
        type: "log",
        attributes: { service: "train", host: event.pod, message: event.text, timestamp: iso(event), tags: ["env:ml"] },
      })),
    }),
  "Datadog's CSV": (events) =>
    csv(
      "Date,Host,Service,Content",
      events.toReversed().map((event) => [iso(event), event.pod, "train", event.text]),
    ),
};

export const EXPORTS = { ...ONE_STREAM, ...MANY_STREAMS };
