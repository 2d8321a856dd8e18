#!/usr/bin/env bash
# A notification daemon, and a screen and a session bus to run it on.
source "$(dirname "$0")/../lib.sh"

apt_install dbus dbus-x11 dunst fonts-dejavu-core xauth xvfb
