# Runs a command on 10.9.0.1, in a network whose only other host serves port 8123 on 10.9.0.2. Start it under unshare.
set -e
PATH="$PATH:/usr/sbin:/sbin"
mkfifo listening
unshare --net /usr/bin/python3 -c '
import signal, socket
server = socket.create_server(("", 8123))
open("listening", "w").close()
signal.pause()' &
other=$!
trap 'kill $other' EXIT
cat listening
ip link set lo up
ip link add here type veth peer name there netns $other
ip address add 10.9.0.1/24 dev here
ip link set here up
nsenter --target $other --net sh -c 'ip address add 10.9.0.2/24 dev there && ip link set there up'
hostname first
echo "127.0.0.1 localhost
10.9.0.1 first" > hosts
mount --bind hosts /etc/hosts
"$@"
