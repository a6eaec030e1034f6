#!/bin/bash
# Usage (root, in a new mount namespace): manager.sh FOLDER
# Runs a private `systemd --user` and journald, with its socket under FOLDER/run, until its input closes.
set -eu
folder=$1
mount -t tmpfs -o mode=755 tmpfs /run
mkdir -p /run/systemd/system         # how systemd tells that the machine was booted with it
mount -t tmpfs tmpfs /etc/systemd/user  # hides the machine's own user units, such as PulseAudio's
if [ -d /sys/fs/cgroup/unified ]; then mount --bind /sys/fs/cgroup/unified /sys/fs/cgroup; fi
group=/sys/fs/cgroup/helentest$$.slice
mkdir -p "$group/user@0.service" "$group/journald.service"

finish() {
  echo 1 >"$group/cgroup.kill"
  for _ in $(seq 100); do grep -q 'populated 0' "$group/cgroup.events" && break; sleep 0.05; done
  find "$group" -depth -type d -delete
}
trap finish EXIT

# The journal is kept in FOLDER/journal, where the tests' journalctl is pointed.
mkdir -p /run/systemd/journald.conf.d /run/log/journal "$folder/journal"
mount --bind "$folder/journal" /run/log/journal
printf '[Journal]\nStorage=volatile\nReadKMsg=no\nAudit=\nForwardToWall=no\nRuntimeMaxUse=64M\nRateLimitBurst=0\n' \
  >/run/systemd/journald.conf.d/test.conf
(
  echo $BASHPID >"$group/journald.service/cgroup.procs"
  exec env -i /lib/systemd/systemd-journald
) </dev/null >/dev/null 2>&1 &
disown
for _ in $(seq 100); do [ -S /run/systemd/journal/stdout ] && break; sleep 0.05; done
(
  echo $BASHPID >"$group/user@0.service/cgroup.procs"
  exec env -i PATH=/usr/bin:/bin HOME="$folder" XDG_RUNTIME_DIR="$folder/run" /lib/systemd/systemd --user \
    --log-target=journal
) </dev/null &
disown
cat >/dev/null
