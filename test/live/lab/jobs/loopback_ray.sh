# Runs a command with Ray aimed at loopback alone. Check Ray's source for new probes before you change its pin.

# Ray would learn its address by connecting to a public DNS server. Despite the name, this holds on Linux too.
export RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0
# With statistics off, Ray may still report that they are off.
export RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=http://127.0.0.1:9/
# It also asks three clouds' metadata servers where it runs, unless this file says so.
export HOME=$PWD
echo 'provider: {type: local}' > ray_bootstrap_config.yaml
export AWS_EC2_METADATA_DISABLED=true

# On a busy machine, Ray must neither give up on a slow start nor kill workers for the memory of other jobs.
export RAY_raylet_start_wait_time_s=300 RAY_worker_register_timeout_seconds=300
export RAY_TRAIN_WORKER_GROUP_START_TIMEOUT_S=300 RAY_memory_monitor_refresh_ms=0

exec "$@"
