#!/bin/bash
# Usage (root, as process 1 of new namespaces): machine.sh FOLDER PYTHON_PATH...
# Boots systemd with D-Bus, polkit and nothing else. Every write lands in FOLDER or in memory.
set -eu
folder=$1
shift
mount -t tmpfs tmpfs "$folder"
mkdir "$folder"/{upper,work}
mount -t overlay overlay -o "lowerdir=/etc,upperdir=$folder/upper,workdir=$folder/work" /etc
for place in /run /opt /usr/local/bin /etc/systemd/system /var/{cache,lib,log,tmp} /usr/lib/systemd/system-generators; do
  mount -t tmpfs -o mode=755 tmpfs "$place"
done
mount --bind -o ro /proc/sys /proc/sys
mount -t sysfs -o ro sysfs /sys
mount -t cgroup2 cgroup2 /sys/fs/cgroup
ip link set lo up

# Helen as the manual installs her, made of the checkout and its packages.
/usr/bin/python3 -m venv --without-pip /opt/helen
packages=$(echo /opt/helen/lib/python*/site-packages)
for path; do
  place=$(mktemp -d -p /opt) && mount --bind -o ro "$path" "$place" && echo "$place" >>"$packages/checkout.pth"
done
printf '#!/opt/helen/bin/python\nfrom helen.cli import main\nraise SystemExit(main())\n' >/usr/local/bin/helen
chmod 755 /usr/local/bin/helen
mkdir /var/cache/helen /var/lib/polkit-1
[ ! -d "$MODELS" ] || cp -a "$MODELS"/{whisper,voices} /var/cache/helen/

mkdir /opt/units
cp /usr/lib/systemd/system/{dbus.service,dbus.socket,polkit.service,systemd-journald.service,systemd-journald.socket} /opt/units
for name in sysinit basic sockets shutdown; do printf '[Unit]\nDefaultDependencies=no\n' >"/opt/units/$name.target"; done
printf '[Unit]\nWants=dbus.service polkit.service systemd-journald.service\n' >/opt/units/multi-user.target
printf '[Journal]\nReadKMsg=no\nAudit=\nForwardToWall=no\n' >/etc/systemd/journald.conf
mount -t tmpfs tmpfs /tmp
exec env -i container=test SYSTEMD_UNIT_PATH=/etc/systemd/system:/opt/units /lib/systemd/systemd --unit=multi-user.target
