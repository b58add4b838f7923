#!/bin/sh
# Writes random tokens and a database password to ./secrets. Those that exist are kept.
set -eu
mkdir -p "$(dirname "$0")/secrets"
cd "$(dirname "$0")/secrets"
# The folder keeps others out. Containers read single files from it, under other user ids.
chmod 700 .
umask 022

for name in admin_token shared_token database_password; do
  [ -s "$name" ] || openssl rand -hex 32 >"$name"
done
[ -s database_url ] || echo "postgres://zaxy:$(cat database_password)@postgres/zaxy" >database_url
echo "The secrets are in $PWD."
